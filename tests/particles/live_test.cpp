#include <thread>

#include "particles/smoke.h"
#include "weft/live.h"

namespace weft::test {
namespace {

class Wand {
 public:
  Wand(Communicator& ranks, Scene first)
      : scene(std::move(first)), live_(ranks, options_for(fastest_cpu()), nullptr) {
    std::ignore = show();
  }

  Layer& layer() { return scene.layers->back(); }

  Status show() {
    live_.show(scene, ++revision_);
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1)))
      if (const Status& status = live_.update(); status.finished || status.failure) return status;
  }
  /// With a frame after each step, as a server does.
  Status advance(int steps) {
    for (; steps > 1; --steps) {
      live_.advance();
      std::ignore = picture();
    }
    return live_.advance();
  }
  /// Empty but on rank 0.
  Image picture() {
    const Extent size{scene.size[0], scene.size[1]};
    return image_of(live_.draw({live_.framed(scene.camera, size), size}).picture);
  }

  Scene scene;

 private:
  LiveRenderer live_;
  std::uint64_t revision_ = 0;
};

TEST(LiveParticles, PausedAreThePictureOfTheirScene) {
  const Scratch scratch;
  Scene scene = plain_scene(write_flow(scratch, {Cells::mixed, chaos}), {smoke(6)});
  Scene paused = scene;
  paused.layers->back().steps = 11;
  const Image expected = render(paused);
  for (const Placement& placement : {Placement{}, placements[0], placements[2], placements[3]})
    run_on_threads(placement.ranks, [&](Communicator& ranks) {
      Wand wand(ranks, placement.of(scene));
      const Status start = wand.show(), moved = wand.advance(11);
      EXPECT_TRUE(moved.animated);
      EXPECT_EQ(moved.reports[0].steps, 11);
      EXPECT_EQ(moved.version, start.version + 11);
      const Image moving = wand.picture();
      wand.layer().steps = 11;
      EXPECT_FALSE(wand.show().animated);
      EXPECT_EQ(wand.advance(3).reports[0].steps, 11);
      const Image resting = wand.picture();
      wand.layer().steps.reset();
      std::ignore = wand.show();
      EXPECT_EQ(wand.advance(1).reports[0].steps, 12);
      if (!ranks.is_root()) return;
      EXPECT_TRUE(same_picture(moving, expected)) << placement;
      EXPECT_TRUE(same_picture(resting, expected)) << placement;
    });
}

TEST(LiveParticles, StayInFlightThroughEditsAndTime) {
  const Scratch scratch;
  const DataSpec data = write_flows(scratch, {{Cells::grid,
                                               [](const Vec3&) {
                                                 return Vec3{0, -1, 0};
                                               }},
                                              {Cells::grid, along_x}});
  Layer layer = smoke_from({-0.8, 0.5, 0}, 100);
  layer.point_size = 8;
  layer.field_placement = FieldPlacement::partitioned;
  Scene scene = from_above(data, {layer});
  run_on_threads(2, [&](Communicator& ranks) {
    Wand wand(ranks, scene);
    const auto expect_smoke = [&](bool there, double x, double y) {
      const Image image = wand.picture();
      if (!ranks.is_root()) return;
      const Rgba8 pixel = image.at(static_cast<int>(50 + 50 * x), static_cast<int>(50 - 50 * y));
      EXPECT_EQ(pixel != image.at(0, 0), there) << x << ", " << y;
    };
    wand.advance(10);
    wand.layer().emitters[0].points = {{-0.8, -0.5, 0}};
    wand.layer().color.field = "s";
    std::ignore = wand.show();
    wand.advance(10);
    expect_smoke(true, 0, 0.5);
    expect_smoke(false, -0.7, 0.5);
    expect_smoke(true, -0.7, -0.5);

    wand.scene.layers->insert(wand.scene.layers->begin(),
                              {.type = LayerType::slice, .visible = false});
    std::ignore = wand.show();
    wand.scene.time.kind = TimeChoice::Kind::first;
    std::ignore = wand.show();
    wand.advance(10);
    expect_smoke(false, 0, 0.5);
    expect_smoke(true, 0, 0);
  });
}

TEST(LiveParticles, TakeAnotherPlacementWhileTheyShow) {
  const Scratch scratch;
  Layer layer = smoke(6);
  layer.steps = 6;
  const Scene scene =
      plain_scene(write_flow(scratch, {Cells::mixed, chaos}), {{.type = LayerType::slice}, layer});
  const Image expected = render(scene);
  run_on_threads(3, [&](Communicator& ranks) {
    Wand wand(ranks, scene);
    for (const int advecting : {2, 1, 0}) {
      wand.layer().advecting_ranks = advecting;
      EXPECT_FALSE(wand.show().failure);
      const Image image = wand.picture();
      EXPECT_TRUE(!ranks.is_root() || same_picture(image, expected)) << advecting;
    }
  });
}

}  // namespace
}  // namespace weft::test
