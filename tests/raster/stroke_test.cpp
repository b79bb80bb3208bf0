#include <algorithm>

#include "scenes.h"

namespace weft::test {
namespace {

using Strokes = OnEachDevice;
WEFT_ON_EACH_DEVICE(Strokes);

Mesh line_between(const Vec3f& from, const Vec3f& to) {
  return {.positions = to_buffer<Vec3f>({from, to}), .lines = to_buffer<std::uint32_t>({0, 1})};
}

double distance_to_segment(const Vec3& point, const Vec3& from, const Vec3& to) {
  const Vec3 run = to - from;
  const double along = from == to ? 0 : std::clamp(dot(point - from, run) / dot(run, run), 0., 1.);
  return length(from + run * along - point);
}

TEST_P(Strokes, LinesAndPointsCoverThePixelsWithinHalfTheirWidth) {
  std::mt19937 random(21);
  std::uniform_real_distribution<double> any(0, 1);
  for (int round = 0; round < 90; ++round) {
    const View view = view_along_z({83, 61}, round % 2 == 1);
    const bool is_point = round % 3 == 0;
    const double reach = is_point ? 0 : std::pow(2000, any(random));
    const auto width = static_cast<float>(1.5 + 20 * std::pow(any(random), 3));
    const Vec3 from{83 * any(random), 61 * any(random), 0};
    const Vec3 to = from + Vec3{any(random) - 0.5, any(random) - 0.5, 0} * reach;
    Mesh mesh = line_between(seen_at(view, from.x, from.y, 1), seen_at(view, to.x, to.y, 3));
    if (is_point) {
      mesh.lines = {};
      mesh.points = to_buffer<std::uint32_t>({0});
    }
    const Frame frame =
        Stage(device()).add(std::move(mesh), {.line_width = width, .point_size = width}).draw(view);
    int wrong = 0;
    for_each_pixel(view.size, [&](int x, int y) {
      const double outside = distance_to_segment({1. * x, 1. * y, 0}, from, to) - width / 2;
      wrong += std::abs(outside) > 0.01 && frame.drawn(x, y) != (outside < 0);
    });
    EXPECT_EQ(wrong, 0) << "round " << round;
  }
}

TEST_P(Strokes, ALineFromBehindTheEyeIsCutAndColouredAlongItsLengthInSpace) {
  const View view = view_along_z({33, 120});
  Mesh mesh = line_between({0, -0.25f, -1}, {0, -0.25f, 4});
  mesh.vertex_colors = to_buffer<Rgba8>({{0, 0, 0, 255}, {250, 0, 0, 255}});
  const Frame frame = Stage(device()).add(std::move(mesh), show_numbers).draw(view);
  for (int y = 0; y < 67; ++y) EXPECT_FALSE(frame.drawn(16, y)) << y;
  for (int y = 68; y < 120; ++y)
    EXPECT_NEAR(frame.color(16, y).r, 50 * (1 + 32 / (y - 59.5)), 0.6) << y;
}

TEST_P(Strokes, ALineShowsOnTheSurfaceThatItLiesInButNotThroughOne) {
  for (const bool orthographic : {false, true}) {
    const View view = view_along_z({40, 40}, orthographic);
    const Triangles slope{{Vec3f{-1, -1, 1}, {1, -1, 1}, {0, 1, 3}}};
    for (const float z : {2.f, 2.2f}) {
      Stage stage(device());
      stage.add(line_between({-1, 0, z}, {1, 0, z}),
                {.color = {1, 0, 0}, .lit = false, .line_width = 4});
      const Frame frame = stage.add(numbered(slope)).draw(view);
      for (int y = 18; y < 22; ++y) EXPECT_EQ(frame.color(20, y).r, z == 2 ? 255 : 0) << y;
    }
  }
}

TEST_P(Strokes, TheThinnestStillShowAndBrokenOnesDoNot) {
  const View view = view_along_z({20, 20});
  const float nan = std::numeric_limits<float>::quiet_NaN();
  Mesh mesh{.positions = to_buffer<Vec3f>({seen_at(view, 2, 4.4, 1),
                                           seen_at(view, 11, 4.4, 1),
                                           seen_at(view, 9.4, 14.4, 1),
                                           {nan, 0, 1},
                                           {0, 0, -1}}),
            .lines = to_buffer<std::uint32_t>({0, 1, 1, 3, 4, 4}),
            .points = to_buffer<std::uint32_t>({2, 3, 4})};
  Stage stage(device());
  stage.add(std::move(mesh), {.line_width = 0.01f, .point_size = 0.01f});
  EXPECT_EQ(stage.draw(view).drawn_pixels(), 10 + 1);
}

TEST_P(Strokes, CellValuesRunThroughTrianglesThenLinesThenPoints) {
  const View view = view_along_z({40, 40});
  const auto at = [&](double x, double y) { return seen_at(view, x, y, 1); };
  using Draw = SurfaceStyle::Draw;
  for (const Draw how : {Draw::surface, Draw::wireframe, Draw::points}) {
    Mesh mesh{.positions = to_buffer<Vec3f>(
                  {at(3.6, 3.6), at(14, 3.6), at(3.6, 14), at(5, 30), at(15, 30), at(30, 30)}),
              .triangles = to_buffer<std::uint32_t>({0, 1, 2}),
              .lines = to_buffer<std::uint32_t>({3, 4}),
              .points = to_buffer<std::uint32_t>({5})};
    mesh.fields.push_back({{.association = Association::cell, .type = ValueType::uint8},
                           to_buffer<std::byte>({std::byte{10}, std::byte{20}, std::byte{30}})});
    const ColorScale gray{0, 255, false, {{0, {0, 0, 0}}, {1, {1, 1, 1}}}};
    const SurfaceStyle style{.draw = how, .by_field = {{0, magnitude, gray}}, .lit = false};
    const Frame frame = Stage(device()).add(std::move(mesh), style).draw(view);
    EXPECT_EQ(frame.color(4, 4).r, 10);
    EXPECT_EQ(frame.color(15, 30).r, 20);
    EXPECT_EQ(frame.color(30, 30).r, 30);
    EXPECT_EQ(frame.drawn(7, 7), how == Draw::surface);
    EXPECT_EQ(frame.drawn(10, 30), how != Draw::points);
  }
}

}  // namespace
}  // namespace weft::test
