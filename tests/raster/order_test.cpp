#include <algorithm>

#include "scenes.h"

namespace weft::test {
namespace {

using DepthOrder = OnEachDevice;
WEFT_ON_EACH_DEVICE(DepthOrder);

/// Draws `ranks` runs of the triangles apart, and merges them as the compositor does.
Frame in_shares(Device device, const Triangles& triangles, const View& view, int ranks) {
  Frame merged = Stage(device).draw(view);
  for (int rank = 0; rank < ranks; ++rank) {
    const auto start = [&](int of) { return static_cast<int>(triangles.size() * of / ranks); };
    const Triangles share(triangles.begin() + start(rank), triangles.begin() + start(rank + 1));
    const Frame part =
        Stage(device).add(numbered(share, start(rank)), {.own_colors = true}).draw(view);
    for (std::size_t i = 0; i < part.depths.size(); ++i) {
      if (part.depths[i] >= merged.depths[i]) continue;
      merged.depths[i] = part.depths[i];
      merged.colors[i] = part.colors[i];
    }
  }
  return merged;
}

// Each share has other clusters and hides less, so this also shows that culling loses nothing.
TEST_P(DepthOrder, SharingOutAMeshChangesNoBit) {
  std::mt19937 random(11);
  for (const bool orthographic : {false, true}) {
    const View view = view_along_z({280, 190}, orthographic);
    Triangles triangles = random_triangles(view, 3000, 0.1f, random);
    for (const float radius : {0.7f, 0.6999f, 0.7f, 0.3f}) {
      const Triangles shell = sphere({0.1f, 0, 1.2f}, radius, 70);
      triangles.insert(triangles.end(), shell.begin(), shell.end());
    }
    const Frame whole = in_shares(device(), triangles, view, 1);
    EXPECT_GT(whole.drawn_pixels(), 20000);
    for (const int ranks : {2, 3, 7, 16})
      EXPECT_EQ(in_shares(device(), triangles, view, ranks).differences(whole), 0) << ranks;
  }
}

TEST_P(DepthOrder, MoreLargeTrianglesThanTheirListHoldsAreAllDrawn) {
  std::mt19937 random(13);
  const View view = view_along_z({48, 40});
  const Triangles triangles = random_triangles(view, 4000, 0.5f, random);
  EXPECT_EQ(
      in_shares(device(), triangles, view, 1).differences(in_shares(device(), triangles, view, 8)),
      0);
}

TEST_P(DepthOrder, MoreClustersThanATileListsAtOnceAreAllDrawn) {
  // A point for each pixel, many times over, and each time a little further away.
  constexpr int side = 16, layers = 9000;
  const View view = view_along_z({side, side});
  Mesh mesh{.positions = Buffer<Vec3f>(side * side * layers),
            .points = Buffer<std::uint32_t>(side * side * layers)};
  for (int i = 0; i < side * side * layers; ++i) {
    const int y = i / (side * layers);
    mesh.positions[i] = seen_at(view, i % side, y, 1 + 1e-4 * (i / side % layers));
    mesh.points[i] = i;
  }
  const Frame frame = Stage(device()).add(std::move(mesh), {.point_size = 1}).draw(view);
  for_each_pixel(view.size, [&](int x, int y) { EXPECT_EQ(frame.depth(x, y), frame.depth(0, 0)); });
  EXPECT_NEAR(frame.depth(0, 0), -view.near_z, 0.03 * view.near_z);
}

/// A tilted square in `cuts` * `cuts` cells, facing the eye or away from it.
Triangles tilted_square(int cuts, bool faces_eye) {
  const auto at = [&](int i, int j) {
    const float x = static_cast<float>(i) / cuts - 0.5f, y = static_cast<float>(j) / cuts - 0.5f;
    return Vec3f{x, y, 2 + 1.3f * x - 0.6f * y};
  };
  Triangles triangles;
  for (int j = 0; j < cuts; ++j)
    for (int i = 0; i < cuts; ++i) {
      triangles.push_back({at(i, j), at(i, j + 1), at(i + 1, j)});
      triangles.push_back({at(i + 1, j), at(i, j + 1), at(i + 1, j + 1)});
    }
  if (!faces_eye)
    for (Corners& corners : triangles) std::swap(corners[0], corners[1]);
  return triangles;
}

/// Passes if no pixel well inside the square shows a triangle below number 1000.
testing::AssertionResult shows_only_high_numbers(const Frame& frame) {
  for (int y = 80; y < 120; ++y)
    for (int x = 85; x < 115; ++x)
      if (frame.number(x, y) < 1000) return testing::AssertionFailure() << x << ", " << y;
  return testing::AssertionSuccess();
}

TEST_P(DepthOrder, TheLaterLayerWinsWhereSurfacesCoincide) {
  SurfaceStyle later = show_numbers;
  later.layer = 1;
  for (const bool orthographic : {false, true})
    for (const int cuts : {1, 13, 50})
      for (const bool faces_eye : {false, true}) {
        Stage stage(device());
        stage.add(numbered(tilted_square(7, true)));
        stage.add(numbered(tilted_square(cuts, faces_eye), 1000), later);
        EXPECT_TRUE(shows_only_high_numbers(stage.draw(view_along_z({200, 200}, orthographic))))
            << cuts << " cuts, facing " << faces_eye;
      }
}

TEST_P(DepthOrder, OfABafflesTwoFacesTheOneTowardsTheEyeWins) {
  for (const bool orthographic : {false, true})
    for (const int cuts : {1, 7, 50})
      for (const double mirror : {1, -1}) {
        const Affine placement = Affine::scaling({mirror, 1, 1});
        Stage stage(device());
        stage.add(numbered(tilted_square(7, false)), show_numbers, placement);
        stage.add(numbered(tilted_square(cuts, true), 1000), show_numbers, placement);
        EXPECT_TRUE(shows_only_high_numbers(stage.draw(view_along_z({200, 200}, orthographic))))
            << cuts << " cuts, mirror " << mirror;
      }
}

TEST_P(DepthOrder, OfIdenticalTrianglesTheEarlierWins) {
  const View view = view_along_z({200, 200});
  for (const int cuts : {1, 40}) {
    const Triangles once = tilted_square(cuts, true);
    Triangles twice = once;
    twice.insert(twice.end(), once.rbegin(), once.rend());
    const Frame expected = Stage(device()).add(numbered(once)).draw(view);
    EXPECT_EQ(Stage(device()).add(numbered(twice)).draw(view).differences(expected), 0);
  }
}

TEST_P(DepthOrder, CollectingFindsEachSurfaceOnceUpToAnOpaqueOne) {
  std::mt19937 random(12);
  for (const bool orthographic : {false, true}) {
    const View view = view_along_z({75, 53}, orthographic);
    Triangles triangles = random_triangles(view, 10, 3, random);
    for (const Corners& small : random_triangles(view, 70, 0.2f, random))
      triangles.push_back(small);
    Stage glass(device());
    glass.add(numbered(triangles));
    DepthImage wall;
    Stage(device()).add(numbered(tilted_square(1, true))).draw(view, wall);
    const Frame limit(wall);

    std::vector<Frame> layers = glass.collect(view);
    std::vector<Frame> before_wall = glass.collect(view, &wall);
    ASSERT_GE(layers.size(), 3U);
    before_wall.resize(layers.size(), Frame(DepthImage{view.size}));
    for (std::size_t rank = 0; rank < layers.size(); ++rank) {
      Frame& expected = layers[rank];
      EXPECT_TRUE(shows_hits(expected, triangles, view, rank)) << rank;

      for (std::size_t i = 0; i < expected.depths.size(); ++i) {
        if (expected.depths[i] < limit.depths[i]) continue;
        expected.depths[i] = empty_depth;
        expected.colors[i] = {};
      }
      EXPECT_EQ(before_wall[rank].differences(expected), 0) << rank;
    }
  }
}

TEST_P(DepthOrder, AClosedSurfaceHasAFrontAndABack) {
  const View view = view_along_z({300, 280});
  for (const int rings : {5, 150}) {
    Stage stage(device());
    stage.add(numbered(sphere({0, 0, 1.5f}, 1, rings)));
    const std::vector<Frame> layers = stage.collect(view);
    ASSERT_EQ(layers.size(), 2U);
    EXPECT_GT(layers[0].drawn_pixels(), 25000);
    EXPECT_EQ(layers[1].drawn_pixels(), layers[0].drawn_pixels());
    EXPECT_EQ(layers[0].differences(stage.draw(view)), 0);
  }
}

}  // namespace
}  // namespace weft::test
