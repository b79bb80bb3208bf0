// The one-process picture of a volume, against answers that share no code with the marcher.

#include <map>
#include <numbers>

#include "frame/pictures.h"

namespace weft::test {
namespace {

using Volumes = OnEachDevice;
WEFT_ON_EACH_DEVICE(Volumes);

Layer black_fog(double opacity) {
  return {.type = LayerType::volume,
          .color = {.solid = Rgb{0, 0, 0}},
          .opacities = {{0, opacity}},
          .unit_distance = 1};
}

/// Looks down the z axis, with x to the right and y up.
Camera from_above() {
  return {.up = Triple{0, 1, 0}, .from = Triple{0, 0, 1}, .orthographic = true};
}

double trilinear(const Function& value, const Vec3& point) {
  const Vec3 cell{std::floor(point.x), std::floor(point.y), std::floor(point.z)};
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 at = cell + vector_cast<double>(Index3{corner & 1, corner >> 1 & 1, corner >> 2});
    const Vec3 away = at - point;
    sum += value(at) * (1 - std::abs(away.x)) * (1 - std::abs(away.y)) * (1 - std::abs(away.z));
  }
  return sum;
}

/// hazy_volume() over white along one ray through a box from 0 to `last`, in short steps.
Rgba8 integrate(const Function& value, const Vec3& last, const Vec3& eye, const Vec3& direction) {
  double from = 0;
  double to = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = -eye[axis] / direction[axis];
    const double high = (last[axis] - eye[axis]) / direction[axis];
    from = std::max(from, std::min(low, high));
    to = std::min(to, std::max(low, high));
  }
  constexpr int steps = 80;
  const double step = (to - from) / steps;
  Vec3 color{0, 0, 0};
  double through = 1;
  for (int i = 0; i < steps && step > 0; ++i) {
    const double sample = trilinear(value, eye + direction * (from + (i + 0.5) * step));
    const double t = std::max((sample - 45) / 55, 0.0);
    const double alpha = 1 - std::pow(1 - 0.4 * t, step);
    color = color + Vec3{0.1 + 0.9 * t, 0.2 + 0.4 * t, 0.9 - 0.8 * t} * (through * alpha);
    through *= 1 - alpha;
  }
  const auto byte = [&](double channel) {
    return static_cast<std::uint8_t>(std::lround(255 * (channel + through)));
  };
  return {byte(color.x), byte(color.y), byte(color.z), 255};
}

Image integrated(const Function& value, const Vec3& last, const Scene& scene) {
  const Vec3 eye = to_vec(*scene.camera.position);
  const Vec3 forward = normalized(to_vec(*scene.camera.look_at) - eye);
  const Vec3 right = normalized(cross(forward, Vec3{0, 0, 1}));
  const Vec3 up = cross(right, forward);
  Image image{scene.size[0], scene.size[1]};
  const double pixel = 2 * std::tan(scene.camera.fov * std::numbers::pi / 360) / image.height;
  for (int y = 0; y < image.height; ++y)
    for (int x = 0; x < image.width; ++x) {
      const Vec3 across =
          right * (x + 0.5 - image.width / 2.0) - up * (y + 0.5 - image.height / 2.0);
      image.pixels.push_back(integrate(value, last, eye, normalized(forward + across * pixel)));
    }
  return image;
}

TEST_P(Volumes, ASlabHasItsAnalyticOpacityAtAnyResolutionAndStep) {
  const Scratch scratch;
  for (const std::int64_t layers : {2, 5, 40})
    for (const double step : {0.013, 0.4, 0.77, 9.0})
      for (const double slant : {0.0, 0.5}) {
        DataSpec data = write_volume(scratch, {3, 3, layers}, [](const Vec3&) { return 7; });
        data.spacing = {10, 10, 3.0 / static_cast<double>(layers - 1)};
        Layer fog = black_fog(0.2);
        fog.step = step;
        fog.unit_distance = 0.5;
        Scene scene = plain_scene(data, {fog});
        scene.size = {9, 9};
        scene.camera = from_above();
        scene.camera.from = {slant, 0, 1};
        const double through = std::pow(0.8, 3 * std::hypot(1, slant) / 0.5);
        EXPECT_NEAR(render(scene, device()).centre().r, 255 * through, 0.6)
            << layers << " layers, step " << step << ", slant " << slant;
      }
}

