#include "data/cost_grid.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "data/shares.h"

namespace weft {
namespace {

constexpr std::int64_t most_tiles_a_side = 32;

}  // namespace

CostGrid::CostGrid(const Box& cells) : cells_(cells), side_{1, 1, 1} {
  for (int axis = 0; axis < 3; ++axis) {
    side_[axis] = (cells.size()[axis] - 1) / most_tiles_a_side + 1;
    tiles_.high[axis] = (cells.size()[axis] - 1) / side_[axis] + 1;
  }
}

Index3 CostGrid::place_of(std::size_t tile) const {
  const auto number = static_cast<std::int64_t>(tile);
  const Index3& count = tiles_.high;
  return {number % count.x, number / count.x % count.y, number / count.x / count.y};
}

Box CostGrid::cells_of(std::size_t tile) const {
  const Index3 place = place_of(tile);
  const Index3 low = cells_.low + Index3{place.x * side_.x, place.y * side_.y, place.z * side_.z};
  return Box{low, low + side_}.within(cells_);
}

void CostGrid::for_each_in(const Box& box,
                           const std::function<void(std::size_t, double)>& use) const {
  const Box inside = box.within(cells_);
  if (inside.empty()) return;
  // Along each axis: the tiles that the box touches, and how much of each.
  std::array<std::vector<std::pair<std::int64_t, double>>, 3> touched;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t origin = cells_.low[axis], side = side_[axis];
    for (std::int64_t place = (inside.low[axis] - origin) / side;
         origin + place * side < inside.high[axis]; ++place) {
      const std::int64_t low = origin + place * side;
      const std::int64_t high = std::min(low + side, cells_.high[axis]);
      const auto held = std::min(high, inside.high[axis]) - std::max(low, inside.low[axis]);
      touched[axis].emplace_back(place,
                                 static_cast<double>(held) / static_cast<double>(high - low));
    }
  }
  for (const auto& [z, of_z] : touched[2])
    for (const auto& [y, of_y] : touched[1])
      for (const auto& [x, of_x] : touched[0]) use(tiles_.offset({x, y, z}), of_x * of_y * of_z);
}

double CostGrid::sum(std::span<const double> costs, const Box& box) const {
  double sum = 0;
  for_each_in(box, [&](std::size_t tile, double share) { sum += share * costs[tile]; });
  return sum;
}

Partition::Cut CostGrid::cut(std::span<const double> costs, const Box& box, double fraction,
                             const Vec3& cell_size) const {
  Partition::Cut best;
  double widest = -1;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.size()[axis] < 2) continue;
    // The box in slabs that end where tiles do.
    std::vector<double> slab_costs, ends{static_cast<double>(box.low[axis])};
    for (Box slab = box; slab.low[axis] < box.high[axis]; slab.low[axis] = slab.high[axis]) {
      const std::int64_t in_tile = (slab.low[axis] - cells_.low[axis]) % side_[axis];
      slab.high[axis] = std::min(slab.low[axis] - in_tile + side_[axis], box.high[axis]);
      slab_costs.push_back(sum(costs, slab));
      ends.push_back(static_cast<double>(slab.high[axis]));
    }
    const Profile profile(slab_costs);
    const auto cell_at = [&](double share) {
      const double place = profile.place_of(share * profile.total());
      const auto slab = std::min(static_cast<std::size_t>(place), slab_costs.size() - 1);
      return std::lerp(ends[slab], ends[slab + 1], place - static_cast<double>(slab));
    };
    const double spread = (cell_at(0.85) - cell_at(0.15)) * cell_size[axis];
    if (spread < widest) continue;
    widest = spread;
    best = {axis, std::llround(cell_at(fraction))};
  }
  return best;
}

Partition CostGrid::partition(std::span<const double> costs, std::span<const double> shares,
                              int spare, const Vec3& cell_size) const {
  const Profile dues(shares);
  return {cells_, static_cast<int>(shares.size()), spare,
          [&](const Box& box, int first, int middle, int end) {
            const double before = dues.sum_before(first), all = dues.sum_before(end) - before;
            return cut(costs, box, all > 0 ? (dues.sum_before(middle) - before) / all : 0.5,
                       cell_size);
          }};
}

}  // namespace weft
