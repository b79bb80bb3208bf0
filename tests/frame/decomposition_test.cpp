// The promise for every decomposition, and the policies behind them.

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "core/host_memory.h"
#include "frame/auto_decomposition.h"
#include "frame/dealer.h"
#include "frame/shots.h"

namespace weft::test {
namespace {

using Decompositions = OnEachDevice;
WEFT_ON_EACH_DEVICE(Decompositions);

std::map<std::string, Scene> scenes_of_all_kinds(const Scratch& scratch) {
  const DataSpec grid = write_volume(scratch, {21, 17, 13}, hills(1));
  const DataSpec shards = write_shards(scratch, 40, 20);
  const DataSpec cells = write_cube(scratch, hills(2), true);
  const auto sized = [](Scene scene, int width, int height, int samples) {
    scene.size = {width, height};
    scene.samples = samples;
    return scene;
  };
  const Layer glass{.type = LayerType::isosurface, .opacity = 0.4, .values = {60}};
  const Layer mesh{.data = shards, .edges = true};
  const Scene mixed = plain_scene(grid, {hazy_volume(), glass, mesh});
  Scene annotated = plain_scene(grid, {{.type = LayerType::slice}, mesh});
  annotated.annotations = annotated.transparent = true;
  Scene close_up = mixed;
  close_up.camera.zoom = 8;
  const Scene flow =
      plain_scene({"demo:12"}, {{.type = LayerType::streamlines, .seeds = {.count = 12}},
                                {.type = LayerType::particles, .lifetime = 6}});
  return {
      {"volume", sized(plain_scene(grid, {hazy_volume()}), 83, 101, 1)},
      {"translucency", sized(mixed, 67, 53, 1)},
      {"cells", sized(plain_scene(cells, {hazy_volume(), {.type = LayerType::slice}}), 47, 39, 1)},
      {"maximum and wires",
       sized(plain_scene(grid, {{.mode = VolumeMode::maximum},
                                {.data = shards, .representation = Representation::wireframe}}),
             53, 41, 6)},
      {"lines and particles", sized(flow, 75, 61, 1)},
      {"annotations", sized(annotated, 163, 121, 2)},
      {"two rows", sized(close_up, 150, 2, 1)},
      {"one pixel", sized(close_up, 1, 1, 3)}};
}

Image image_from(const Picture& picture) {
  return {picture.width, picture.height, {picture.pixels.begin(), picture.pixels.end()}};
}

TEST_P(Decompositions, KeepThePromiseAtAnyRankCount) {
  if (device() != fastest_cpu() && device() != Device::cuda) GTEST_SKIP() << "as the fastest CPU";
  const Scratch scratch;
  const std::map<std::string, Scene> scenes = scenes_of_all_kinds(scratch);
  std::map<std::string, Image> alone;
  for (const auto& [name, scene] : scenes) {
    const Image& image = alone[name] = render(scene, device());
    EXPECT_TRUE(image.covered() > 0.01 || image.centre() != (Rgba8{255, 255, 255, 255})) << name;
  }
  for (const std::string& decomposition : decomposition_names())
    for (const int count : {1, 2, 3, 6})
      run_on_threads(count, [&](Communicator& ranks) {
        Options options = options_for(device());
        options.decomposition = decomposition;
        options.ranks_per_node = 2;  // So some groups share rank 0's memory, and some send.
        Renderer renderer(ranks, options);
        for (const auto& [name, scene] : scenes) {
          const Picture picture = renderer.render(scene);
          EXPECT_EQ(picture.pixels.empty(), !ranks.is_root());
          if (!ranks.is_root()) continue;
          EXPECT_TRUE(same_picture(image_from(picture), alone[name]))
              << name << ", " << decomposition << ", " << count << " ranks";
        }
      });
}

TEST(ColorByRank, ShowsEveryRankOfEveryGroup) {
  const Scratch scratch;
  const Scene scene =
      plain_scene(write_volume(scratch, {9, 9, 9}, hills(1)),
                  {{.type = LayerType::slice, .color = {.by_rank = true}, .shade = false}});
  for (const char* decomposition : {"sort-first", "pixel"})
    run_on_threads(3, [&](Communicator& ranks) {
      Renderer renderer(ranks, {.device = "cpu", .threads = 1, .decomposition = decomposition});
      std::vector<Rgba8> colors;
      for (const Rgba8 pixel : renderer.render(scene).pixels)
        if (std::ranges::count(colors, pixel) == 0) colors.push_back(pixel);
      EXPECT_EQ(colors.size(), ranks.is_root() ? 4 : 0) << decomposition;
    });
}

TEST(Dealer, GivesOutEverySampleOfEveryWindowOnce) {
  std::mt19937 random(5);
  const auto from_1_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  for (int round = 0; round < 200; ++round) {
    const int groups = from_1_to(round < 100 ? 3 : 24);
    Dealer dealer(
        std::array{Decomposition::sort_first, Decomposition::time, Decomposition::pixel}[round % 3],
        groups, true);
    std::vector<Viewing> viewings(from_1_to(4));
    std::vector<Grain> grains;
    for (Viewing& viewing : viewings) {
      const Extent size = viewing.size = {from_1_to(120), from_1_to(round % 2 ? 5 : 90)};
      viewing.window = {from_1_to(size.width) - 1, from_1_to(size.height) - 1, 200, 70};
      grains.push_back({from_1_to(2) == 1 ? groups : 1, from_1_to(2) == 1});
    }
    for (int frame = 0; frame < 2; ++frame) {
      const auto dealt = dealer.deal(viewings, grains);
      for (std::size_t number = 0; number < viewings.size(); ++number) {
        const Extent size = viewings[number].size;
        const auto add = [&](std::vector<int>& counts, const Rect& window, int samples) {
          for (int y = window.top; y < window.bottom; ++y)
            for (int x = window.left; x < window.right; ++x)
              counts.at(y * size.width + x) += samples;
        };
        std::vector<int> given(size.pixels()), wanted(size.pixels());
        add(wanted, viewings[number].window->within(Rect::of(size)), grains[number].samples);
        std::vector<double> times;
        for (const Portion& portion : dealt[number]) {
          ASSERT_LT(portion.group, groups);
          for (const Rect& window : portion.windows)
            add(given, window,
                portion.has_some_samples() ? portion.end_sample - portion.first_sample
                                           : grains[number].samples);
          times.push_back(from_1_to(1000) - 1);
        }
        ASSERT_EQ(given, wanted) << round;
        dealer.learn(viewings[number], dealt[number], times);
      }
      dealer.end_turn();
    }
  }
}

TEST(Dealer, GivesEachEyeItsOwnGroups) {
  const std::vector<Viewing> eyes(2, {.size = {64, 64}});
  const auto groups_of = [&](Decomposition decomposition, int groups) {
    std::vector<std::vector<int>> all;
    for (const auto& portions : Dealer(decomposition, groups, true).deal(eyes, {})) {
      all.emplace_back();
      for (const Portion& portion : portions) all.back().push_back(portion.group);
    }
    return all;
  };
  using Lists = std::vector<std::vector<int>>;
  EXPECT_EQ(groups_of(Decomposition::stereo, 2), (Lists{{0}, {1}}));
  EXPECT_EQ(groups_of(Decomposition::time, 5), (Lists{{0, 1, 2}, {3, 4}}));
  EXPECT_EQ(groups_of(Decomposition::hybrid, 2), (Lists{{0, 1}, {0, 1}}));
}

TEST(Dealer, GivesFasterGroupsMoreFrames) {
  const auto frames_of = [](const std::vector<double>& paces) {
    Dealer dealer(Decomposition::time, static_cast<int>(paces.size()), true);
    std::vector<int> frames;
    for (int turn = 0; turn < 4; ++turn) {
      const std::vector<Viewing> viewings(dealer.pictures_at_once(), {.size = {8, 8}});
      frames.assign(paces.size(), 0);
      for (const std::vector<Portion>& portions : dealer.deal(viewings, {})) {
        ++frames.at(portions[0].group);
        dealer.learn(viewings[0], portions, std::array{paces[portions[0].group]});
      }
      dealer.end_turn();
    }
    return frames;
  };
  EXPECT_EQ(frames_of({100, 104, 97}), (std::vector{1, 1, 1}));
  EXPECT_EQ(frames_of({200, 100}), (std::vector{1, 2}));
  EXPECT_EQ(frames_of({100, 150}), (std::vector{3, 2}));
}

/// The slowest tile's cost over the mean in the tenth frame, with nearly all cost in a disc.
double tenth_imbalance(int groups, bool balances, double pixels_a_frame) {
  Dealer dealer(Decomposition::sort_first, groups, balances);
  const std::array viewing{Viewing{.size = {1920, 1080}}};
  std::vector<double> times;
  for (int frame = 0; frame < 10; ++frame) {
    const std::vector<Portion> portions = dealer.deal(viewing, {})[0];
    times.clear();
    for (const Portion& portion : portions) {
      const Rect tile = portion.windows[0];
      double& cost = times.emplace_back();
      for (int y = tile.top; y < tile.bottom; y += 4)
        for (int x = tile.left; x < tile.right; x += 16)
          cost += std::hypot(x - 400 - pixels_a_frame * frame, y - 290) < 250 ? 100 : 1;
    }
    dealer.learn(viewing[0], portions, times);
  }
  return std::ranges::max(times) * groups / std::reduce(times.begin(), times.end());
}

TEST(Dealer, EvensOutALopsidedSceneInTenFrames) {
  for (const int groups : {2, 3, 6, 16}) {
    EXPECT_GT(tenth_imbalance(groups, false, 0), 1.8) << groups;
    EXPECT_LT(tenth_imbalance(groups, true, 0), 1.1) << groups;
    EXPECT_LT(tenth_imbalance(groups, true, 40), 1.1) << groups << ", moving";
  }
}

TEST(AutoDecomposition, TakesOnlyCopiesThatFitAndPay) {
  const SortLastCosts small{.ranks = 8,
                            .start_ms = 100,
                            .frame_ms = 100,
                            .busy_ms = 50,
                            .all_bytes = 1e8,
                            .free_bytes = 4e9};
  const auto groups_with = [&](double SortLastCosts::*cost, double value) {
    SortLastCosts costs = small;
    costs.*cost = value;
    return groups_worth_having(costs, 200);
  };
  EXPECT_EQ(groups_worth_having(small, 200), 8);
  EXPECT_EQ(groups_worth_having(small, 10), 1);
  EXPECT_EQ(groups_with(&SortLastCosts::busy_ms, 95), 1);
  EXPECT_EQ(groups_with(&SortLastCosts::start_ms, 5000), 1);
  EXPECT_EQ(groups_with(&SortLastCosts::all_bytes, 3e9), 2);
  EXPECT_EQ(groups_with(&SortLastCosts::all_bytes, 2e10), 1);
  EXPECT_EQ(groups_with(&SortLastCosts::free_bytes, 0), 1);
}

TEST(AutoDecomposition, KeepsWithinTheMemoryOfABatchJob) {
  const Scratch scratch;
  const auto write = [&](const std::string& name, const char* text) {
    std::filesystem::create_directories(std::filesystem::path(scratch.path(name)).parent_path());
    scratch.write(name, text);
  };
  EXPECT_EQ(memory::available(1, scratch.path()), 0);
  write("proc/meminfo", "MemTotal:  900 kB\nMemAvailable:     800 kB\n");
  EXPECT_EQ(memory::available(4, scratch.path()), 200 * 1024);
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "50000\n");
  write("sys/fs/cgroup/job/memory.current", "10000\n");
  EXPECT_EQ(memory::available(4, scratch.path()), 10000);
  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "9000\n");
  write("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "1000\n");
  EXPECT_EQ(memory::available(4, scratch.path()), 2000);
}

}  // namespace
}  // namespace weft::test