TEST_P(Volumes, EveryVoxelTypeGivesTheIntegralFromOutsideAndInside) {
  const Scratch scratch;
  const Function value = [wave = hills(3)](const Vec3& at) {
    return at.x > 11 && at.x < 30 ? 0 : std::round(wave(at));  // a gap for rays to skip
  };
  for (const Triple& eye : {Triple{70, -50, 45}, Triple{37, 3, 12}}) {
    Scene scene = plain_scene({}, {hazy_volume()});
    scene.size = {37, 29};
    scene.camera = {.position = eye, .look_at = Triple{20, 9, 8}, .up = Triple{0, 0, 1}};
    scene.layers->at(0).step = 0.25;
    static std::map<Triple, Image> expected;
    if (!expected.contains(eye)) expected[eye] = integrated(value, {41, 18, 16}, scene);
    ASSERT_GT(expected[eye].covered(), 0.2);
    for (const char* type : {"uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64",
                             "int64", "float32", "float64"}) {
      scene.data = write_volume(scratch, {42, 19, 17}, value, type);
      EXPECT_GT(psnr(render(scene, device()), expected[eye]), 48) << type;
    }
  }
}

TEST_P(Volumes, SmallChangesOfLargeDoublesShow) {
  const Scratch scratch;
  const Function value = hills(5);
  const Image plain =
      render(plain_scene(write_volume(scratch, {20, 20, 20}, value), {hazy_volume()}), device());
  const auto raised = [](double low) { return 1e6 + 1e-4 * low; };
  Layer layer = hazy_volume();
  for (ColorStop& stop : layer.color.stops) stop.value = raised(stop.value);
  for (OpacityStop& stop : layer.opacities) stop.value = raised(stop.value);
  const DataSpec data = write_volume(
      scratch, {20, 20, 20}, [&](const Vec3& at) { return raised(value(at)); }, "float64");
  EXPECT_TRUE(same_picture(render(plain_scene(data, {layer}), device()), plain));
}

TEST_P(Volumes, AnOutlierDoesNotBlurTheTransferFunction) {
  const Scratch scratch;
  for (const double outlier : {1e6, -1e20, 1e36})
    for (const bool two_dimensional : {false, true}) {
      const auto ramp = [&](const Vec3& at) {
        return at.y == 0 && at.x == 0 ? outlier : at.x / 20;
      };
      Layer layer{.color = {.stops = {{-1e20, {0, 0, 0}}, {1e36, {0, 0, 0}}}},
                  .opacities = {{0, 0}, {1, 0.5}},
                  .unit_distance = 2};
      if (two_dimensional) layer.gradient_opacities = {{0, 1}};
      if (outlier == 1e6) layer.color = {.solid = Rgb{0, 0, 0}};
      Scene scene = plain_scene(write_volume(scratch, {21, 21, 3}, ramp), {layer});
      scene.size = {20, 20};
      scene.camera = from_above();
      scene.camera.height = 20;
      const Image image = render(scene, device());
      for (int x = 0; x < 20; ++x)
        EXPECT_NEAR(image.at(x, 5).r, 255 * (1 - (x + 0.5) / 40), two_dimensional ? 10 : 1)
            << outlier << " at " << x;
    }
}

TEST_P(Volumes, ALogScaleGivesEachDecadeItsShareOfTheColours) {
  const Scratch scratch;
  const auto decades = [](const Vec3& at) { return std::pow(10, std::floor(at.x / 2) - 3); };
  Scene scene =
      plain_scene(write_volume(scratch, {12, 12, 3}, decades),
                  {{.color = {.stops = {{1e-3, {0, 0, 0}}, {100, {1, 1, 1}}}, .log = true},
                    .opacities = {{0, 1}}}});
  scene.size = {11, 11};
  scene.camera = from_above();
  scene.camera.height = 11;
  const Image image = render(scene, device());
  for (int decade = 0; decade < 6; ++decade) EXPECT_NEAR(image.at(2 * decade, 5).r, 51 * decade, 1);
}

TEST_P(Volumes, MaximumModeShowsTheHighestValueOfEachRay) {
  const Scratch scratch;
  const auto ridge = [](const Vec3& at) { return at.z == 21 || at.z == 22 ? 8 * at.x : at.x; };
  Scene scene = plain_scene(write_volume(scratch, {31, 31, 40}, ridge),
                            {{.color = {.stops = {{0, {0, 0, 0}}, {255, {1, 1, 1}}}},
                              .mode = VolumeMode::maximum,
                              .opacities = {{0, 1}}}});
  scene.size = {30, 30};
  scene.camera = from_above();
  scene.camera.height = 30;
  const Image image = render(scene, device());
  for (int x = 0; x < 30; ++x) EXPECT_NEAR(image.at(x, 12).g, 8 * (x + 0.5), 1) << x;
}

