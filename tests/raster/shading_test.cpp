#include <algorithm>
#include <cstring>

#include "scenes.h"

namespace weft::test {
namespace {

using Shading = OnEachDevice;
WEFT_ON_EACH_DEVICE(Shading);

/// Steep, and reaching behind the eye: weights taken on the screen would be far off.
const Triangles ramp{{Vec3f{-2, -0.6f, -0.5f}, {2, -0.4f, 0.7f}, {0.1f, 1.5f, 6}}};

template <class T>
Field field_of(const std::vector<T>& values, FieldInfo info) {
  Field field{std::move(info), Buffer<std::byte>(values.size() * sizeof(T))};
  std::memcpy(field.values.data(), values.data(), field.values.bytes());
  return field;
}

Mesh plain(const Triangles& triangles) {
  Mesh mesh = numbered(triangles);
  mesh.primitive_colors = {};
  return mesh;
}

/// The most, in 255ths, by which a pixel of the ramp is off `expected(weights)`.
template <class Expected>
double ramp_error(Device device, Mesh mesh, const SurfaceStyle& style, const Expected& expected) {
  Stage stage(device);
  stage.add(std::move(mesh), style);
  double worst = 0;
  for (const bool orthographic : {false, true}) {
    const View view = view_along_z({90, 70}, orthographic);
    const Frame frame = stage.draw(view);
    EXPECT_GT(frame.drawn_pixels(), 3000);
    for_each_pixel(view.size, [&](int x, int y) {
      const auto hits = cast(ramp, view, x, y);
      if (!hits || hits->empty()) return;
      const Vec3 color = expected(hits->front().weights) * 255;
      const Rgba8 found = frame.color(x, y);
      worst = std::max({worst, std::abs(found.r - color.x), std::abs(found.g - color.y),
                        std::abs(found.b - color.z)});
    });
  }
  return worst;
}

double field_error(Device device, Field field, const SurfaceStyle::FieldColor& how,
                   const std::function<double(const Vec3&)>& value) {
  Mesh mesh = plain(ramp);
  mesh.fields.push_back(std::move(field));
  return ramp_error(device, std::move(mesh), {.by_field = how, .lit = false}, [&](const Vec3& at) {
    return how.scale.color_at(how.scale.position_of(value(at)));
  });
}

ColorScale rainbow(double low, double high, bool log = false) {
  return {low, high, log, {{0, {0, 0, 1}}, {0.3, {0, 1, 0}}, {0.6, {1, 1, 1}}, {1, {1, 0, 0}}}};
}

TEST_P(Shading, VertexColoursAreInterpolatedInSpaceAndMultiplyTheTrianglesOwn) {
  Mesh mesh = plain(ramp);
  mesh.vertex_colors = to_buffer<Rgba8>({{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}});
  mesh.primitive_colors = to_buffer<Rgba8>({{255, 51, 255, 255}});
  EXPECT_LT(ramp_error(device(), std::move(mesh), show_numbers,
                       [](const Vec3& at) {
                         return Vec3{at.x, 0.2 * at.y, at.z};
                       }),
            0.6);
}

TEST_P(Shading, AFieldIsLookedUpPerPixel) {
  const auto linear = [](const Vec3& values) {
    return [=](const Vec3& at) { return dot(at, values); };
  };
  EXPECT_LT(field_error(device(), field_of<float>({-3, 2, 14}, {}), {0, magnitude, rainbow(0, 5)},
                        linear({-3, 2, 14})),
            1);
  EXPECT_LT(field_error(device(), field_of<float>({-3, 2, 900}, {}),
                        {0, magnitude, rainbow(1, 1000, true)}, linear({-3, 2, 900})),
            1);
  EXPECT_LT(
      field_error(device(), field_of<double>({1e12, 1e12, 1e12 + 1}, {.type = ValueType::float64}),
                  {0, magnitude, rainbow(1e12, 1e12 + 0.5)}, linear({1e12, 1e12, 1e12 + 1})),
      2);

  const std::vector<std::int16_t> vectors{3, 4, 0, 1, -5, 12};
  const FieldInfo info{.components = 2, .type = ValueType::int16, .slope = 2};
  EXPECT_LT(field_error(device(), field_of(vectors, info), {0, magnitude, rainbow(2, 20)},
                        linear({10, 2, 26})),
            1);
  EXPECT_LT(
      field_error(device(), field_of(vectors, info), {0, 0, rainbow(-5, 6)}, linear({6, 0, -10})),
      1);
}

TEST_P(Shading, ACellFieldIsEvenAndKeepsTheStepsOfItsScale) {
  const ColorScale steps{0, 1, false, {{0.3, {1, 0, 0}}, {0.3, {0, 0, 1}}}};
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const float inf = std::numeric_limits<float>::infinity();
  const Vec3 red{1, 0, 0}, blue{0, 0, 1}, gray = vector_cast<double>(undefined_color);
  for (const auto& one :
       {std::pair{0.29999f, red}, {0.30001f, blue}, {-inf, red}, {inf, blue}, {nan, gray}}) {
    Mesh mesh = plain(ramp);
    mesh.fields.push_back(field_of<float>({one.first}, {.association = Association::cell}));
    EXPECT_LT(
        ramp_error(device(), std::move(mesh), {.by_field = {{0, magnitude, steps}}, .lit = false},
                   [&](const Vec3&) { return one.second; }),
        0.6)
        << one.first;
  }
}

TEST_P(Shading, TexturesAreBilinearAndRepeat) {
  Mesh mesh = plain(ramp);
  mesh.uvs = to_buffer<Vec2f>({{-1, -1}, {2, -1}, {-1, 3}});
  mesh.triangle_textures = to_buffer<std::int32_t>({1});
  mesh.textures.resize(2);
  // Red in the right column, green in the lower row.
  mesh.textures[1] = {
      2, 2,
      to_buffer<Rgba8>({{0, 0, 0, 255}, {255, 0, 0, 255}, {0, 255, 0, 255}, {255, 255, 0, 255}})};
  const auto zigzag = [](double at) { return 2 * std::abs(at - 0.25 - std::round(at - 0.25)); };
  EXPECT_LT(ramp_error(device(), std::move(mesh), show_numbers,
                       [&](const Vec3& at) {
                         return Vec3{zigzag(3 * at.y), zigzag(4 * at.z), 0};
                       }),
            0.6);
}

TEST_P(Shading, OpacityBecomesAlpha) {
  const SurfaceStyle style{.color = {1, 0.2f, 0}, .opacity = 0.4f, .lit = false};
  EXPECT_EQ(Stage(device()).add(plain(ramp), style).draw(view_along_z({9, 9})).color(4, 4),
            (Rgba8{255, 51, 0, 102}));
}

/// A lit ball, as the unit sphere squeezed by `squeeze` and then stretched back by its placement.
Frame ball(Device device, int rings, std::optional<float> normal_sign, float squeeze = 1) {
  Mesh mesh = plain(sphere({0, 0, 0}, 1, rings));
  if (normal_sign) mesh.normals = Buffer<Vec3f>(mesh.positions.size());
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    Vec3f& at = mesh.positions[i];
    if (normal_sign) mesh.normals[i] = Vec3f{at.x / squeeze, at.y, at.z} * *normal_sign;
    at.x *= squeeze;
  }
  return Stage(device)
      .add(std::move(mesh), {.color = {0.8f, 0.8f, 0.8f}},
           Affine::scaling({1 / squeeze, 1, 1}, {0, 0, 3}))
      .draw(view_along_z({100, 100}));
}

int worst_near_centre(const Frame& a, const Frame& b) {
  int worst = 0;
  for (int y = 25; y < 75; ++y)
    for (int x = 25; x < 75; ++x)
      worst = std::max(worst, std::abs(a.color(x, y).r - b.color(x, y).r));
  return worst;
}

TEST_P(Shading, NormalsMakeACoarseBallLookLikeAFineOneFromEitherSide) {
  const Frame fine = ball(device(), 250, std::nullopt);
  EXPECT_GT(fine.color(40, 35).r, fine.color(70, 70).r + 60)
      << "the light is above and to the left";
  EXPECT_GT(worst_near_centre(ball(device(), 16, std::nullopt), fine), 12);
  EXPECT_LE(worst_near_centre(ball(device(), 16, 1), fine), 3);
  EXPECT_LE(worst_near_centre(ball(device(), 16, -1), fine), 3);
  EXPECT_LE(worst_near_centre(ball(device(), 16, 1, 0.25f), fine), 3);
}

TEST_P(Shading, UselessNormalsGiveFlatShading) {
  const Frame flat = ball(device(), 8, std::nullopt);
  for (const float useless : {0.f, std::numeric_limits<float>::quiet_NaN()})
    EXPECT_EQ(ball(device(), 8, useless).differences(flat), 0);
}

TEST_P(Shading, EdgesAndWireframesAreThoseOfThePolygonNotOfItsTriangles) {
  for (const bool orthographic : {false, true})
    for (const auto how : {SurfaceStyle::Draw::surface, SurfaceStyle::Draw::wireframe}) {
      const View view = view_along_z({60, 60}, orthographic);
      const Vec3f a = seen_at(view, 9.5, 9.5, 1), b = seen_at(view, 49.5, 9.5, 3);
      const Vec3f c = seen_at(view, 49.5, 49.5, 3), d = seen_at(view, 9.5, 49.5, 1);
      Mesh mesh = plain({{a, b, c}, {a, c, d}});
      mesh.edge_flags = to_buffer<std::uint8_t>({0b011, 0b110});
      const bool wire = how == SurfaceStyle::Draw::wireframe;
      const Vec3f red{1, 0, 0};
      const SurfaceStyle style{.draw = how,
                               .color = wire ? red : Vec3f{0, 0, 1},
                               .lit = false,
                               .edges = true,
                               .edge_color = red,
                               .line_width = 4};
      const Frame frame = Stage(device()).add(std::move(mesh), style).draw(view);
      for (int y = 10; y < 50; ++y)
        for (int x = 10; x < 50; ++x)
          ASSERT_NEAR(frame.color(x, y).r, std::min({x, y, 59 - x, 59 - y}) < 12 ? 255 : 0, 1)
              << x << ", " << y << (wire ? " wireframe" : "") << (orthographic ? " ortho" : "");
    }
}

}  // namespace
}  // namespace weft::test
