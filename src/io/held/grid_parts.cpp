#include "io/held/grid_parts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/error.h"
#include "io/held/array_view.h"
#include "io/held/set.h"

namespace weft::held {
namespace {

/// In a census: the association, the block and the box.
constexpr std::size_t numbers_a_part = 8;

/// Joins each box with an equal one that ends where it begins along `axis`.
std::vector<Box> joined_along(int axis, std::span<const Box> boxes) {
  std::vector<Box> joined;
  std::map<std::array<std::int64_t, 5>, std::size_t> open_ends;
  for (const Box& box : boxes) {
    const int a = (axis + 1) % 3, b = (axis + 2) % 3;
    const auto face = [&](std::int64_t at) {
      return std::array{at, box.low[a], box.high[a], box.low[b], box.high[b]};
    };
    const auto before = open_ends.extract(face(box.low[axis]));
    const std::size_t number = before ? before.mapped() : joined.size();
    if (!before) joined.push_back(box);
    joined[number].high[axis] = box.high[axis];
    open_ends[face(box.high[axis])] = number;
  }
  return joined;
}

/// Boxes that tile the elements of `box` whose flag is 0. The usual shell of ghosts leaves one.
std::vector<Box> unflagged(const HeldArray& array, const Index3& size, const Box& box) {
  if (box.empty()) return {};
  if (array.absent()) return {box};
  const Buffer<std::uint8_t> flags = ArrayView(array, size).flags(box, 1);
  std::vector<Box> runs;
  for (std::int64_t z = box.low.z; z < box.high.z; ++z)
    for (std::int64_t y = box.low.y; y < box.high.y; ++y) {
      const std::uint8_t* row = &flags[box.offset({box.low.x, y, z})];
      const std::uint8_t* end = row + box.size().x;
      for (const std::uint8_t* at = std::find(row, end, 0); at != end; at = std::find(at, end, 0)) {
        const std::int64_t first = box.low.x + (at - row);
        at = std::find(at, end, 1);
        runs.push_back({{first, y, z}, {box.low.x + (at - row), y + 1, z + 1}});
      }
    }
  return joined_along(2, joined_along(1, runs));
}

/// In the block's own indices.
std::vector<Box> own_boxes(const GridBlock& block, Association association,
                           const std::string& what) {
  const Index3 points = index_of(block.points);
  const Box inner = without_ghosts(points, block.ghost_layers, what);
  const bool of_points = association == Association::point;
  if (of_points && (block.ghost_cells.absent() || !block.ghost_points.absent()))
    return unflagged(block.ghost_points, points, inner);
  const Index3 cells = cells_between(points);
  std::vector<Box> boxes =
      unflagged(block.ghost_cells, cells, without_ghosts(cells, block.ghost_layers, what));
  if (of_points)
    for (Box& box : boxes) box = box.grown(0, 1).within(inner);
  return boxes;
}

void add_parts(Census& census, const GridBlock& block, std::int64_t number,
               const std::string& what) {
  const Grid grid = grid_of(census.whole);
  for (const Association association : {Association::point, Association::cell}) {
    const bool of_cells = association == Association::cell;
    const bool is_used = std::ranges::count(block.fields, of_cells, &HeldField::on_cells) > 0;
    if (!is_used && (of_cells || !block.fields.empty())) continue;
    for (const Box& own : own_boxes(block, association, what)) {
      const Box box = shifted(own, index_of(block.first));
      if (box.within(of_cells ? grid.cell_box() : grid.point_box()) != box)
        fail_usage(
            "{} reaches beyond the grid's {}x{}x{} points\n  Only ghosts may, and a grid has one "
            "point more than cells along each axis.",
            what, grid.points.x, grid.points.y, grid.points.z);
      census.numbers.insert(census.numbers.end(), {of_cells, number, box.low.x, box.low.y,
                                                   box.low.z, box.high.x, box.high.y, box.high.z});
    }
  }
}

}  // namespace

Grid grid_of(const Census::Whole& whole) {
  Grid grid{index_of(whole.points)};
  grid.to_world.origin = to_vec(whole.origin);
  for (int axis = 0; axis < 3; ++axis) grid.to_world.axes[axis][axis] = whole.spacing[axis];
  return grid;
}

Census census_of(const HeldGrid& grid, const std::string& what) {
  Census census{{Held(HeldGrid()).index(), grid.points, grid.origin, grid.spacing}};
  if (Box{{0, 0, 0}, checked_points(grid.points, what)}.empty())
    fail_usage("{} is a grid without points\n  Give the whole grid's size on every rank.", what);
  for (int axis = 0; axis < 3; ++axis)
    if (!std::isfinite(grid.origin[axis]) || !std::isnormal(grid.spacing[axis]))
      fail_usage("{} needs a finite origin, and a finite spacing that is not 0", what);
  for (std::int64_t number = 0; number < std::ssize(grid.blocks); ++number) {
    const GridBlock& block = grid.blocks[number];
    const std::string name = fmt::format("block {} of {}", number, what);
    const bool is_empty = Box{{0, 0, 0}, checked_points(block.points, name)}.empty();
    constexpr std::int64_t farthest = INT64_MAX / 4;
    if (std::ranges::min(block.first) < -farthest || std::ranges::max(block.first) > farthest)
      fail_usage("{} lies far outside the grid", name);
    census.add(block, is_empty, name);
    if (!is_empty) add_parts(census, block, number, name);
  }
  return census;
}

std::vector<GridPart> parts_of(const Roll& roll, Association association) {
  std::vector<GridPart> parts;
  for (int rank = 0; rank < std::ssize(roll.numbers); ++rank)
    for (std::span n = roll.numbers[rank]; !n.empty(); n = n.subspan(numbers_a_part))
      if ((n[0] != 0) == (association == Association::cell))
        parts.push_back(
            {rank, static_cast<std::size_t>(n[1]), {{n[2], n[3], n[4]}, {n[5], n[6], n[7]}}});
  return parts;
}

bool covers(std::span<const GridPart> parts, const Box& box) {
  if (box.empty()) return true;
  // A gap begins in the first plane, or in one where a part has ended.
  std::vector<Box> inside;
  std::set<std::int64_t> planes{box.low.z};
  for (const GridPart& part : parts)
    if (const Box common = part.box.within(box); !common.empty()) {
      inside.push_back(common);
      planes.insert(common.high.z);
    }
  planes.erase(box.high.z);
  return std::ranges::all_of(planes, [&](std::int64_t z) {
    const Box plane{{box.low.x, box.low.y, z}, {box.high.x, box.high.y, z + 1}};
    std::vector<char> covered(plane.count());
    for (const Box& part : inside) {
      const Box common = part.within(plane);
      for (std::int64_t y = common.low.y; y < common.high.y; ++y)
        std::fill_n(&covered[plane.offset({common.low.x, y, z})], common.size().x, 1);
    }
    return std::ranges::count(covered, 0) == 0;
  });
}

}  // namespace weft::held