TEST_P(Volumes, TwoDimensionalFunctionsTellEqualValuesApartByGradient) {
  const Scratch scratch;
  // Values pass through 40 to 60 gently on the left and steeply on the right.
  const auto ramps = [](const Vec3& at) { return 50 + (at.z - 15) * (at.x < 10 ? 1 : 4); };
  Scene scene = plain_scene(write_volume(scratch, {21, 21, 31}, ramps),
                            {{.regions = {{{40, 60}, {0.8, 1.2}, {1, 0, 0}, 0.9},
                                          {{40, 60}, {3.5, 4.5}, {0, 0, 1}, 0.9}}}});
  scene.size = {20, 20};
  scene.camera = from_above();
  scene.camera.height = 20;
  const Image regions = render(scene, device());
  EXPECT_EQ(regions.at(3, 10), (Rgba8{255, 0, 0, 255}));
  EXPECT_EQ(regions.at(16, 10), (Rgba8{0, 0, 255, 255}));

  scene.layers = {black_fog(0.05)};
  scene.layers->at(0).gradient_opacities = {{1.5, 0}, {6.5, 1}};
  const Image weighted = render(scene, device());
  EXPECT_EQ(weighted.at(3, 10).r, 255);
  EXPECT_NEAR(weighted.at(16, 10).r, 255 * std::pow(1 - 0.025, 30), 1.5);
}

TEST_P(Volumes, ASolidBallIsLitLikeItsIsosurface) {
  const Scratch scratch;
  DataSpec ball = write_volume(scratch, {33, 33, 17}, [](const Vec3& at) {
    return 14 - length(Vec3{at.x - 16, at.y - 16, 2 * at.z - 16});
  });
  ball.spacing = {1, 1, 2};
  const Coloring orange{.solid = Rgb{0.9, 0.5, 0.2}};
  const Layer solid{.color = orange, .shade = true, .opacities = {{-0.01, 0}, {0, 1}}, .step = 0.1};
  const Layer surface{.type = LayerType::isosurface, .color = orange, .values = {0}};
  Scene scene = plain_scene(ball, {solid});
  scene.camera.position = {60, -50, 50};
  const Image volume = render(scene, device());
  EXPECT_GT(volume.covered(), 0.1);
  scene.layers = {surface};
  EXPECT_GT(psnr(volume, render(scene, device())), 35);
}

TEST_P(Volumes, RaysEndAtOpaqueSurfacesAndPassTranslucentOnesInOrder) {
  const Scratch scratch;
  const auto sheet = [](double z, const Rgb& color, double opacity) {
    return Layer{.type = LayerType::slice,
                 .color = {.solid = color},
                 .opacity = opacity,
                 .origin = Triple{0, 0, z}};
  };
  Scene scene = plain_scene(write_volume(scratch, {9, 9, 11}, [](const Vec3&) { return 1; }),
                            {black_fog(0.1), sheet(2.3, {0, 1, 0}, 1), sheet(6.6, {1, 0, 0}, 0.4)});
  for (const bool orthographic : {true, false}) {
    scene.camera = from_above();
    scene.camera.orthographic = orthographic;
    const Rgba8 pixel = render(scene, device()).centre();
    EXPECT_NEAR(pixel.r, 255 * std::pow(0.9, 3.4) * 0.4, 1);
    EXPECT_NEAR(pixel.g, 255 * std::pow(0.9, 7.7) * 0.6, 1);
  }
}

TEST_P(Volumes, OverlappingVolumesMultiplyTheirTransmittance) {
  const Scratch scratch;
  const auto one = [](const Vec3&) { return 1; };
  Layer second = black_fog(0.05);
  second.data = write_volume(scratch, {4, 4, 4}, one);
  second.transform = {2, 0, 0, 1, 0, 2, 0, 1, 0, 0, 2, 7};
  Scene scene = plain_scene(write_volume(scratch, {9, 9, 11}, one), {black_fog(0.1), second});
  scene.camera = from_above();
  EXPECT_NEAR(render(scene, device()).centre().r, 255 * std::pow(0.9, 10) * std::pow(0.95, 3), 1);
}

TEST_P(Volumes, UndefinedVoxelsAreClear) {
  const Scratch scratch;
  for (const double undefined : {std::nan(""), infinity}) {
    const auto half = [&](const Vec3& at) { return at.z > 10 ? undefined : 1; };
    Layer fog = black_fog(0.1);
    fog.step = 0.02;
    Scene scene = plain_scene(write_volume(scratch, {5, 5, 30}, half), {fog});
    scene.size = {5, 5};
    scene.camera = from_above();
    EXPECT_NEAR(render(scene, device()).centre().r, 255 * std::pow(0.9, 10), 1);
  }
}

TEST_P(Volumes, ATransparentBackgroundKeepsStraightColours) {
  const Scratch scratch;
  Layer fog = black_fog(0.1);
  fog.color.solid = {1, 0.4, 0};
  Scene scene = plain_scene(write_volume(scratch, {5, 5, 5}, [](const Vec3&) { return 1; }), {fog});
  scene.camera = from_above();
  scene.transparent = true;
  const Image image = render(scene, device());
  EXPECT_EQ(image.centre(), (Rgba8{255, 102, 0, 88}));
  EXPECT_EQ(image.at(0, 0).a, 0);
}

}  // namespace
}  // namespace weft::test
