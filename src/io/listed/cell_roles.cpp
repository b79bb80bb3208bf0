#include "io/listed/cell_roles.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <tuple>

#include "io/listed/cell_shapes.h"
#include "io/mesh/arrays.h"

namespace weft::listed {
namespace {

struct Centre {
  std::array<float, 3> at;
  std::uint32_t cell;
};

Buffer<Centre> centres_of_own(const CellList& cells, const Coordinates& coordinates,
                              std::span<const Role> roles) {
  Buffer<Centre> centres(std::ranges::count(roles, Role::own));
  for (std::uint32_t cell = 0, next = 0; cell < roles.size(); ++cell)
    if (roles[cell] == Role::own) centres[next++].cell = cell;
  const Vec3 origin = cells.point_count > 0 ? coordinates[0] : Vec3{0, 0, 0};
  for_each_index(centres.size(), [&](std::size_t i) {
    Vec3 sum{0, 0, 0};
    double corners = 0;
    for_each_corner(cells, centres[i].cell, [&](std::uint32_t point) {
      sum = sum + (coordinates[point] - origin);
      ++corners;
    });
    for (int axis = 0; axis < 3; ++axis) {
      const double mean = sum[axis] / corners;
      centres[i].at[axis] = std::abs(mean) < 1e38 ? static_cast<float>(mean) : 0;
    }
  });
  return centres;
}

int longest_axis(std::span<const Centre> centres) {
  std::array<float, 3> low = centres[0].at, high = low;
  for (const Centre& centre : centres)
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], centre.at[axis]);
      high[axis] = std::max(high[axis], centre.at[axis]);
    }
  const std::array size{high[0] - low[0], high[1] - low[1], high[2] - low[2]};
  return static_cast<int>(std::ranges::max_element(size) - size.begin());
}

/// Follows only the branch that leads to `part`, so the time is linear.
std::span<Centre> leaf_of(std::span<Centre> centres, int part, int parts) {
  if (parts == 1 || centres.empty()) return centres;
  const int axis = longest_axis(centres), below = parts / 2;
  const std::size_t middle = centres.size() * below / parts;
  // A layer of a regular mesh that the cut falls in is itself cut straight.
  std::nth_element(centres.begin(), centres.begin() + static_cast<std::ptrdiff_t>(middle),
                   centres.end(), [axis](const Centre& a, const Centre& b) {
                     return std::tie(a.at[axis], a.at, a.cell) < std::tie(b.at[axis], b.at, b.cell);
                   });
  return part < below ? leaf_of(centres.first(middle), part, below)
                      : leaf_of(centres.subspan(middle), part - below, parts - below);
}

void keep_share(const CellList& cells, const Coordinates& coordinates, const PieceShare& share,
                std::span<Role> roles) {
  Buffer<Centre> centres = centres_of_own(cells, coordinates, roles);
  const std::span<const Centre> leaf = leaf_of(centres.span(), share.part, share.parts);
  std::ranges::replace(roles, Role::own, Role::foreign);
  for (const Centre& centre : leaf) roles[centre.cell] = Role::own;

  const Buffer<bool> touched = corners_in_use(cells, roles);
  for_each_index(roles.size(), [&](std::size_t cell) {
    if (roles[cell] != Role::foreign) return;
    bool touches = false;
    for_each_corner(cells, cell, [&](std::uint32_t point) { touches |= touched[point]; });
    if (!touches) roles[cell] = Role::absent;
  });
}

}  // namespace

Buffer<bool> corners_in_use(const CellList& cells, std::span<const Role> roles) {
  Buffer<bool> used(cells.point_count);
  used.fill_bytes(0);
  for_each_index(cells.types.size(), [&](std::size_t cell) {
    if (!roles.empty() && roles[cell] != Role::own) return;
    for_each_corner(cells, cell, [&](std::uint32_t point) {
      std::atomic_ref(used[point]).store(true, std::memory_order_relaxed);
    });
  });
  return used;
}

Buffer<Role> roles_in(const CellList& cells, const Coordinates& coordinates,
                      const PieceShare& share) {
  Buffer<Role> roles(cells.types.size());
  for_each_index(roles.size(), [&](std::size_t cell) {
    roles[cell] = role_by_flags(cells, cell);
    if (cells.point_ghosts.empty()) return;
    for_each_corner(cells, cell, [&](std::uint32_t point) {
      if (is_hidden_point(cells, point)) roles[cell] = Role::absent;
    });
  });
  if (share.parts > 1) keep_share(cells, coordinates, share, roles.span());
  return roles;
}

}  // namespace weft::listed
