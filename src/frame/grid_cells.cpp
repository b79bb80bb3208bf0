#include "frame/grid_cells.h"

#include "data/partition.h"
#include "frame/derived_grid.h"
#include "frame/field_lookup.h"
#include "io/held/held_data.h"
#include "io/listed_cells.h"

namespace weft {
namespace {

constexpr std::size_t bytes_a_cell = 200;

class GridLister : public CellLister {
 public:
  GridLister(DataSpec spec, std::vector<std::string> derived, const Session& session)
      : spec_(std::move(spec)),
        derived_(std::move(derived)),
        held_(session.options.held),
        volume_(open()) {
    const int ranks = session.ranks.size() - session.spare_ranks;
    const auto& fixed = volume_->header().partition;
    const Partition partition = fixed ? *fixed : Partition(grid().cell_box(), ranks);
    for (int rank = 0; rank < ranks; ++rank) {
      if (partition.cells_of(rank).empty()) continue;
      bricks_.push_back(partition.cells_of(rank));
      pieces_.push_back({.holder = fixed ? rank : -1});
    }
  }

  [[nodiscard]] const std::vector<double>& times() const override {
    return volume_->header().times;
  }

  void refresh() override {
    if (!times().empty()) volume_ = open();
  }

  CellHeader header(std::size_t /*time*/) override {
    const VolumeHeader& header = volume_->header();
    return {.format = header.format,
            .fields = header.fields,
            .pieces = pieces_,
            .stance = header.stance};
  }

  CellList read_cells(std::size_t piece, std::size_t /*time*/) override {
    memory::check_host_has(bricks_[piece].count(), bytes_a_cell);
    const Index3 size = points_of(piece).size();
    return lattice_cells(spec_.path, {size.x, size.y, size.z});
  }

  Field read_points(std::size_t piece, std::size_t /*time*/) override {
    const Box box = points_of(piece);
    Field points{{.components = 3, .type = ValueType::float64},
                 Buffer<std::byte>(box.count() * sizeof(Vec3))};
    const Affine to_world = grid().to_world;
    Vec3* next = points.as<Vec3>();
    for (Index3 at = box.low; at.z < box.high.z; ++at.z)
      for (at.y = box.low.y; at.y < box.high.y; ++at.y)
        for (at.x = box.low.x; at.x < box.high.x; ++at.x)
          *next++ = to_world.point(vector_cast<double>(at));
    return points;
  }

  Field read_field(std::size_t piece, const FieldInfo& info, std::size_t time) override {
    const std::vector<FieldInfo>& fields = volume_->header().fields;
    const std::size_t number = find_like(fields, info).value();
    const Box box = info.association == Association::cell ? bricks_[piece] : points_of(piece);
    Field field{info, Buffer<std::byte>(box.count() * info.bytes_per_element())};
    volume_->read(number, time, box, field.values.span(), [](double) {});
    return field;
  }

  std::vector<std::uint32_t> read_zone(std::size_t, std::size_t, std::size_t) override {
    return {};
  }

 private:
  [[nodiscard]] std::unique_ptr<VolumeSource> open() const {
    return with_derived(std::get<std::unique_ptr<VolumeSource>>(open_source(spec_, held_.get())),
                        derived_, spec_.path);
  }
  [[nodiscard]] const Grid& grid() const { return volume_->header().grid; }
  [[nodiscard]] Box points_of(std::size_t piece) const {
    return bricks_[piece].grown(0, 1).within(grid().point_box());
  }

  DataSpec spec_;
  std::vector<std::string> derived_;
  std::shared_ptr<const HeldData> held_;
  std::unique_ptr<VolumeSource> volume_;
  std::vector<Box> bricks_;
  std::vector<PieceInfo> pieces_;
};

}  // namespace

std::unique_ptr<CellSource> cells_of_grid(const DataSpec& spec, std::vector<std::string> derived,
                                          const Session& session) {
  return source_of(std::make_unique<GridLister>(spec, std::move(derived), session));
}

}  // namespace weft
