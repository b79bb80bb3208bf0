#pragma once

#include <span>

#include "io/listed_cells.h"

namespace weft::grids {

/// VTK's numbers. Exodus, CGNS and EnSight list the corners as VTK does, or mirrored, and first.
enum class CellType : std::uint8_t {
  empty = 0,
  vertex = 1,
  line = 3,
  triangle = 5,
  polygon = 7,
  quad = 9,
  tetrahedron = 10,
  hexahedron = 12,
  wedge = 13,
  pyramid = 14,
  polyhedron = 42
};

/// 0 where the number is not fixed.
[[nodiscard]] std::size_t corners_of(CellType type);
[[nodiscard]] int dimension_of(CellType type);

/// Numbers of nodes or elements, from 1.
using Numbers = std::span<const std::int32_t>;

/// Lists of numbers, one after the other.
struct NumberLists {
  Buffer<std::int32_t> numbers;
  std::vector<std::uint64_t> starts{0};

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] Numbers operator[](std::size_t list) const {
    return numbers.span().subspan(starts[list], starts[list + 1] - starts[list]);
  }
  /// Throws, naming `place`, unless the lengths add up to all the numbers.
  static NumberLists of_lengths(Buffer<std::int32_t> numbers, Numbers lengths,
                                const std::string& place);
};

class CellBuilder {
 public:
  /// Keeps only the corners of a higher-order cell.
  void add(CellType type, Numbers nodes);
  /// All cells of `nodes`, which has `nodes_each` for every one.
  void add_all(CellType type, Numbers nodes, std::size_t nodes_each);
  /// That many calls to add_face() follow.
  void begin_polyhedron(std::size_t faces);
  void add_face(Numbers nodes);
  /// A vertex, line or polygon, by the number of its nodes.
  void add_side(Numbers nodes);
  /// Puts the cells since the last call into this patch.
  void end_patch(int patch) { patches_.resize(size(), patch); }

  [[nodiscard]] std::size_t size() const { return types_.size(); }
  [[nodiscard]] CellList finish(std::string path, std::size_t point_count) &&;

 private:
  void begin(CellType type);
  void append(Numbers nodes);

  std::vector<std::uint8_t> types_;
  std::vector<std::uint64_t> starts_;
  std::vector<std::uint32_t> points_;
  std::vector<std::int32_t> patches_;
};

/// The entry of a cell in a list that a CellBuilder made.
[[nodiscard]] inline std::span<const std::uint32_t> entry_of(const CellList& cells,
                                                             std::size_t cell) {
  return cells.points.span().subspan(cells.starts[cell],
                                     cells.starts[cell + 1] - cells.starts[cell]);
}

}  // namespace weft::grids
