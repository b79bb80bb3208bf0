#include "particles/smoke.h"

namespace weft::test {
namespace {

constexpr Rgb pure_red{1, 0, 0};

Layer blue_plane(double z, double opacity) {
  return {.type = LayerType::slice,
          .color = {.solid = {{0, 0, 1}}},
          .opacity = opacity,
          .origin = {{0, 0, z}}};
}

/// Consecutive frames of one renderer; rank 0's last.
Image last_frame(const Placement& placement, const Scene& scene, int frames,
                 const std::function<Picture(Renderer&, Scene&, int)>& draw) {
  Image image;
  run_on_threads(placement.ranks, [&](Communicator& ranks) {
    Renderer renderer(ranks, options_for(fastest_cpu()));
    Scene mine = placement.of(scene);
    for (int frame = 0; frame < frames; ++frame)
      if (const Picture picture = draw(renderer, mine, frame); ranks.is_root())
        image = image_of(picture);
  });
  return image;
}

using ParticlePictures = OnEachDevice;
WEFT_ON_EACH_DEVICE(ParticlePictures);

TEST_P(ParticlePictures, ShowDiscsThatSurfacesHideOrTint) {
  const Scratch scratch;
  const DataSpec data = write_flow(scratch, {Cells::grid, [](const Vec3&) { return Vec3{}; }});
  Layer dot = smoke_from({0, 0, 0}, 1);
  dot.color.solid = pure_red;
  dot.point_size = 40;
  const auto middle = [&](const std::vector<Layer>& layers) {
    const Rgba8 pixel = render(from_above(data, layers), device(), 2).centre();
    return Vec3{1. * pixel.r, 1. * pixel.g, 1. * pixel.b};
  };
  EXPECT_NEAR(render(from_above(data, {dot}), device()).covered(), M_PI * 0.04, 0.002);
  dot.point_size = 4;
  EXPECT_EQ(middle({dot, blue_plane(-0.5, 1)}), (Vec3{255, 0, 0}));
  EXPECT_EQ(middle({dot, blue_plane(0, 1)}), (Vec3{255, 0, 0}));
  EXPECT_EQ(middle({dot, blue_plane(0.5, 1)}), (Vec3{0, 0, 255}));
  EXPECT_LT(length(middle({dot, blue_plane(0.5, 0.25)}) - Vec3{191, 0, 64}), 2);
  dot.opacity = 0.25;
  EXPECT_LT(length(middle({dot, blue_plane(-0.5, 1)}) - Vec3{64, 0, 191}), 2);
  EXPECT_EQ(middle({dot, blue_plane(0.5, 1)}), (Vec3{0, 0, 255}));

  // Only the haze in front of it counts.
  dot.opacity = 1;
  const Layer haze{.type = LayerType::volume,
                   .color = {.solid = {{0, 0, 1}}},
                   .field = "s",
                   .opacities = {{-9, 0.5}, {9, 0.5}},
                   .unit_distance = 1};
  EXPECT_NEAR(middle({dot, haze}).x, 128, 16);
}

TEST_P(ParticlePictures, AreColouredBySpeedOrByAnyField) {
  const Scratch scratch;
  const DataSpec data = write_flow(scratch, {Cells::mixed, [](const Vec3&) {
                                               return Vec3{0, 0, -0.25};
                                             }});
  Layer dot = smoke_from({0.5, 0.1, 0}, 1);
  dot.color.stops = {{-1, {0, 0, 0}}, {1, pure_red}};
  const auto value = [&] {
    return render(from_above(data, {dot}), device()).at(75, 45).r / 127.5 - 1;
  };
  EXPECT_NEAR(value(), 0.25, 0.01);
  dot.color.component = 2;
  EXPECT_NEAR(value(), -0.25, 0.01);
  dot.color.component.reset();
  dot.color.field = "s";
  EXPECT_NEAR(value(), 0.7, 0.01);
}

TEST_P(ParticlePictures, AreTheSameOnAnyDeviceAndInAnyPlacement) {
  const Scratch scratch;
  Layer faint = smoke(10), by_field = smoke(15);
  faint.opacity = 0.5;
  by_field.color.field = "s";
  const Layer haze{.type = LayerType::volume, .field = "s", .opacity = 0.2};
  const Layer on_sheet{.type = LayerType::particles, .lifetime = 10};
  const std::array scenes{
      plain_scene(write_flow(scratch, {Cells::grid, chaos}, "a.vtk"),
                  {smoke(), faint, haze, blue_plane(0, 0.3)}),
      plain_scene(write_flow(scratch, {Cells::mixed, chaos}, "b.vtk"),
                  {by_field, blue_plane(-0.1, 1)}),
      from_above(write_flow(scratch, {Cells::image, rotation}, "c.vtk"), {on_sheet})};
  for (const Scene& scene : scenes) {
    const Image alone = render(scene);
    EXPECT_GT(alone.covered(), 0.02);
    EXPECT_TRUE(same_picture(render(scene, device()), alone));
    if (device() != fastest_cpu() && device() != Device::cuda) continue;
    for (const Placement& placement : placements)
      EXPECT_TRUE(same_picture(render(placement.of(scene), device(), placement.ranks), alone,
                               1e-3 * (device() == Device::cuda) + 1e-4))
          << placement << " in " << scene.data.path;
  }
}

TEST(ParticleFilms, EndInTheStillOfTheirLastStep) {
  const Scratch scratch;
  Scene scene = plain_scene(write_flow(scratch, {Cells::grid, chaos}), {smoke(8)});
  const auto draw = [](Renderer& renderer, Scene& mine, int frame) {
    mine.layers->front().steps = 8 + frame;
    return renderer.render(mine);
  };
  const Image first = render(scene);
  scene.layers->front().steps = 19;
  const Image last = render(scene);
  EXPECT_FALSE(same_picture(first, last));
  EXPECT_TRUE(same_picture(last_frame({}, scene, 12, draw), last));
  for (const Placement& placement : placements)
    EXPECT_TRUE(same_picture(last_frame(placement, scene, 12, draw), last)) << placement;
}

TEST(ParticleFilms, InterpolateTheFieldInTime) {
  const Scratch scratch;
  std::vector<FlowFile> steps;
  for (const double speed : {0.0, 0.4, 0.8})
    steps.push_back({Cells::mixed, [=](const Vec3&) { return Vec3{speed, 0, 0}; }});
  Layer layer = smoke_from({-0.5, 0, 0}, 100);
  layer.color.solid = pure_red;
  layer.point_size = 2;
  Scene scene = from_above(write_flows(scratch, steps), {layer});
  scene.time.kind = TimeChoice::Kind::all;
  for (const Placement& placement : {Placement{}, placements[0], placements[3]}) {
    const Image image = last_frame(
        placement, scene, 3,
        [](Renderer& renderer, Scene& mine, int step) { return renderer.render(mine, step); });
    int front = 99;
    while (front > 0 && image.at(front, 50).g != 0) --front;
    // The oldest have gone 0.8, where either end of each interval alone would give 0.4 or 1.2.
    EXPECT_NEAR(front, 65, 1) << placement;
  }
}

}  // namespace
}  // namespace weft::test
