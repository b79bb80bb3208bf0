#include "io/held/cell_block.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "io/held/census.h"
#include "io/listed/cell_shapes.h"
#include "io/mesh/arrays.h"
#include "io/mesh/distinct.h"

namespace weft::held {
namespace {

constexpr std::uint8_t hidden_cell = 32;  // of vtkGhostType
constexpr std::int64_t most_listed = UINT32_MAX - 1;

}  // namespace

BlockReader::BlockReader(const CellBlock& block, std::string what)
    : block_(block), what_(std::move(what)), is_structured_(block.points != Extent3{}) {
  is_structured_ ? check_structured() : check_listed();
}

void BlockReader::check(const HeldArray& array, std::string_view name, int fewest, int most,
                        bool whole) const {
  const std::string what = fmt::format("{}: `{}`", what_, name);
  check_array(array, what);
  if (array.components < fewest || array.components > most)
    fail_usage("{} cannot have {} component{}", what, array.components,
               array.components > 1 ? "s" : "");
  if (whole && array.type >= Scalar::float32) fail_usage("{} must be whole numbers", what);
}

void BlockReader::check_structured() {
  if (block_.point_count != 0 || !block_.corners.absent())
    fail_usage("{} has both `points` along its axes and a list\n  Fill in one form.", what_);
  points_ = checked_points(block_.points, what_);
  cells_ = cells_between(points_);
  own_points_ = without_ghosts(points_, block_.ghost_layers, what_);
  if (own_points_.empty()) return;
  own_cells_ = without_ghosts(cells_, block_.ghost_layers, what_);
  if (!block_.coordinates.absent()) return check(block_.coordinates, "coordinates", 2, 3, false);
  for (int axis = 0; axis < 3; ++axis)
    if (points_[axis] > 1 || !block_.axes[axis].absent())
      check(block_.axes[axis], "axes", 1, 1, false);
}

void BlockReader::check_listed() {
  const bool has_cells = !block_.corners.absent() || block_.cell_count != 0;
  points_ = {block_.point_count, 1, 1};
  cells_ = {has_cells ? block_.cell_count : block_.point_count, 1, 1};
  if (std::min(points_.x, cells_.x) < 0 || std::max(points_.x, cells_.x) > most_listed)
    fail_usage("{} cannot have {} points and {} cells", what_, points_.x, cells_.x);
  if (block_.ghost_layers != GhostLayers{})
    fail_usage("{} is a list, which has no ghost layers\n  Flag its ghosts.", what_);
  if (cells_.x == 0) return;
  own_points_ = {{0, 0, 0}, points_};
  own_cells_ = {{0, 0, 0}, cells_};
  check(block_.coordinates, "coordinates", 2, 3, false);
  if (!has_cells) return;
  check(block_.corners, "corners", 1, block_.starts.absent() ? INT32_MAX : 1, true);
  if (!block_.starts.absent()) check(block_.starts, "starts", 1, 1, true);
  if (!block_.shapes.absent()) check(block_.shapes, "shapes", 1, 1, true);
  if (block_.index_base < 0) fail_usage("{} counts its indices from below 0", what_);
}

std::int64_t BlockReader::corner_count() const {
  const Box last{{cells_.x, 0, 0}, {cells_.x + 1, 1, 1}};
  const std::int64_t end = ArrayView(block_.starts, cells_.x + 1).numbers<std::int64_t>(last)[0];
  if (end < block_.index_base ||
      end - block_.index_base > block_.corner_count.value_or(most_listed))
    fail_usage("{}: `starts` ends at {}, outside `corners`", what_, end);
  return end - block_.index_base;
}

ArrayView BlockReader::corners() const {
  return {block_.corners, block_.starts.absent() ? cells_.x : corner_count()};
}

MeshChecksums BlockReader::checksums() const {
  MeshChecksums sums{static_cast<std::uint64_t>(block_.shape)};
  const auto add = [](std::uint64_t& sum, const HeldArray& array, const auto& size) {
    sum = mix_hash(sum + 1, array.absent() ? 0 : ArrayView(array, size).checksum());
  };
  for (int axis = 0; axis < 3; ++axis) {
    for (const std::int64_t number :
         {points_[axis], cells_[axis], own_points_.low[axis], own_points_.high[axis]})
      sums.faces = mix_hash(sums.faces, number);
    if (is_structured_ && block_.coordinates.absent())
      add(sums.points, block_.axes[axis], points_[axis]);
  }
  add(sums.points, block_.coordinates, points_);
  add(sums.faces, block_.ghost_cells, cells_);
  if (is_structured_) return sums;
  if (block_.corners.absent()) {
    add(sums.faces, block_.ghost_points, points_);
    return sums;
  }
  add(sums.faces, block_.starts, cells_.x + 1);
  add(sums.faces, block_.shapes, cells_);
  sums.faces = mix_hash(sums.faces + block_.index_base, corners().checksum());
  return sums;
}

void BlockReader::list_cells(CellList& cells) const {
  const auto count = static_cast<std::size_t>(cells_.x);
  cells.types = Buffer<std::uint8_t>(count);
  cells.starts = Buffer<std::uint64_t>(count + 1);
  if (block_.corners.absent()) {
    cells.types.fill_bytes(static_cast<std::uint8_t>(CellShape::vertex));
    cells.points = Buffer<std::uint32_t>(count);
    std::iota(cells.starts.data(), cells.starts.data() + count + 1, 0);
    std::iota(cells.points.data(), cells.points.data() + count, 0);
    return;
  }
  cells.types.fill_bytes(static_cast<std::uint8_t>(block_.shape));
  if (!block_.shapes.absent()) {
    const auto shapes = ArrayView(block_.shapes, cells_).numbers<std::uint32_t>(own_cells_);
    for_each_index(count,
                   [&](std::size_t cell) { cells.types[cell] = std::min(shapes[cell], 255U); });
  }
  if (block_.starts.absent()) {
    for_each_index(count + 1, [&](std::size_t cell) {
      cells.starts[cell] = cell * block_.corners.components;
    });
  } else {
    const ArrayView view(block_.starts, cells_.x + 1);
    const auto starts = view.numbers<std::int64_t>(view.whole());
    for_each_index(count + 1, [&](std::size_t cell) {
      cells.starts[cell] = static_cast<std::uint64_t>(starts[cell]) - block_.index_base;
    });
  }
  const ArrayView view = corners();
  cells.points = view.numbers<std::uint32_t>(view.whole());
  if (block_.index_base == 0) return;
  // A polyhedron's counts stay as they are, so its entry is checked before it is walked.
  cells.point_count += block_.index_base;
  listed::check_cells(cells);
  cells.point_count -= block_.index_base;
  const auto lower = [&](std::span<std::uint32_t> points) {
    for (std::uint32_t& point : points) point -= block_.index_base;
  };
  for_each_index(count, [&](std::size_t cell) {
    const std::span entry(cells.points.data() + cells.starts[cell],
                          cells.points.data() + cells.starts[cell + 1]);
    if (cells.types[cell] == static_cast<std::uint8_t>(CellShape::polyhedron))
      listed::for_each_listed_face(entry, lower);
    else
      lower(entry);
  });
}

CellList BlockReader::cells() const {
  const Index3 size = own_points_.size();
  CellList cells = is_structured_ ? lattice_cells(what_, {size.x, size.y, size.z})
                                  : CellList{what_, static_cast<std::size_t>(size.x)};
  if (!is_structured_) list_cells(cells);
  const bool are_points = !is_structured_ && block_.corners.absent();
  const HeldArray& ghosts =
      are_points && block_.ghost_cells.absent() ? block_.ghost_points : block_.ghost_cells;
  if (!ghosts.absent()) cells.ghosts = ArrayView(ghosts, cells_).flags(own_cells_, hidden_cell);
  return cells;
}

Field BlockReader::points() const {
  const HeldArray& given = block_.coordinates;
  if (!given.absent() && given.components == 3 && given.type >= Scalar::float32)
    return ArrayView(given, points_).field(own_points_);

  const auto count = static_cast<std::size_t>(own_points_.count());
  Field field = make_field({.components = 3, .type = ValueType::float64}, count);
  field.values.fill_bytes(0);
  Vec3* points = field.as<Vec3>();
  if (!given.absent()) {
    const auto numbers = ArrayView(given, points_).numbers<double>(own_points_);
    for_each_index(count, [&](std::size_t point) {
      for (int axis = 0; axis < given.components; ++axis)
        points[point][axis] = numbers[point * given.components + axis];
    });
    return field;
  }
  std::size_t run = 1;
  for (int axis = 0; axis < 3; run *= own_points_.size()[axis++]) {
    if (block_.axes[axis].absent()) continue;
    const auto along =
        ArrayView(block_.axes[axis], points_[axis])
            .numbers<double>({{own_points_.low[axis], 0, 0}, {own_points_.high[axis], 1, 1}});
    for_each_index(
        count, [&](std::size_t point) { points[point][axis] = along[point / run % along.size()]; });
  }
  return field;
}

Field BlockReader::field(std::size_t number) const {
  const HeldField& held = block_.fields[number];
  Field field = ArrayView(held.values, held.on_cells ? cells_ : points_)
                    .borrowed(held.on_cells ? own_cells_ : own_points_);
  field.info.name = held.name;
  field.info.association = held.on_cells ? Association::cell : Association::point;
  return field;
}

}  // namespace weft::held
