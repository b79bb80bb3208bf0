#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "frame/moving_cuts.h"
#include "frame/shots.h"

namespace weft::test {
namespace {

using SortMiddle = OnEachDevice;
WEFT_ON_EACH_DEVICE(SortMiddle);

Options in_bands(Device device) {
  Options options = options_for(device);
  options.decomposition = "sort-middle";
  return options;
}

/// The pictures of one renderer, whose bands move between them.
std::vector<Image> pictures_of(const std::vector<Scene>& scenes, const Options& options,
                               int ranks) {
  std::vector<Image> images;
  run_on_threads(ranks, [&](Communicator& communicator) {
    Renderer renderer(communicator, options);
    for (const Scene& scene : scenes)
      if (const Picture picture = renderer.render(scene); communicator.is_root())
        images.push_back(
            {picture.width, picture.height, {picture.pixels.begin(), picture.pixels.end()}});
  });
  return images;
}

DataSpec write_textured_box(const Scratch& scratch) {
  std::vector<Rgba8> texels(64);
  for (std::uint8_t i = 0; i < 64; ++i)
    texels[i] = {static_cast<std::uint8_t>(4 * i), static_cast<std::uint8_t>(i % 8 * 36), 90, 255};
  write_picture({8, 8, texels}, scratch.path("skin.png"));
  scratch.write("box.mtl", "newmtl skin\nKd 1 1 1\nmap_Kd skin.png\nnewmtl red\nKd 1 0 0\n");
  return {scratch.write("box.obj",
                        "mtllib box.mtl\nv 0 0 0\nv 9 0 0\nv 9 9 0\nv 0 9 0\nv 0 0 9\nv 9 0 9\n"
                        "v 9 9 9\nv 0 9 9\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl skin\n"
                        "f 1/1 2/2 6/3 5/4\nf 2/1 3/2 7/3 6/4\nf 4/1 1/2 5/3 8/4\nusemtl red\n"
                        "f 5 6 7 8\nl 1 7\n")};
}

std::vector<Scene> scenes_for_bands(const Scratch& scratch) {
  const DataSpec grid = write_volume(scratch, {21, 17, 19}, hills(1));
  const DataSpec shards = write_shards(scratch, 60, 20), ties = write_tied_faces(scratch);
  const Layer iso{.type = LayerType::isosurface, .values = {40, 65}};
  const Layer glass{.data = shards, .opacity = 0.4, .edges = true};
  const Layer wires{.data = shards, .representation = Representation::wireframe, .line_width = 9};
  const Layer dots{.data = shards, .representation = Representation::points, .point_size = 25};
  const Layer smoke{.type = LayerType::particles, .point_size = 7, .steps = 20};
  Layer faint_smoke = smoke;
  faint_smoke.opacity = 0.5;
  std::vector<Scene> scenes{
      plain_scene(grid, {iso, {.data = shards, .edges = true}}),
      plain_scene(grid, {iso, glass}),
      plain_scene(grid, {hazy_volume(), iso, glass}),
      plain_scene(grid, {{.mode = VolumeMode::maximum}, wires}),
      plain_scene(shards, {wires, dots}),
      plain_scene(ties, {Layer{}}),
      plain_scene(ties, {{.representation = Representation::wireframe}}),
      plain_scene(write_textured_box(scratch), {Layer{}}),
      plain_scene({"demo:16"}, {{.type = LayerType::streamlines}, smoke}),
      plain_scene({"demo:16"}, {{.type = LayerType::slice}, faint_smoke}),
  };
  for (const std::size_t number : {0, 1, 2}) {
    Scene& inside = scenes.emplace_back(Scene(scenes[number]));
    inside.camera = {.position = Triple{10, 8, 9}, .look_at = Triple{0, 20, 3}, .fov = 90};
    inside.camera.orthographic = number == 1;
    scenes[number].samples = 3;
  }
  scenes.push_back(scenes[1]);
  scenes.back().size = {37, 21};
  return scenes;
}

TEST_P(SortMiddle, GivesThePictureOfOneProcess) {
  if (device() != fastest_cpu() && device() != Device::cuda) GTEST_SKIP() << "the same host code";
  const Scratch scratch;
  const std::vector<Scene> scenes = scenes_for_bands(scratch);
  const std::vector<Image> alone = pictures_of(scenes, options_for(device()), 1);
  for (const int ranks : {1, 2, 3, 6}) {
    Options options = in_bands(device());
    options.ranks_per_node = ranks / 2;  // Some bands then travel as messages.
    const std::vector<Image> shared = pictures_of(scenes, options, ranks);
    for (std::size_t number = 0; number < scenes.size(); ++number) {
      EXPECT_GT(alone[number].covered(), 0.02) << number;
      EXPECT_TRUE(same_picture(shared[number], alone[number])) << number << " on " << ranks;
    }
  }
}

struct Sounded {
  std::vector<Rgba8> pixels;
  std::vector<float> nearness;
};

Sounded window_of(const Scene& scene, const Options& options, int ranks, const Rect& window,
                  std::size_t count = 1) {
  Sounded sounded;
  with_live(scene, options, ranks, [&](LiveRenderer& live, Viewing viewing, bool is_root) {
    viewing.window = window;
    viewing.with_nearness = true;
    // One of several is put together elsewhere than a single one.
    const Shot shot = live.draw(std::vector<Viewing>(count, viewing)).back();
    for (int y = window.top; is_root && y < window.bottom; ++y)
      for (int x = window.left; x < window.right; ++x) {
        sounded.pixels.push_back(shot.picture.pixels[y * shot.picture.width + x]);
        sounded.nearness.push_back(shot.nearness[y * shot.picture.width + x]);
      }
  });
  return sounded;
}

TEST_P(SortMiddle, GivesWindowsAndTheirNearness) {
  if (device() != fastest_cpu() && device() != Device::cuda) GTEST_SKIP() << "the same host code";
  const Scratch scratch;
  const std::vector<Scene> scenes = scenes_for_bands(scratch);
  const Rect window{21, 13, 131, 97};
  for (const std::size_t number : {0, 1, 2}) {
    const Sounded alone = window_of(scenes[number], options_for(device()), 1, window);
    const Sounded shared = window_of(scenes[number], in_bands(device()), 3, window, 1 + number % 2);
    EXPECT_TRUE(same_picture({window.width(), window.height(), shared.pixels},
                             {window.width(), window.height(), alone.pixels}));
    EXPECT_GT(std::ranges::max(alone.nearness), 0);
    EXPECT_TRUE(std::ranges::equal(shared.nearness, alone.nearness, [](float a, float b) {
      return std::abs(a - b) <= 0.01 * b;
    })) << number;
  }
}

TEST(Bands, MoveAwayFromARankWithWorkOfItsOwn) {
  const Scratch scratch;
  const Scene scene = plain_scene(write_shards(scratch, 400, 20), {Layer{}});
  for (const bool balance : {true, false})
    run_on_threads(2, [&](Communicator& ranks) {
      Options options = in_bands(fastest_cpu());
      options.balance = balance;
      Renderer renderer(ranks, options);
      std::vector<std::int64_t> triangles;
      for (int frame = 0; frame < 4; ++frame) {
        if (ranks.rank() == 1) renderer.add_load(4e6), renderer.add_load(5e6);
        std::ignore = renderer.render(scene);
        const std::vector<RankLoad> loads = renderer.loads();
        EXPECT_EQ(loads.at(0).caller_ms, 0);
        EXPECT_EQ(loads.at(1).caller_ms, 9e6);
        EXPECT_NEAR(imbalance(loads), 2, 0.01);
        triangles.push_back(loads[1].triangles);
      }
      EXPECT_GT(triangles[0], 200);
      balance ? [&] { EXPECT_LT(triangles[3], triangles[0] / 2); }()
              : [&] { EXPECT_EQ(triangles[3], triangles[0]); }();
      EXPECT_TRUE(mentions(error_of([&] { renderer.add_load(NAN); }), "0 or more"));
    });
}

TEST(MovingCuts, EvenOutRowsOfUnknownCostInTenFrames) {
  std::mt19937 random(5);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int round = 0; round < 60; ++round) {
    constexpr int rows = 2160;
    const int parts = std::array{2, 3, 6}[round % 3];
    const double middle = between(0, rows), width = between(300, 900);
    std::vector<double> costs(rows);
    for (int row = 0; row < rows; ++row)
      costs[row] = 0.05 + std::exp(-std::pow((row - middle) / width, 2));
    MovingCuts cuts;
    std::vector<double> times(parts);
    for (int frame = 0; frame < 10; ++frame) {
      const std::vector<int> borders = cuts.cut(0, rows, parts, rows, 8);
      std::vector<double> noisy(parts);
      for (int part = 0; part < parts; ++part) {
        times[part] = std::reduce(costs.begin() + borders[part], costs.begin() + borders[part + 1]);
        noisy[part] = times[part] * between(0.97, 1.03);
      }
      cuts.learn(borders, rows, noisy);
    }
    EXPECT_LT(std::ranges::max(times) * parts, 1.1 * std::reduce(times.begin(), times.end()))
        << round;
  }
}

TEST(MovingCuts, TileAnyWindow) {
  std::mt19937 random(6);
  MovingCuts cuts;
  for (int round = 0; round < 500; ++round) {
    const auto below = [&](int end) { return static_cast<int>(random() % end); };
    const int length = 1 + below(300), begin = below(length),
              end = begin + 1 + below(length - begin);
    const int parts = 1 + below(9);
    const std::vector<int> borders = cuts.cut(begin, end, parts, length, 16);
    ASSERT_EQ(std::ssize(borders), parts + 1);
    EXPECT_EQ(borders.front(), begin);
    EXPECT_EQ(borders.back(), end);
    std::vector<double> times;
    for (int part = 0; part < parts; ++part) {
      EXPECT_TRUE(borders[part] == end || borders[part] < borders[part + 1]);
      EXPECT_TRUE(borders[part + 1] == end || borders[part + 1] % 16 == 0);
      times.push_back(below(3) * 50);
    }
    cuts.learn(borders, length, times);
  }
}

}  // namespace
}  // namespace weft::test
