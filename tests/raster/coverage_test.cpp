#include <algorithm>

#include "core/parallel.h"
#include "scenes.h"

namespace weft::test {
namespace {

using Coverage = OnEachDevice;
WEFT_ON_EACH_DEVICE(Coverage);

TEST_P(Coverage, AgreesWithRayCastingForTrianglesOfAnySize) {
  std::mt19937 random(1);
  for (const bool orthographic : {false, true})
    for (const auto& [count, size] : {std::pair{200, 0.06f}, {60, 0.5f}, {15, 4.f}, {25, 30.f}}) {
      View view = view_along_z({91, 67}, orthographic);
      view.jitter = {0.31f, -0.2f};
      view.far_z = 40;
      const Triangles triangles = random_triangles(view, count, size, random);
      const Frame frame = Stage(device()).add(numbered(triangles)).draw(view);
      EXPECT_GT(frame.drawn_pixels(), 100);
      EXPECT_TRUE(shows_hits(frame, triangles, view)) << size << (orthographic ? " ortho" : "");
    }
}

TEST_P(Coverage, FitsFramesOfAwkwardSizes) {
  std::mt19937 random(2);
  for (const Extent size : {Extent{1, 1}, {5, 3}, {17, 1}, {2, 300}, {1031, 9}, {16384, 2}}) {
    const View view = view_along_z(size);
    Triangles triangles = random_triangles(view, 8, 1, random);
    triangles.push_back({Vec3f{-900, -900, 5}, {900, -900, 5}, {0, 900, 5}});
    EXPECT_TRUE(shows_hits(Stage(device()).add(numbered(triangles)).draw(view), triangles, view))
        << size.width << "x" << size.height;
  }
}

TEST_P(Coverage, RefusesAFrameThatIsTooLarge) {
  EXPECT_TRUE(mentions(error_of([] {
                         (void)Stage(device()).draw(view_along_z({16385, 1}));
                       }),
                       "at most 16384"));
}

/// Two triangles in each cell of an uneven grid that reaches far beyond the frame. The vertices lie
/// on samples, so many samples lie on edges.
Triangles tiling(const View& view, std::mt19937& random) {
  constexpr std::array lines{-90000, -150, 8, 12, 16, 30, 180, 70000};
  std::array<std::array<Vec3f, lines.size()>, lines.size()> at{};
  for (std::size_t j = 0; j < lines.size(); ++j)
    for (std::size_t i = 0; i < lines.size(); ++i)
      at[j][i] = seen_at(view, lines[i] + static_cast<int>(random() % 2),
                         lines[j] + static_cast<int>(random() % 2), 1 << random() % 3);
  Triangles triangles;
  for (std::size_t j = 1; j < lines.size(); ++j)
    for (std::size_t i = 1; i < lines.size(); ++i) {
      triangles.push_back({at[j - 1][i - 1], at[j - 1][i], at[j][i]});
      triangles.push_back({at[j - 1][i - 1], at[j][i - 1], at[j][i]});
    }
  return triangles;
}

TEST_P(Coverage, NeighboursShareOutEveryPixelExactly) {
  std::mt19937 random(3);
  for (const bool orthographic : {false, true}) {
    const View view = view_along_z({200, 48}, orthographic);
    std::vector<int> owners(view.size.pixels());
    for (const Corners& triangle : tiling(view, random)) {
      const Frame frame = Stage(device()).add(numbered({triangle})).draw(view);
      for_each_pixel(view.size, [&](int x, int y) { owners[y * 200 + x] += frame.drawn(x, y); });
    }
    EXPECT_EQ(std::ranges::count(owners, 1), view.size.pixels()) << orthographic;
  }
}

TEST_P(Coverage, ACameraInsideAClosedSurfaceSeesNoHole) {
  std::mt19937 random(4);
  std::uniform_real_distribution<float> any(-0.3f, 0.3f);
  for (const int rings : {2, 3, 9, 40, 200})
    for (const double focal : {10., 128., 4e4}) {
      View view = view_along_z({301, 203});
      view.focal = focal;
      view.near_z = 1e-4;
      const Triangles shell = sphere({any(random), any(random), any(random)}, 2, rings);
      EXPECT_EQ(Stage(device()).add(numbered(shell)).draw(view).drawn_pixels(), view.size.pixels())
          << rings << " rings, focal " << focal;
    }
}

TEST_P(Coverage, TheNearPlaneCutsAFloorThatPassesUnderTheEye) {
  View view = view_along_z({64, 64});
  view.near_z = 1;
  const Triangles floor{{Vec3f{-50, -0.125f, -9}, {50, -0.125f, -9}, {0, -0.125f, 1e4}}};
  const Frame frame = Stage(device()).add(numbered(floor)).draw(view);
  // From the horizon down to 0.125 * 128 pixels below it.
  for (int y = 0; y < 64; ++y) EXPECT_EQ(frame.drawn(20, y), y >= 32 && y < 48) << y;
}

TEST_P(Coverage, BrokenTrianglesDrawNothingAndSpareTheRest) {
  std::mt19937 random(5);
  const View view = view_along_z({120, 90});
  Triangles triangles = random_triangles(view, 300, 0.3f, random);
  const Frame clean = Stage(device()).add(numbered(triangles)).draw(view);
  for (Corners broken : random_triangles(view, 200, 2, random)) {
    const float inf = std::numeric_limits<float>::infinity();
    const std::array values{std::numeric_limits<float>::quiet_NaN(), inf, -inf};
    if (const std::size_t how = random() % 5; how < values.size())
      broken[random() % 3][static_cast<int>(random() % 3)] = values[how];
    else
      broken = {broken[0], broken[0], broken[how == 3 ? 0 : 2]};
    triangles.push_back(broken);
  }
  EXPECT_EQ(Stage(device()).add(numbered(triangles)).draw(view).differences(clean), 0);
}

TEST_P(Coverage, NothingToDrawLeavesAnEmptyImage) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  Stage stage(device());
  const View view = view_along_z({40, 30});
  EXPECT_EQ(stage.draw(view).drawn_pixels(), 0);
  stage.add(Mesh{}).add(numbered({{Vec3f{nan, 0, 1}, {0, nan, 1}, {0, 0, nan}}}));
  stage.add(numbered(sphere({0, 0, -3}, 1, 4))).add(numbered(sphere({50, 0, 3}, 1, 4)));
  EXPECT_EQ(stage.draw(view).drawn_pixels(), 0);
}

TEST_P(Coverage, ShiftingAndScalingTheWorldChangesNoPixel) {
  std::mt19937 random(6);
  const View plain = view_along_z({120, 90});
  const Triangles triangles = random_triangles(plain, 40, 0.7f, random);
  for (const auto& [scale, shift] : {std::pair{1., 1e7}, {1e-9, 0.}, {1e20, -3e21}}) {
    View view = plain;
    view.unit = scale;
    view.eye = {shift, -shift, shift};
    Stage stage(device());
    stage.add(numbered(triangles), show_numbers, Affine::scaling({scale, scale, scale}, view.eye));
    EXPECT_TRUE(shows_hits(stage.draw(view), triangles, plain)) << scale;
  }
}

TEST_P(Coverage, GivesTheSameBitsOnAnyDeviceAndThreadCount) {
  const auto draw = [](Device on, bool orthographic) {
    std::mt19937 random(7);
    const View view = view_along_z({523, 301}, orthographic);
    Stage stage(on);
    stage.add(numbered(random_triangles(view, 80000, 0.04f, random)), {.own_colors = true});
    stage.add(numbered(random_triangles(view, 12, 3, random)), {.edges = true, .layer = 1});
    for (const auto how : {SurfaceStyle::Draw::wireframe, SurfaceStyle::Draw::points})
      stage.add(numbered(random_triangles(view, 200, 0.4f, random)), {.draw = how, .layer = 2});
    return stage.draw(view);
  };
  for (const bool orthographic : {false, true}) {
    const Frame expected = draw(Device::scalar, orthographic);
    for (const int threads : {1, 5})
      ThreadTeam(threads).run(
          [&] { EXPECT_EQ(draw(device(), orthographic).differences(expected), 0) << threads; });
  }
}

}  // namespace
}  // namespace weft::test
