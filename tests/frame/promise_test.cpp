// The picture does not depend on how the work was split.

#include <map>
#include <random>

#include "frame/pictures.h"

namespace weft::test {
namespace {

using Promise = OnEachDevice;
WEFT_ON_EACH_DEVICE(Promise);

Layer with(Layer layer, const std::function<void(Layer&)>& change) {
  change(layer);
  return layer;
}

Scene seen_by(Scene scene, const Camera& camera) {
  scene.camera = camera;
  return scene;
}

std::map<std::string, Scene> scenes_to_split(const Scratch& scratch) {
  const DataSpec grid = write_volume(scratch, {33, 25, 17}, hills(1));
  const DataSpec shards = write_shards(scratch, 60, 30);
  const Layer haze = hazy_volume();
  const Layer lit = with(haze, [](Layer& layer) { layer.shade = true; });
  const Layer iso{.type = LayerType::isosurface, .values = {40, 65}};
  const Layer mesh{.data = shards, .edges = true};
  const auto translucent = [](Layer& layer) { layer.opacity = 0.4; };
  const auto slice = [](const Triple& origin, const Triple& normal) {
    return Layer{.type = LayerType::slice, .origin = origin, .normal = normal};
  };
  const Layer other_volume = with(haze, [&](Layer& layer) {
    layer.data = write_volume(scratch, {12, 14, 9}, hills(2), "uint8");
    layer.transform = {1.2, -0.9, 0, 28, 0.9, 1.2, 0, -4, 0, 0, 1.5, 8};
  });
  const Camera inside{.position = Triple{16, 12, 8}, .look_at = Triple{0, 20, 3}, .fov = 90};
  // The middle row and column of pixels lie in the first two cuts.
  const Camera along_cuts{.position = Triple{16, 12, 70}, .look_at = Triple{16, 12, 0}};
  Camera parallel_to_cuts = along_cuts;
  parallel_to_cuts.orthographic = true;
  parallel_to_cuts.height = 31.25;

  Scene by_default{.data = grid, .size = {161, 125}};
  Scene smoothed = plain_scene(grid, {with(iso, translucent), mesh});
  smoothed.samples = 3;
  smoothed.transparent = true;
  Scene faint = plain_scene(grid, {with(haze, [](Layer& layer) { layer.opacity = 0.02; })});
  faint.transparent = true;
  return {
      {"faint on transparent", faint},
      {"defaults", by_default},
      {"anti-aliased", smoothed},
      {"camera inside", seen_by(plain_scene(grid, {lit, mesh}), inside)},
      {"rays in cuts", seen_by(plain_scene(grid, {haze}), along_cuts)},
      {"parallel rays in cuts", seen_by(plain_scene(grid, {lit}), parallel_to_cuts)},
      {"maximum", plain_scene(grid, {{.mode = VolumeMode::maximum}, mesh})},
      {"gradient regions", plain_scene(grid, {{.regions = {{{55, 80}, {3, 9}, {1, 0, 0}, 0.3}}}})},
      {"two volumes", plain_scene(grid, {haze, other_volume})},
      {"surfaces in a volume", plain_scene(grid, {haze, iso, with(mesh, translucent)})},
      {"slices in cuts",
       plain_scene(grid, {with(slice({16, 0, 0}, {1, 0, 0}), translucent),
                          slice({0, 12, 0}, {0, -1, 0}), slice({9, 9, 9}, {1, 2, 3})})},
      {"boundary",
       plain_scene(grid, {{.type = LayerType::surface, .opacity = 0.5, .edges = true}})},
      {"coincident meshes",
       plain_scene(shards, {{.color = {.field = "red"}}, {.color = {.field = "blue"}}})},
      {"wires and points", plain_scene(shards, {{.representation = Representation::wireframe},
                                                {.representation = Representation::points}})},
      {"fewer cells than ranks",
       plain_scene(write_volume(scratch, {2, 3, 2}, hills(4)),
                   {Layer{}, {.data = write_shards(scratch, 2, 2)}, slice({0, 1, 0}, {0, 1, 0})})},
      {"flat image", plain_scene(write_volume(scratch, {40, 30, 1}, hills(6)), {Layer{}, iso})},
  };
}

TEST_P(Promise, HoldsAtAnyRankCountOnAnyDevice) {
  static const Scratch scratch;
  static const std::map<std::string, Scene> scenes = scenes_to_split(scratch);
  const bool main_path = device() == fastest_cpu() || device() == Device::cuda;
  for (const auto& [name, scene] : scenes) {
    const Image alone = render(scene, device());
    EXPECT_GT(alone.covered(), 0.03) << name;
    EXPECT_TRUE(same_picture(alone, render(scene), device() == Device::cuda ? 1e-3 : 1e-4)) << name;
    for (const int ranks : main_path ? std::vector{2, 3, 7, 16} : std::vector{3})
      EXPECT_TRUE(same_picture(render(scene, device(), ranks), alone)) << name << ", " << ranks;
  }
}

TEST(SplitWork, EveryCompositorGivesTheSamePicture) {
  const Scratch scratch;
  const Scene scene = scenes_to_split(scratch).at("surfaces in a volume");
  const Image alone = render(scene);
  for (const std::string& compositor : compositor_names())
    EXPECT_TRUE(same_picture(render(scene, fastest_cpu(), 7, compositor), alone)) << compositor;
}

TEST(SplitWork, RandomGridsCamerasAndRankCountsGiveTheSamePicture) {
  const Scratch scratch;
  std::mt19937 random(11);
  const auto whole = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  const auto triple = [&](double low, double high) {
    std::uniform_real_distribution number(low, high);
    return Triple{number(random), number(random), number(random)};
  };
  for (unsigned round = 0; round < 25; ++round) {
    DataSpec grid = write_volume(scratch, {whole(2, 40), whole(2, 40), whole(2, 40)}, hills(round));
    grid.spacing = triple(0.3, 2);
    Scene scene = plain_scene(grid, {{.opacity = 0.3},
                                     {.type = LayerType::isosurface, .values = {62}},
                                     {.type = LayerType::slice, .normal = triple(-1, 1)}});
    scene.camera = {.position = triple(-30, 60), .fov = 50, .orthographic = round % 3 == 0};
    EXPECT_TRUE(same_picture(render(scene, fastest_cpu(), whole(2, 13)), render(scene))) << round;
  }
}

TEST(SplitWork, AnEmptySceneIsItsBackground) {
  Scene scene = plain_scene({"demo:8"}, {});
  scene.background = {0.2, 0.4, 0.6};
  for (const int ranks : {1, 3}) {
    const Image image = render(scene, fastest_cpu(), ranks);
    EXPECT_EQ(image.centre(), (Rgba8{51, 102, 153, 255}));
    EXPECT_EQ(image.covered(), 0);
  }
}

TEST(SplitWork, ShiftedAndScaledDataGivesTheSamePicture) {
  const Scratch scratch;
  Scene scene = plain_scene(write_volume(scratch, {21, 17, 13}, hills(8)),
                            {{.opacity = 0.2},
                             {.type = LayerType::isosurface, .values = {62}},
                             {.type = LayerType::slice, .normal = {1, 1, 3}}});
  const Image plain = render(scene);
  for (const auto& [scale, shift] : {std::pair{1.0, 1e7}, {1e-9, 0.0}, {1e20, -3e21}}) {
    scene.data.spacing = {scale, scale, scale};
    scene.data.origin = {shift, -shift, shift};
    EXPECT_TRUE(same_picture(render(scene, fastest_cpu(), 3), plain)) << scale;
  }
}

}  // namespace
}  // namespace weft::test
