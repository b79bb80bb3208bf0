// Films and live sessions on groups of ranks, each with its own copy of the data.

#include <algorithm>
#include <thread>

#include "live/sitting.h"
#include "weft/error.h"

namespace weft::test {
namespace {

struct Split {
  const char* decomposition;
  int ranks;
};
constexpr std::array splits{Split{"time", 2},  Split{"time", 6},   Split{"stereo", 3},
                            Split{"pixel", 2}, Split{"hybrid", 6}, Split{"sort-first", 3}};

void on_split(const Split& split, const std::function<void(Communicator&, const Options&)>& work) {
  run_on_threads(split.ranks, [&](Communicator& ranks) {
    SCOPED_TRACE(testing::Message() << split.decomposition << " on " << split.ranks);
    Options options = options_for(fastest_cpu());
    options.decomposition = split.decomposition;
    options.ranks_per_node = 2;
    options.patience = 0;
    work(ranks, options);
  });
}

Image copy_of(const Picture& picture) {
  return {picture.width, picture.height, {picture.pixels.begin(), picture.pixels.end()}};
}

/// What is delivered, and the error if any.
std::pair<std::vector<Image>, std::string> film_of(const Split& split, std::size_t count,
                                                   const std::function<Take(std::size_t)>& take) {
  std::vector<Image> film;
  std::string error;
  on_split(split, [&](Communicator& ranks, const Options& options) {
    Renderer renderer(ranks, options);
    const std::string mine = error_of([&] {
      renderer.render(count, take, [&](std::size_t number, const Picture& picture) {
        EXPECT_TRUE(ranks.is_root());
        EXPECT_EQ(number, film.size());
        film.push_back(copy_of(picture));
      });
    });
    EXPECT_EQ(ranks.broadcast_text(mine), mine);
    if (ranks.is_root()) error = mine;
  });
  return {film, error};
}

void expect_the_film_of_one_rank(std::size_t count, const std::function<Take(std::size_t)>& take,
                                 std::size_t delivered, std::string_view error) {
  const std::vector<Image> alone = film_of({"sort-last", 1}, count, take).first;
  ASSERT_EQ(alone.size(), delivered);
  EXPECT_FALSE(same_picture(alone[0], alone[delivered - 1]));
  std::vector<Split> all(splits.begin(), splits.end());
  all.push_back({"auto", 3});
  for (const Split& split : all) {
    const auto [film, found] = film_of(split, count, take);
    EXPECT_TRUE(mentions(found, error));
    ASSERT_EQ(film.size(), delivered) << split.decomposition;
    for (std::size_t frame = 0; frame < delivered; ++frame)
      EXPECT_TRUE(same_picture(film[frame], alone[frame]))
          << split.decomposition << " on " << split.ranks << ", frame " << frame;
  }
}

TEST(Groups, DeliverTheStepsOfAnOrbitInOrderWithTheirOwnTimes) {
  const Scratch scratch;
  Scene scene = plain_scene(write_grid_series(scratch),
                            {{.type = LayerType::isosurface, .color = {.field = "b"}}});
  scene.time.kind = TimeChoice::Kind::all;
  scene.annotations = true;
  const auto take = [&](std::size_t frame) {
    Take turned{scene, frame / 3};
    turned.scene.camera.azimuth = 20.0 * static_cast<double>(frame);
    return turned;
  };
  expect_the_film_of_one_rank(9, take, 9, "no error");
}

TEST(Groups, CarryParticlesThroughTheStepsThatOthersDraw) {
  const Scratch scratch;
  Scene scene = plain_scene(write_cell_series(scratch),
                            {{.type = LayerType::particles, .step = 0.25, .lifetime = 12}});
  scene.time.kind = TimeChoice::Kind::all;
  scene.size = {64, 48};
  expect_the_film_of_one_rank(
      3,
      [&](std::size_t step) {
        return Take{scene, step};
      },
      3, "no error");
}

TEST(Groups, DeliverTheTakesBeforeOneThatFails) {
  const Scene scene = plain_scene({"demo:8"}, {{.type = LayerType::slice}});
  for (const std::size_t bad : {2, 3}) {
    const auto take = [&](std::size_t frame) {
      return Take{scene, 0, [frame, bad](Viewing& viewing) {
                    viewing.size = {40 + static_cast<int>(frame), 30};
                    if (frame >= bad) viewing.window = {90, 90, 99, 99};
                  }};
    };
    expect_the_film_of_one_rank(8, take, bad, "nothing to draw");
  }
}

TEST(Groups, GoOnAfterRankZeroCouldNotTakeAPicture) {
  const Scene scene = plain_scene({"demo:8"}, {{.type = LayerType::slice}});
  const Image alone = render(scene);
  for (const Split& split : splits)
    on_split(split, [&](Communicator& ranks, const Options& options) {
      Renderer renderer(ranks, options);
      const auto take = [&](std::size_t) { return Take{scene}; };
      const auto refuse = [](std::size_t, const Picture&) { throw Error("the disk is full"); };
      EXPECT_TRUE(mentions(error_of([&] { renderer.render(13, take, refuse); }), "disk is full"));
      const Picture picture = renderer.render(scene);
      EXPECT_TRUE(!ranks.is_root() || same_picture(copy_of(picture), alone));
    });
}

/// What a viewer sees of a session with a bad edit, a drag and particles.
struct Seen {
  std::vector<Image> pictures;
  std::vector<std::vector<float>> nearness;
  std::optional<Hit> hit;
};

Seen sit_through(const Split& split, const DataSpec& data) {
  Seen seen;
  on_split(split, [&](Communicator& ranks, const Options& options) {
    LiveRenderer live(ranks, options, [] {});
    std::uint64_t revision = 0;
    const Extent size{70, 66};
    const auto settle = [&] {
      for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
        Status status = live.update();
        EXPECT_EQ(std::ranges::count(ranks.all_gather(status.version), status.version),
                  ranks.size());
        if (status.finished || status.failure) return status;
      }
    };
    live.show(plain_scene(data, {{.type = LayerType::isosurface, .field = "nothing"}}), ++revision);
    EXPECT_TRUE(mentions(settle().failure.value_or(""), "nothing"));
    for (const double y : {2, 5, 9}) {
      live.show(plain_scene(
                    data, {{.type = LayerType::particles, .step = 0.2},
                           {.type = LayerType::slice, .origin = {{9, y, 9}}, .normal = {0, 1, 0}}}),
                ++revision);
      std::ignore = live.update();
    }
    EXPECT_TRUE(settle().animated);
    for (int step = 0; step < 3; ++step) live.advance();

    std::vector<Viewing> viewings;
    for (const int number : {0, 1, 2, 3})
      viewings.push_back({.camera = live.framed({.azimuth = 25.0 * number}, size),
                          .size = size,
                          .samples = 1 + number % 2,
                          .with_nearness = true});
    viewings[2].group = live.groups() - 1;
    viewings[2].with_loads = true;
    const std::vector<Shot> shots = live.draw(viewings);
    for (int rank = 0; rank < ranks.size(); ++rank)
      EXPECT_EQ(shots[2].loads.at(rank).render_ms > 0, live.group_of(rank) == live.groups() - 1);
    const std::optional<Hit> hit = live.pick(viewings[0].camera, size, 35, 33);
    viewings[2].group = live.groups();
    if (ranks.is_root()) {
      for (const Shot& shot : shots) {
        seen.pictures.push_back(copy_of(shot.picture));
        seen.nearness.emplace_back(shot.nearness.begin(), shot.nearness.end());
      }
      seen.hit = hit;
    }
    EXPECT_TRUE(mentions(error_of([&] { std::ignore = live.draw(viewings); }), "no group"));
  });
  return seen;
}

TEST(Groups, ShowALiveSessionAsOneRankDoes) {
  const Scratch scratch;
  const DataSpec data = write_cell_series(scratch);
  const Seen alone = sit_through({"sort-last", 1}, data);
  ASSERT_TRUE(alone.hit);
  for (const Split& split : splits) {
    SCOPED_TRACE(split.decomposition);
    const Seen seen = sit_through(split, data);
    ASSERT_TRUE(seen.hit);
    EXPECT_LT(length(to_vec(seen.hit->position) - to_vec(alone.hit->position)), 1e-3);
    for (std::size_t number = 0; number < alone.pictures.size(); ++number) {
      EXPECT_TRUE(same_picture(seen.pictures.at(number), alone.pictures[number])) << number;
      EXPECT_TRUE(std::ranges::equal(seen.nearness[number], alone.nearness[number],
                                     [](float a, float b) { return std::abs(a - b) <= 1e-4 * b; }));
    }
  }
}

}  // namespace
}  // namespace weft::test
