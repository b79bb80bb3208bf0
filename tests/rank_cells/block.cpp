#include "rank_cells/block.h"

#include <map>

#include "io/listed_cells.h"
#include "support/meshes.h"

namespace weft::test {
namespace {

Index3 corner_of(const Index3& cell, int corner) {
  return cell + Index3{corner & 1, corner >> 1 & 1, corner >> 2};
}

class BlockLister : public CellLister {
 public:
  explicit BlockLister(Block block) : block_(std::move(block)), pieces_(block_.pieces) {
    std::map<std::array<std::int64_t, 5>, std::uint32_t> numbers;
    for (std::int64_t i = 0; i < Box{{}, block_.cells}.count(); ++i) {
      const Index3 size = block_.cells;
      const Index3 cell{i % size.x, i / size.x % size.y, i / size.x / size.y};
      if (!block_.has(cell)) continue;
      Piece& piece = pieces_[block_.piece_of(cell)];
      piece.cells.push_back(cell);
      for (const int corner : {0, 1, 3, 2, 4, 5, 7, 6}) {
        const Index3 at = corner_of(cell, corner);
        const auto [entry, is_new] = numbers.try_emplace(
            {at.x, at.y, at.z, block_.piece_of(cell), block_.detached(cell)}, piece.points.size());
        if (is_new) piece.points.push_back(at);
        piece.corners.push_back(entry->second);
      }
    }
  }

  [[nodiscard]] const std::vector<double>& times() const override { return block_.times; }

  CellHeader header(std::size_t time) override {
    CellHeader header{.fields = {{"noise", Association::cell},
                                 {"V", Association::point, 3},
                                 {"U", Association::cell, 3}},
                      .zones = {"low"},
                      .points_version = length(block_.velocity) > 0 ? time : 0};
    for (const Piece& piece : pieces_)
      header.pieces.push_back({.weight = static_cast<double>(piece.cells.size())});
    return header;
  }

  CellList read_cells(std::size_t number, std::size_t /*time*/) override {
    ++block_.reads->cells;
    const Piece& piece = pieces_[number];
    std::vector<std::uint64_t> starts;
    for (std::size_t cell = 0; cell <= piece.cells.size(); ++cell) starts.push_back(8 * cell);
    constexpr std::uint8_t hexahedron = 12;
    return {"block", piece.points.size(), to_buffer(std::vector(piece.cells.size(), hexahedron)),
            to_buffer(starts), to_buffer(piece.corners)};
  }

  Field read_points(std::size_t piece, std::size_t time) override {
    ++block_.reads->points;
    std::vector<double> values;
    for (const Index3& point : pieces_[piece].points)
      append(block_.position(point) + block_.velocity * time_of(time), values);
    return field_of({.components = 3, .type = ValueType::float64}, values);
  }

  Field read_field(std::size_t piece, const FieldInfo& field, std::size_t time) override {
    ++block_.reads->fields;
    std::vector<double> values;
    const auto flow_at = [&](const Index3& point) {
      return linear_flow(block_.position(point) - block_.origin);
    };
    if (field.name == "V")
      for (const Index3& point : pieces_[piece].points) append(flow_at(point), values);
    for (const Index3& cell : pieces_[piece].cells) {
      if (field.name == "noise") values.push_back(noise_at(cell) + time_of(time));
      Vec3 sum{0, 0, 0};
      for (int corner = 0; corner < 8; ++corner) sum = sum + flow_at(corner_of(cell, corner));
      if (field.name == "U") append(sum / 8, values);
    }
    return field_of(field, values);
  }

  std::vector<std::uint32_t> read_zone(std::size_t piece, std::size_t, std::size_t) override {
    std::vector<std::uint32_t> cells;
    for (std::uint32_t cell = 0; cell < pieces_[piece].cells.size(); ++cell)
      if (pieces_[piece].cells[cell].x < low_zone_end) cells.push_back(cell);
    return cells;
  }

 private:
  struct Piece {
    std::vector<Index3> cells, points;
    std::vector<std::uint32_t> corners;
  };

  static void append(const Vec3& v, std::vector<double>& to) {
    to.insert(to.end(), {v.x, v.y, v.z});
  }
  [[nodiscard]] double time_of(std::size_t step) const {
    return block_.times.empty() ? 0 : block_.times[step];
  }

  Block block_;
  std::vector<Piece> pieces_;
};

}  // namespace

Vec3 Block::position(const Index3& point) const {
  const Vec3 shift{noise(1)(point) - 50, noise(2)(point) - 50, noise(3)(point) - 50};
  return origin + vector_cast<double>(point) + shift * (distortion / 50);
}

bool Block::has(const Index3& cell) const {
  return !Box{cell, cell + Index3{1, 1, 1}}.within({{}, cells}).empty() && piece_of(cell) >= 0;
}

Index3 Block::index_at(const Vec3& place) const {
  const Vec3 at = place - origin;
  return {std::llround(at.x), std::llround(at.y), std::llround(at.z)};
}

float noise_at(const Index3& cell) { return static_cast<float>(noise(4)(cell) / 7); }

Vec3 linear_flow(const Vec3& place) {
  return {dot(flow_gradient.x, place), dot(flow_gradient.y, place), dot(flow_gradient.z, place)};
}

void with_cells(const Block& block, int ranks,
                const std::function<void(Communicator&, CellData&)>& work, const CellChoice& choice,
                Device device) {
  run_on_threads(ranks, [&](Communicator& mine) {
    Session session{mine, {}, device};
    const std::shared_ptr<CellFile> file(
        new CellFile{"block", source_of(std::make_unique<BlockLister>(block))});
    CellData cells(session, file, choice);
    cells.go_to(0, false);
    work(mine, cells);
  });
}

}  // namespace weft::test
