// Migration, driven by modelled costs that the balancer's own estimates know nothing of.

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "frame/camera.h"
#include "frame/migrator.h"
#include "frame/shots.h"
#include "frame/studio.h"
#include "frame/viewings.h"

namespace weft::test {
namespace {

using Migration = OnEachDevice;
WEFT_ON_EACH_DEVICE(Migration);

/// Nothing off the screen, and four times as much at one side of the data as at the other.
double modelled_cost(const Vec3& point, const View& view) {
  const Vec3 at = view.project(view.from_world().point(point));
  const bool is_seen = at.x > 0 && at.x < view.size.width && at.y > 0 && at.y < view.size.height;
  return is_seen ? 1 + std::max(point.x + point.z, 0.0) / 25 : 0;
}

Effort modelled_effort(Stage& stage, const View& view) {
  Effort effort;
  for (const BuiltLayer& layer : stage.layers()) {
    if (layer.surface) {
      const Mesh& mesh = layer.surface->mesh_on_host();
      for (const std::uint32_t vertex : mesh.triangles.span())
        effort.surfaces +=
            modelled_cost(mesh.to_world.point(vector_cast<double>(mesh.positions[vertex])), view);
      continue;
    }
    const Brick& brick = layer.brick->volume().brick();
    const Field& values = layer.brick->values_on_host();
    for (Index3 at = brick.cells.low; at.z < brick.cells.high.z; ++at.z)
      for (at.y = brick.cells.low.y; at.y < brick.cells.high.y; ++at.y)
        for (at.x = brick.cells.low.x; at.x < brick.cells.high.x; ++at.x)
          if (values.as<float>()[brick.stored_points().offset(at)] > 45)
            effort.bricks += modelled_cost(
                layer.brick->volume().to_scene().point(vector_cast<double>(at)), view);
  }
  return effort;
}

struct Course {
  std::vector<double> imbalances;  ///< Of each frame.
  int moves = 0;
  Image home, last;  ///< On rank 0.
};

struct Trial {
  Scene scene;
  int ranks = 3;
  int frames = 10;
  Options options;
  Device device = fastest_cpu();
  bool is_interactive = false;
  // These may change a frame's layers, its view, and then what it cost a rank.
  std::function<void(int frame, Scene&)> edit = [](int, Scene&) {};
  std::function<void(int frame, Camera&)> steer = [](int, Camera&) {};
  std::function<void(int frame, int rank, Effort&)> disturb = [](int, int, Effort&) {};
};

Image painted(const Session& session, Stage& stage, const View& view) {
  Session fixed = session;
  fixed.options.balance = false;
  Painter painter(fixed);
  painter.paint(stage, view, {0, 0, 0, 255}, 1, 0, 1, 0);
  if (!session.ranks.is_root()) return {};
  const std::span<Rgba8> pixels = painter.canvas().picture();
  return {view.size.width, view.size.height, {pixels.begin(), pixels.end()}};
}

Course course_of(const Trial& trial) {
  Course result;
  run_on_threads(trial.ranks, [&](Communicator& ranks) {
    Session session{ranks, trial.options, trial.device};
    session.options.device = name_of(trial.device);
    session.load_book->is_interactive = trial.is_interactive;
    Studio studio(session);
    Scene scene = trial.scene;
    Migrator migrator(session);
    Course course;
    for (int frame = 0; frame < trial.frames; ++frame) {
      trial.edit(frame, scene);
      Stage& home = studio.set_up(scene, 0);
      Viewing viewing{studio.framed_camera(scene), {trial.scene.size[0], trial.scene.size[1]}};
      trial.steer(frame, viewing.camera);
      const Glance glance{view_of(viewing, home.subject().bounds)};
      double moving_ms = 0;
      const std::unique_ptr<Stage> moved = migrator.arrange(home, glance, false, moving_ms);
      course.moves += moving_ms > 0 ? 1 : 0;
      Stage& stage = moved ? *moved : home;
      Effort effort = modelled_effort(stage, glance.view);
      trial.disturb(frame, ranks.rank(), effort);
      migrator.observe(glance, effort);
      course.imbalances.push_back(
          imbalance(ranks.all_gather(RankLoad{effort.surfaces + effort.bricks + effort.caller})));
      if (frame + 1 < trial.frames) continue;
      course.home = painted(session, home, glance.view);
      course.last = painted(session, stage, glance.view);
    }
    if (ranks.is_root()) result = course;
  });
  return result;
}

/// Hills that fade out towards all but one corner of the grid.
DataSpec write_corner(const Scratch& scratch) {
  return write_volume(scratch, {72, 64, 80}, [hill = hills(3)](const Vec3& at) {
    return std::min(40 + hill(at) / 2, 25 * (36 - length(at - Vec3{6, 6, 6})));
  });
}

const Layer corner_surface{.type = LayerType::isosurface, .values = {64}};

void expect_evened(const Trial& trial, const std::string& name) {
  const Course course = course_of(trial);
  const std::string what =
      fmt::format("{} on {} ranks: {::.2f}", name, trial.ranks, course.imbalances);
  EXPECT_GT(course.imbalances.front(), 1.4) << what;
  EXPECT_LT(course.imbalances.back(), 1.1) << what;
  EXPECT_GT(course.home.covered(), 0.02) << what;
  EXPECT_TRUE(same_picture(course.last, course.home)) << what;
}

TEST(Migrating, EvensOutLopsidedScenesInTenFrames) {
  const Scratch scratch;
  const DataSpec corner = write_corner(scratch);
  const DataSpec full = write_volume(scratch, {64, 64, 64}, hills(5));
  const Camera zoomed{.position = Triple{14, -30, 12}, .look_at = Triple{14, 10, 12}, .fov = 25};
  for (const int ranks : {2, 3, 6}) {
    expect_evened({plain_scene(corner, {hazy_volume()}), ranks}, "matter in one brick");
    Trial close{plain_scene(full, {hazy_volume()}), ranks};
    close.scene.camera = zoomed;
    expect_evened(close, "a zoomed volume");
    close.scene.layers = {{corner_surface}};
    for (const std::string way : {"least-loaded", "regions"}) {
      close.options.clusters = way;
      expect_evened(close, "a zoomed surface, " + way);
      expect_evened({plain_scene(corner, {corner_surface}), ranks, 10, {.clusters = way}},
                    "a surface in one brick, " + way);
    }
  }
}

TEST_P(Migration, KeepsThePicture) {
  if (device() != fastest_cpu() && device() != Device::cuda) GTEST_SKIP() << "the same host code";
  const Scratch scratch;
  const DataSpec grid = write_volume(scratch, {33, 25, 17}, hills(1));
  Layer other = hazy_volume();
  other.data = write_volume(scratch, {12, 14, 9}, hills(2));
  other.transform = {1.2, -0.9, 0, 28, 0.9, 1.2, 0, -4, 0, 0, 1.5, 8};
  Layer lit = hazy_volume();
  lit.shade = true;
  const std::vector<std::vector<Layer>> scenes{
      {lit, {.type = LayerType::isosurface, .opacity = 0.5, .values = {40, 65}}},
      {hazy_volume(), other},
      {{.mode = VolumeMode::maximum}, {.data = write_shards(scratch, 60, 30), .edges = true}},
      {{.data = write_tied_faces(scratch)}},
      {{.data = write_tied_faces(scratch), .representation = Representation::wireframe}}};
  for (std::size_t number = 0; number < scenes.size(); ++number)
    for (const int ranks : {2, 5}) {
      Trial trial{plain_scene(grid, scenes[number]), ranks, 3, {.clusters = "regions"}, device()};
      trial.disturb = [](int, int rank, Effort& effort) {
        if (rank == 0) effort = {4 * effort.surfaces, 4 * effort.bricks};
      };
      const Course course = course_of(trial);
      EXPECT_EQ(course.moves, 1) << number << ", " << ranks;
      EXPECT_TRUE(same_picture(course.last, course.home)) << number << ", " << ranks;
    }
}

Trial small_trial(const Scratch& scratch, int frames) {
  const auto slab = [](const Vec3& at) { return 6 * (24 - at.z); };
  return {plain_scene(write_volume(scratch, {20, 20, 48}, slab), {hazy_volume()}), 2, frames};
}

TEST(Migrating, MakesRoomForTheCallersWork) {
  const Scratch scratch;
  Trial trial{plain_scene(write_volume(scratch, {40, 40, 40}, hills(5)), {corner_surface})};
  trial.disturb = [](int, int rank, Effort& effort) { effort.caller = rank == 1 ? 45000 : 0; };
  expect_evened(trial, "a busy caller");
}

TEST(Migrating, DoesNotThrashOnNoiseOrOnLoadsThatItCannotEven) {
  const Scratch scratch;
  Trial trial = small_trial(scratch, 200);
  trial.disturb = [](int frame, int rank, Effort& effort) {
    std::mt19937 random(2 * frame + rank);
    effort.bricks *= std::uniform_real_distribution(0.93, 1.07)(random);
  };
  const Course noisy = course_of(trial);
  EXPECT_LE(noisy.moves, 6);
  EXPECT_LT(std::reduce(noisy.imbalances.begin() + 10, noisy.imbalances.end()) / 190, 1.1);

  trial.disturb = [](int frame, int rank, Effort& effort) {
    if (frame / 5 % 2 == rank) effort.bricks *= 3;
  };
  EXPECT_LE(course_of(trial).moves, 10);
}

TEST(Migrating, WaitsForAnInteractiveCameraToRest) {
  const Scratch scratch;
  Trial trial = small_trial(scratch, 20);
  trial.is_interactive = true;
  trial.steer = [](int frame, Camera& camera) {
    camera = orbited(camera, 3 * std::min(frame, 10));
  };
  const Course course = course_of(trial);
  EXPECT_GT(*std::min_element(course.imbalances.begin(), course.imbalances.begin() + 11), 1.9);
  EXPECT_LT(course.imbalances.back(), 1.1);
}

TEST(Migrating, MovesEachStepOfASeriesIfThatPaysAtOnce) {
  const Scratch scratch;
  Trial trial = small_trial(scratch, 6);
  trial.edit = [](int frame, Scene& scene) { scene.layers->at(0).opacity = 1 - 0.1 * frame; };
  const Course course = course_of(trial);
  EXPECT_EQ(course.moves, 4);
  EXPECT_LT(course.imbalances.back(), 1.3);
  EXPECT_TRUE(same_picture(course.last, course.home));
}

TEST(Migrating, AtRestComesToAnEndAndLeavesPicturesAndPicksAsTheyWere) {
  const Scratch scratch;
  const Scene scene = plain_scene(write_corner(scratch), {hazy_volume(), corner_surface});
  with_live(
      scene, options_for(fastest_cpu()), 3, [](LiveRenderer& live, const Viewing& viewing, bool) {
        const auto image_of = [](const Picture& picture) {
          return Image{
              picture.width, picture.height, {picture.pixels.begin(), picture.pixels.end()}};
        };
        const auto picked = [&] {
          const auto hit = live.pick(viewing, viewing.size.width / 2, viewing.size.height / 2);
          return hit ? hit->position : Triple{};
        };
        EXPECT_FALSE(live.rebalance());
        const Shot shot = live.draw(viewing);
        const Image before = image_of(shot.picture);
        const Triple position = picked();
        int steps = 0;
        while (steps < 100 && live.rebalance()) ++steps;
        EXPECT_LT(steps, 20);
        EXPECT_EQ(image_of(shot.picture).pixels, before.pixels);
        EXPECT_TRUE(same_picture(image_of(live.draw(viewing).picture), before));
        EXPECT_NE(position, Triple{});
        EXPECT_EQ(picked(), position);
      });
}

TEST(Migrating, LeavesWhatCostsLessThanAMove) {
  const Scratch scratch;
  Trial trial = small_trial(scratch, 10);
  trial.disturb = [](int, int, Effort& effort) { effort.bricks *= 1e-5; };
  EXPECT_EQ(course_of(trial).moves, 0);
}

}  // namespace
}  // namespace weft::test
