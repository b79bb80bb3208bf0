#include <algorithm>
#include <cmath>

#include "describe.h"
#include "random.h"
#include "support/support.h"

namespace weft::test {
namespace {

using Box = std::array<double, 6>;
using Matrix = std::array<double, 16>;
constexpr Extent screen{257, 129};

/// A camera at the origin that looks down -z when `turn` is 0, and sees from 0.1 to 100 away.
Matrix perspective(double turn) {
  const double c = std::cos(turn), s = std::sin(turn);
  const double a = -100.1 / 99.9, b = -20 / 99.9;
  return {c, 0, -a * s, s, 0, 2, 0, 0, s, 0, a * c, -c, 0, 0, b, 0};
}

/// The pixels that a lattice of points in the box falls on, within the view.
Rect sampled(const Box& box, const Matrix& clip_from_world) {
  constexpr int steps = 12;
  Rect covered;
  for (int i = 0; i < steps * steps * steps; ++i) {
    std::array<double, 4> clip{};
    std::copy_n(&clip_from_world[12], 4, clip.begin());
    for (int axis = 0, rest = i; axis < 3; ++axis, rest /= steps) {
      const double at = std::lerp(box[2 * axis], box[2 * axis + 1], rest % steps / (steps - 1.));
      for (int row = 0; row < 4; ++row) clip[row] += clip_from_world[4 * axis + row] * at;
    }
    if (std::max({std::abs(clip[0]), std::abs(clip[1]), std::abs(clip[2])}) >= clip[3]) continue;
    const auto x = static_cast<int>((1 + clip[0] / clip[3]) / 2 * screen.width);
    const auto y = static_cast<int>((1 - clip[1] / clip[3]) / 2 * screen.height);
    covered = covered.joined({x, y, x + 1, y + 1});
  }
  return covered;
}

void expect_tight(const Box& box, const Matrix& camera) {
  const Rect found = project_box(box, camera, screen), least = sampled(box, camera);
  const Rect most{least.left - 2, least.top - 2, least.right + 2, least.bottom + 2};
  EXPECT_EQ(least.within(found), least);
  EXPECT_EQ(found.within(most), found);
}

TEST(ProjectBox, HoldsEveryVisiblePointOfBoxesAllAroundTheCamera) {
  int seen_reaching_behind = 0;
  for (int seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box[2 * axis] = 4 * random.unit() - 3;
      box[2 * axis + 1] = box[2 * axis] + (random.one_in(10) ? 0 : 3 * random.unit());
    }
    const double turn = seed % 2 ? 6.28 * random.unit() : 0;
    const Rect found = project_box(box, perspective(turn), screen);
    const Rect least = sampled(box, perspective(turn));
    ASSERT_EQ(least.within(found), least) << "seed " << seed;
    ASSERT_TRUE(found.empty() || found.within(Rect::of(screen)) == found) << "seed " << seed;
    seen_reaching_behind += turn == 0 && box[5] > 0 && !least.empty();
  }
  EXPECT_GT(seen_reaching_behind, 10);
}

TEST(ProjectBox, IsTightAroundABoxInView) {
  expect_tight({.1, .8, .2, .6, -4, -3}, perspective(0));
  expect_tight({-.5, .2, -.6, -.3, -4, -3}, perspective(.2));
  expect_tight({-.9, -.2, .1, .7, -.5, .5}, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1});
}

TEST(ProjectBox, KeepsToItsSideOfTheFrameWhenTheBoxPassesTheCamera) {
  const Rect found = project_box({1, 2, -.1, .1, -4, 4}, perspective(0), screen);
  EXPECT_GT(found.left, screen.width / 2);
  EXPECT_EQ(found.right, screen.width);
}

TEST(ProjectBox, IsEmptyOutOfSightAndWholeAroundTheCamera) {
  EXPECT_TRUE(project_box({-1, 1, -1, 1, 2, 3}, perspective(0), screen).empty());
  EXPECT_TRUE(project_box({20, 21, -1, 1, -3, -2}, perspective(0), screen).empty());
  EXPECT_EQ(project_box({-1, 1, -1, 1, -1, 1}, perspective(0), screen), Rect::of(screen));
}

}  // namespace
}  // namespace weft::test
