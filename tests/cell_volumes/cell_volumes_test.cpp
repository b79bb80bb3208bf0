#include <algorithm>
#include <numeric>

#include "cell_volumes/solids.h"

namespace weft::test {
namespace {

using CellVolumes = OnEachDevice;
WEFT_ON_EACH_DEVICE(CellVolumes);

/// From blue at 0 through green to red at 1.
VolumeStyle style_with(std::vector<Curve::Point> opacities, double step = 0) {
  return {.transfer = {.colors = {0, 1, false, {{0, {0, 0, 1}}, {0.5, {0, 1, 0}}, {1, {1, 0, 0}}}},
                       .opacities = {std::move(opacities)}},
          .range = {0, 1},
          .step = step};
}

double waves(const Vec3& p) {
  return 0.5 + 0.25 * (std::sin(0.3 * p.x + 0.2 * p.z) + std::cos(0.35 * p.y));
}

/// Moves the points about, but keeps the outer faces in their planes.
void warp(Solid& solid) {
  solid.place = [cubes = solid.cubes](Vec3 at) {
    const double seed = dot(at, Vec3{12.9, 78.2, 37.7});
    for (int axis = 0; axis < 3; ++axis)
      if (at[axis] > 0 && at[axis] < static_cast<double>(cubes[axis]))
        at[axis] += 0.3 * std::sin(seed * (axis + 1));
    return at;
  };
}

/// Joins cubes at random into cells that are not convex, and makes every `hole`th one a hole.
void clump(Solid& solid, int hole) {
  std::mt19937 random(5);
  const std::array<std::int64_t, 3> strides{1, solid.cubes.x, solid.cubes.x * solid.cubes.y};
  for (int cube = 0; cube < solid.cube_count(); ++cube) {
    const std::int64_t other = cube - strides[random() % 3];
    const bool joins = other >= 0 && solid.cells[other] >= 0 && random() % 3 != 0;
    solid.cells.push_back(hole > 0 && random() % hole == 0 ? -1
                          : joins                          ? solid.cells[other]
                                                           : cube);
  }
}

const std::vector<View> views{
    view_from({25, 17, 21}, {5, 4, 3}, false, 0.25), view_from({-9, 12, -14}, {5, 4, 3}, true, 7),
    view_from({4.3, 3.6, 2.2}, {9, 5, 6}, false, 1), view_from({4.3, 3.6, 2.2}, {0, 2, 6}, true, 4),
    // Rays in faces, along edges and through points.
    view_from({5, 4, 20}, {5, 4, 0}, false, 0.35), view_from({5, 4, 20}, {5, 4, 0}, true, 45. / 16),
    view_from({5, 4, 3}, {5, 4, 0}, false, 45. / 32)};

/// How far the ray of a pixel runs within a box from the origin to `high`, and before `wall`.
double thickness(const View& view, int pixel, const Vec3& high, double wall) {
  const int x = pixel % view.size.width, y = pixel / view.size.width;
  const Vec3 aside = (view.right * (x + 0.5 - 0.5 * view.size.width) -
                      view.up * (y + 0.5 - 0.5 * view.size.height)) /
                     view.focal;
  const Vec3 start = view.orthographic ? view.eye + aside * view.unit : view.eye;
  const Vec3 direction = view.orthographic ? view.forward : view.forward + aside;
  double from = view.near_z * view.unit, to = wall > 0 ? wall * view.unit : infinity;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [a, b] =
        std::minmax({-start[axis] / direction[axis], (high[axis] - start[axis]) / direction[axis]});
    from = std::max(from, a);
    to = std::min(to, b);
  }
  return std::max(to - from, 0.0) * length(direction);
}

TEST_P(CellVolumes, ASlabHasItsAnalyticOpacityWhateverItsCellsStepAndPartition) {
  for (const int shape : {0, 1, 2}) {
    Solid solid{.cubes = {10, 8, 6}, .value = waves};
    if (shape > 0) warp(solid);
    if (shape > 1) clump(solid, 0);
    for (std::size_t v = 0; v < views.size(); ++v) {
      VolumeStyle style = style_with({{0, 0.3}}, v % 2 == 0 ? 0 : 0.1);
      style.transfer.unit_distance = 2;
      const double wall = v == 0 ? 1.5 : v == 2 ? 0.2 : 0;
      const Pixels pixels = draw(device(), solid, style, views[v], 1 + shape, wall);
      double worst = 0;
      for (int i = 0; i < views[v].size.pixels(); ++i)
        worst =
            std::max(worst, std::abs(1 - pixels.at(i)[3] -
                                     std::pow(0.7, thickness(views[v], i, {10, 8, 6}, wall) / 2)));
      // Warped faces that are seen edge on may cross a ray out of order.
      EXPECT_LT(worst, shape == 0 ? 2e-4 : 0.02) << "shape " << shape << ", view " << v;
    }
  }
}

TEST_P(CellVolumes, OneCoarseCellShowsAThinShellOfValues) {
  Solid cell{.cubes = {1, 1, 1}, .value = [](const Vec3& p) { return p.z / 10; }};
  cell.place = [](const Vec3& index) { return index * 10; };
  const VolumeStyle shell = style_with({{0.7, 0}, {0.7, 0.9}, {0.72, 0.9}, {0.72, 0}});
  const Pixels pixels = draw(device(), cell, shell, views[5]);
  const Pixel centre = pixels[pixels.size() / 2];
  EXPECT_NEAR(centre[3], 1 - std::pow(0.1, 0.2), 0.005);
  EXPECT_NEAR(centre[0] / centre[3], 0.42, 0.01);
}

TEST_P(CellVolumes, ALatticeLooksAsItDoesToTheRegularMarcher) {
  const Solid smooth{.cubes = {10, 8, 6}, .value = waves};
  const Solid linear{.cubes = {10, 8, 6},
                     .value =
                         [](const Vec3& p) {
                           return dot(p, Vec3{0.05, 0.04, 0.03});
                         },
                     .gradient =
                         [](const Vec3&) {
                           return Vec3{0.05, 0.04, 0.03};
                         }};
  const VolumeStyle haze = style_with({{0.3, 0}, {0.6, 0.1}, {1, 0.5}});
  VolumeStyle peaks = haze, lit = style_with({{0.4, 0}, {0.6, 0.95}}), steep = haze;
  peaks.peaks = lit.shade = true;
  steep.transfer.gradient_factors = {{{0, 0}, {0.2, 1}}};
  int number = 0;
  for (const auto& [solid, style] :
       {std::pair{smooth, haze}, {smooth, peaks}, {linear, lit}, {linear, steep}})
    for (const View& view : std::span(views).first(4)) {
      VolumeStyle fine = style;
      fine.step = 0.05;
      const Pixels regular = draw_regular(device(), solid, fine, view);
      EXPECT_GT(differences(regular, Pixels(regular.size())).back(), 20) << number;
      EXPECT_LT(differences(draw(device(), solid, style, view), regular).back(), 3) << number;
      ++number;
    }
}

TEST_P(CellVolumes, ThePictureDoesNotDependOnThePartitionOrTheDevice) {
  Solid solid{.cubes = {10, 8, 6}, .value = waves, .gradient = [](const Vec3& p) {
                return Vec3{std::cos(p.y), 0.3, std::sin(p.x)};
              }};
  warp(solid);
  clump(solid, 9);
  VolumeStyle lit = style_with({{0.4, 0}, {0.6, 0.2}, {1, 0.9}}), peaks = lit;
  lit.shade = peaks.peaks = true;
  for (const VolumeStyle& style : {lit, peaks})
    for (std::size_t v = 0; v < views.size(); ++v) {
      const Pixels alone = draw(fastest_cpu(), solid, style, views[v]);
      EXPECT_GT(differences(alone, Pixels(alone.size())).back(), 20) << v;
      const int ranks = 2 + static_cast<int>(v);
      EXPECT_LT(differences(alone, draw(device(), solid, style, views[v], ranks)).back(), 0.5) << v;
    }
}

TEST_P(CellVolumes, CellsWithACornerThatIsNotFiniteAreClear) {
  const Solid solid{.cubes = {10, 8, 6}, .value = [](const Vec3& p) {
                      return p.z == 6 ? std::nan("") : p.z == 0 ? infinity : 0.5;
                    }};
  const Pixels pixels = draw(device(), solid, style_with({{0, 0.2}}), views[5]);
  EXPECT_NEAR(pixels[pixels.size() / 2][3], 1 - std::pow(0.8, 4), 1e-4);
}

}  // namespace
}  // namespace weft::test
