#include "render/cells/linked_cells.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <mutex>
#include <optional>

#include "core/error.h"
#include "core/parallel.h"
#include "core/scan.h"
#include "data/incidence.h"

namespace weft::cells {
namespace {

constexpr std::int64_t grain = 8192;
constexpr std::uint32_t hexahedron_words = sizeof(Hexahedron) / sizeof(std::uint32_t);

/// A face as one of its cells sees it.
class Side {
 public:
  Side(const CellFaces& faces, std::uint32_t face, std::int64_t cell)
      : points_(faces.points_of(face)),
        owned_(faces.owners[face] == cell),
        other_(face >= faces.inner_count() ? no_cell
               : owned_                    ? faces.neighbours[face]
                                           : faces.owners[face]) {}

  [[nodiscard]] std::span<const std::uint32_t> points() const { return points_; }
  /// Anticlockwise from outside.
  [[nodiscard]] std::uint32_t point(std::size_t k) const {
    return points_[owned_ ? k : points_.size() - 1 - k];
  }
  /// The mesh's number of the cell beyond, or `no_cell`.
  [[nodiscard]] std::uint32_t other() const { return other_; }

  /// Returns where it ends.
  std::uint32_t* write(std::uint32_t cell, std::uint32_t* word) const {
    *word++ = cell;
    for (std::size_t k = 0; k < points_.size(); ++k) *word++ = point(k);
    word[-1] |= ends_face;
    return word;
  }

 private:
  std::span<const std::uint32_t> points_;
  bool owned_;
  std::uint32_t other_;
};

/// Without the faces that have no area.
void list_sides(const CellFaces& faces, const Incidence& faces_of, std::int64_t cell,
                std::vector<Side>& sides) {
  sides.clear();
  for (const std::uint32_t face : faces_of[cell])
    if (sides.emplace_back(faces, face, cell).points().size() < 3) sides.pop_back();
}

/// Its `beyond` are the mesh's numbers.
std::optional<Hexahedron> as_hexahedron(std::span<const Side> sides) {
  const auto is_quad = [](const Side& side) { return side.points().size() == 4; };
  if (sides.size() != 6 || !std::ranges::all_of(sides, is_quad)) return std::nullopt;
  Hexahedron cell{};
  std::uint32_t* const points = cell.points;
  for (int k = 0; k < 4; ++k) points[k] = sides[0].point(k);
  cell.beyond[Hexahedron::bottom] = sides[0].other();

  // A side runs along an edge of the bottom the other way, and the top touches none.
  std::array<std::array<std::uint32_t, 4>, 6> loops{};
  unsigned found = 1U << Hexahedron::bottom;
  for (const Side& side : sides.subspan(1)) {
    int face = Hexahedron::top, first = 0;
    for (int k = 0; k < 4; ++k)
      for (int i = 0; i < 4; ++i)
        if (side.point(k) == points[(i + 1) % 4] && side.point((k + 1) % 4) == points[i])
          face = i, first = k;
    for (int k = 0; k < 4; ++k) loops[face][k] = side.point((first + k) % 4);
    cell.beyond[face] = side.other();
    found |= 1U << face;
  }
  if (found != 0b111111) return std::nullopt;
  for (int face = 0; face < 4; ++face) points[4 + face] = loops[face][2];
  auto& top = loops[Hexahedron::top];
  std::rotate(top.begin(), std::ranges::find(top, points[7]), top.end());
  for (const int face : {0, 1, 2, 3, Hexahedron::top})
    for (int k = 0; k < 4; ++k)
      if (loops[face][k] != points[Hexahedron::corner(face, k)]) return std::nullopt;
  return cell;
}

/// For each cell and one more: the words it needs, which are none if it is left out.
Buffer<std::uint32_t> measure(const CellFaces& faces, const Incidence& faces_of,
                              std::span<const float> values,
                              const std::function<bool(float, float)>& wanted) {
  Buffer<std::uint32_t> sizes(faces.cell_count + std::size_t{1});
  sizes.fill_bytes(0);
  parallel_for(faces.cell_count, grain, [&](std::int64_t begin, std::int64_t end) {
    std::vector<Side> sides;
    for (std::int64_t cell = begin; cell < end; ++cell) {
      if (!faces.solid.empty() && !faces.solid[cell]) continue;
      list_sides(faces, faces_of, cell, sides);
      float low = std::numeric_limits<float>::infinity(), high = -low;
      bool finite = true;
      std::uint32_t size = 0;
      for (const Side& side : sides) {
        size += 1 + side.points().size();
        for (const std::uint32_t point : side.points()) {
          finite &= std::isfinite(values[point]);
          low = std::min(low, values[point]);
          high = std::max(high, values[point]);
        }
      }
      if (finite && wanted(low, high)) sizes[cell] = as_hexahedron(sides) ? hexahedron_words : size;
    }
  });
  return sizes;
}

Buffer<std::uint32_t> places_of_faces(const std::vector<std::uint32_t>& words) {
  std::vector<std::uint32_t> places;
  for (std::uint32_t at = 0; at < words.size(); ++at) {
    places.push_back(at++);
    while ((words[at] & ends_face) == 0) ++at;
  }
  return to_buffer(places);
}

}  // namespace

LinkedCells link_cells(const CellFaces& faces, std::span<const float> values,
                       const std::function<bool(float, float)>& wanted) {
  const Incidence faces_of = faces_of_cells(faces);
  Buffer<std::uint32_t> starts = measure(faces, faces_of, values, wanted);
  const std::uint64_t size = exclusive_scan(starts);
  // Doors take less than twice the words of their cells.
  if (size > INT32_MAX || values.size() > point_bits)
    fail("one rank cannot draw a volume of {} cells\n  Use more ranks.", faces.cell_count);
  const auto place_of = [&](std::size_t cell) {
    return cell != no_cell && starts[cell] < starts[cell + 1] ? starts[cell] : no_cell;
  };

  LinkedCells linked{.words = Buffer<std::uint32_t>(size),
                     .used = std::vector<std::uint8_t>(values.size())};
  std::vector<std::uint32_t> all_doors;
  std::mutex adding;
  parallel_for(faces.cell_count, grain, [&](std::int64_t begin, std::int64_t end) {
    std::vector<Side> sides;
    std::vector<std::uint32_t> doors;
    for (std::int64_t cell = begin; cell < end; ++cell) {
      const std::uint32_t place = place_of(cell);
      if (place == no_cell) continue;
      list_sides(faces, faces_of, cell, sides);
      std::uint32_t* word = linked.words.data() + place;
      if (std::optional<Hexahedron> hexahedron = as_hexahedron(sides)) {
        for (std::uint32_t& beyond : hexahedron->beyond) beyond = place_of(beyond);
        std::memcpy(word, &*hexahedron, sizeof(Hexahedron));
      } else {
        for (const Side& side : sides) word = side.write(place_of(side.other()), word);
        word[-1] |= ends_cell;
      }
      for (const Side& side : sides) {
        for (const std::uint32_t point : side.points())
          std::atomic_ref(linked.used[point]).store(1, std::memory_order_relaxed);
        if (place_of(side.other()) != no_cell) continue;
        const std::size_t at = doors.size();
        doors.resize(at + 1 + side.points().size());
        side.write(place, &doors[at]);
      }
    }
    const std::lock_guard lock(adding);
    all_doors.insert(all_doors.end(), doors.begin(), doors.end());
  });
  linked.doors = to_buffer(all_doors);
  linked.door_places = places_of_faces(all_doors);
  return linked;
}

}  // namespace weft::cells
