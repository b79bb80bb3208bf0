// Translucent surfaces and volumes of cells, through deep images.

#include <fmt/format.h>

#include <map>

#include "frame/pictures.h"

namespace weft::test {
namespace {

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
