#pragma once

// Meshes to draw as volumes, and their pictures when they are split among pretended ranks.

#include <functional>
#include <random>

#include "render/cells/cell_volume.h"
#include "support/support.h"

namespace weft::test {

/// Cubes of a lattice, which together make up cells of any shape.
struct Solid {
  Index3 cubes;
  /// Where a point of the lattice lies.
  std::function<Vec3(const Vec3& index)> place = [](const Vec3& index) { return index; };
  /// The cell of each cube, x running fastest; -1 is a hole. If empty, each cube is a cell.
  std::vector<int> cells;
  std::function<double(const Vec3& position)> value;
  std::function<Vec3(const Vec3& position)> gradient = [](const Vec3&) { return Vec3{}; };

  [[nodiscard]] int cube_count() const { return static_cast<int>(cubes.x * cubes.y * cubes.z); }
};

/// Premultiplied, from 0 to 1.
using Pixel = std::array<double, 4>;
using Pixels = std::vector<Pixel>;

/// Deals the cells out at random to `ranks` meshes, in which faces get any owner and first point,
/// and blends all their fragments in order. `wall` is the view's z at which rays end, if positive.
[[nodiscard]] Pixels draw(Device device, const Solid& solid, const VolumeStyle& style,
                          const View& view, int ranks = 1, double wall = 0);

/// The lattice's own values, by the marcher for regular grids.
[[nodiscard]] Pixels draw_regular(Device device, const Solid& solid, const VolumeStyle& style,
                                  const View& view);

/// `spread` is the tangent of half the field of view, or half the height if orthographic.
[[nodiscard]] View view_from(const Vec3& eye, const Vec3& target, bool orthographic, double spread);

/// In the channel that differs most, of 255, for each pixel, ascending.
[[nodiscard]] std::vector<double> differences(const Pixels& a, const Pixels& b);

}  // namespace weft::test
