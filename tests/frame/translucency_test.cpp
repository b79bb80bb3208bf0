// Translucent surfaces and volumes of cells, through deep images.

#include <fmt/format.h>

#include <map>

#include "frame/pictures.h"

namespace weft::test {
namespace {

using DeepPictures = OnEachDevice;
WEFT_ON_EACH_DEVICE(DeepPictures);

/// A cube from 0 to 8, in 8x7x6 cells of uneven sizes.
DataSpec write_cells(const Scratch& scratch, double scale = 1, double shift = 0) {
  std::string points, values;
  const Function value = hills(1);
  constexpr int count = 9 * 8 * 7;
  for (int i = 0; i < count; ++i) {
    const Index3 index{i % 9, i / 9 % 8, i / 72};
    const auto along = [&](int axis) {
      return 8 * std::pow(static_cast<double>(index[axis]) / (8 - axis), 1.5);
    };
    const Vec3 at{along(0), along(1), along(2)};
    points += fmt::format("{} {} {}\n", at.x * scale + shift, at.y * scale - shift, at.z * scale);
    values += fmt::format("{}\n", value(at * 3));
  }
  return {scratch.write(
      fmt::format("cells{}+{}.vtk", scale, shift),
      fmt::format("# vtk DataFile Version 3.0\ncells\nASCII\nDATASET STRUCTURED_GRID\n"
                  "DIMENSIONS 9 8 7\nPOINTS {0} double\n{1}POINT_DATA {0}\n"
                  "FIELD arrays 1\nf 1 {0} float\n{2}",
                  count, points, values))};
}

/// Squares across z, from 0 to `side` along x and y.
DataSpec write_panes(const Scratch& scratch, const std::vector<double>& places, double side) {
  std::string text;
  for (const double z : places)
    text +=
        fmt::format("v 0 0 {0}\nv {1} 0 {0}\nv {1} {1} {0}\nv 0 {1} {0}\nf -4 -3 -2 -1\n", z, side);
  return {scratch.write(fmt::format("panes{}.obj", places[0]), text)};
}

Layer glass(const DataSpec& panes, const Rgb& color, double opacity) {
  return {.data = panes, .color = {.solid = color}, .shade = false, .opacity = opacity};
}

/// Over black, along -z, and filled by the square from 1 to 7.
Scene seen_from_above(const DataSpec& data, const std::vector<Layer>& layers, Extent size) {
  Scene scene = plain_scene(data, layers);
  scene.size = {size.width, size.height};
  scene.background = {0, 0, 0};
  scene.camera = {.position = Triple{4, 4, 30}, .look_at = Triple{4, 4, 0}, .up = Triple{0, 1, 0}};
  scene.camera.orthographic = true;
  scene.camera.height = 6.0 * size.height / std::max(size.width, size.height);
  return scene;
}

testing::AssertionResult is_all(const Image& image, const Vec3& color) {
  for (const Rgba8& pixel : image.pixels)
    if (length(Vec3{1.0 * pixel.r, 1.0 * pixel.g, 1.0 * pixel.b} - color * 255) > 1.5)
      return testing::AssertionFailure()
             << fmt::format("{} {} {} is not {:.1f} {:.1f} {:.1f}", pixel.r, pixel.g, pixel.b,
                            255 * color.x, 255 * color.y, 255 * color.z);
  return testing::AssertionSuccess();
}

Layer fog(const Rgb& color, double opacity) {
  return {.type = LayerType::volume,
          .color = {.solid = color},
          .opacities = {{1, opacity}},
          .unit_distance = 1};
}

TEST_P(DeepPictures, PanesInAFogOfCellsHaveTheirAnalyticColour) {
  const Scratch scratch;
  const std::vector layers{fog({0, 1, 0}, 0.2),
                           glass(write_panes(scratch, {5.3, 9}, 8), {1, 0, 0}, 0.4),
                           glass(write_panes(scratch, {1.7}, 8), {0, 0, 1}, 1)};
  Vec3 expected{0, 0, 1};
  for (const double thickness : {5.3 - 1.7, 8 - 5.3}) {
    const double through = std::pow(0.8, thickness);
    expected = (expected * through + Vec3{0, 1 - through, 0}) * 0.6 + Vec3{0.4, 0, 0};
  }
  const Scene scene = seen_from_above(write_cells(scratch), layers, {40, 30});
  for (const int ranks : {1, 5})
    EXPECT_TRUE(is_all(render(scene, device(), ranks), expected)) << ranks;
}

TEST_P(DeepPictures, FogsOfCellsAndOfARegularGridMixWhereTheyOverlap) {
  const Scratch scratch;
  Layer regular = fog({0, 0, 1}, 0.1);
  regular.data = write_volume(scratch, {9, 9, 9}, hills(2));
  const Scene scene = seen_from_above(
      write_cells(scratch), {fog({1, 0, 0}, 0.1), regular, fog({0, 1, 0}, 0.1)}, {40, 30});
  const Vec3 expected = Vec3{1, 1, 1} * ((1 - std::pow(0.9, 3 * 8)) / 3);
  for (const int ranks : {1, 3})
    EXPECT_TRUE(is_all(render(scene, device(), ranks), expected)) << ranks;
}

TEST_P(DeepPictures, KeepThePromiseForAnyMixWithCells) {
  const Scratch scratch;
  const DataSpec cells = write_cells(scratch);
  const Layer shards{.data = write_shards(scratch, 30, 9), .opacity = 0.5};
  const Layer solid{.data = write_shards(scratch, 4, 8)};
  Layer regular = hazy_volume();
  regular.data = write_volume(scratch, {12, 6, 10}, hills(3));
  Scene inside = plain_scene(cells, {hazy_volume(), shards, solid});
  inside.camera = {.position = Triple{1, 2, 7}, .look_at = Triple{6, 4, 1}, .fov = 80};
  int number = 0;
  for (const Scene& scene :
       {inside, plain_scene(cells, {{.type = LayerType::volume}}),
        plain_scene(cells, {hazy_volume(), regular, shards}),
        plain_scene(cells, {{.type = LayerType::volume, .mode = VolumeMode::maximum}, solid})}) {
    const Image alone = render(scene);
    EXPECT_GT(alone.covered(), 0.05) << number;
    for (const int ranks : {2, 7})
      EXPECT_TRUE(same_picture(render(scene, device(), ranks), alone,
                               device() == Device::cuda ? 1e-3 : 1e-4))
          << number << ", " << ranks;
    ++number;
  }
}

TEST(DeepFrames, AGradientBoundBeyondAllOfACellVolumesMeansAndAbove) {
  const Scratch scratch;
  const DataSpec cells = write_cells(scratch);
  const auto up_to = [&](double top) {
    return render(plain_scene(
        cells, {{.type = LayerType::volume, .regions = {{{0, 100}, {9, top}, {1, 0, 0}, 0.3}}}}));
  };
  EXPECT_GT(up_to(1e6).covered(), 0.05);
  EXPECT_TRUE(same_picture(up_to(1e6), up_to(1e30)));
}

TEST(DeepFrames, ShiftedAndScaledCellsGiveTheSamePicture) {
  const Scratch scratch;
  const auto picture = [&](double scale, double shift) {
    return render(plain_scene(write_cells(scratch, scale, shift), {{.type = LayerType::volume}}));
  };
  const Image plain = picture(1, 0);
  for (const auto& [scale, shift] : {std::pair{1.0, 1e7}, {1e-9, 0.0}, {1e20, -3e21}})
    EXPECT_TRUE(same_picture(picture(scale, shift), plain)) << scale;
}

TEST(DeepFrames, MoreFragmentsThanFitAtOnceAreAllBlended) {
  const Scratch scratch;
  std::vector<double> odd, even;
  Vec3 expected{};
  constexpr double opacity = 8. / 255;
  for (int z = 0; z < 70; ++z) {
    (z % 2 == 0 ? even : odd).push_back(z / 10.0);
    expected = expected * (1 - opacity) + (z % 2 == 0 ? Vec3{1, 0, 0} : Vec3{0, 0, 1}) * opacity;
  }
  const std::vector layers{glass(write_panes(scratch, even, 8), {1, 0, 0}, opacity),
                           glass(write_panes(scratch, odd, 8), {0, 0, 1}, opacity)};
  // The first needs lower bands, and the second more room for the lowest.
  for (const Extent size : {Extent{200, 190}, Extent{2100, 17}})
    for (const int ranks : {1, 2})
      EXPECT_TRUE(is_all(
          render(seen_from_above(*layers[0].data, layers, size), fastest_cpu(), ranks), expected))
          << size.width << " wide, " << ranks << " ranks";
}

TEST(DeepFrames, KeepThePromiseOnTheMotorBike) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  const Layer bike{.type = LayerType::surface, .patches = {"motorBike*"}};
  Layer glass_bike = bike;
  glass_bike.opacity = 0.4;
  const Layer wake{.type = LayerType::volume, .field = "U"};
  const Layer pressure{
      .type = LayerType::volume, .field = "p", .opacities = {{-300, 0.6}, {-20, 0.01}}};
  const Layer shell{.type = LayerType::isosurface, .field = "p", .opacity = 0.4, .values = {-30}};
  const Camera inside{.position = Triple{-2, -3, 2}, .look_at = Triple{1, 0, 0.5}};
  const std::map<std::string, std::pair<std::vector<Layer>, Camera>> scenes{
      {"defaults", {{wake}, {}}},
      {"surfaces", {{{.type = LayerType::surface, .opacity = 0.3}, shell}, {}}},
      {"all at once", {{pressure, shell, glass_bike}, inside}},
      {"maximum",
       {{{.type = LayerType::volume, .field = "p", .mode = VolumeMode::maximum}, bike}, inside}}};
  for (const auto& [name, parts] : scenes) {
    Scene scene = plain_scene({reference_data("openfoam/motorBike")}, parts.first);
    scene.size = {320, 200};
    scene.camera = parts.second;
    const Image alone = render(scene);
    EXPECT_GT(alone.covered(), 0.03) << name;
    for (const int ranks : {3, 5})
      EXPECT_TRUE(same_picture(render(scene, fastest_cpu(), ranks), alone))
          << name << ", " << ranks;
  }
}

}  // namespace
}  // namespace weft::test
