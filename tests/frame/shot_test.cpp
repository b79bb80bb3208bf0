#include <algorithm>
#include <random>

#include "shots.h"

namespace weft::test {
namespace {

using Shots = OnEachDevice;
WEFT_ON_EACH_DEVICE(Shots);

Layer pane(const DataSpec& ramp, double opacity = 1) {
  return {.type = LayerType::surface, .data = ramp, .opacity = opacity};
}

/// Even fog that lets a share `1 - opacity` through a unit.
Layer fog(const DataSpec& cube, double opacity) {
  return {.type = LayerType::volume,
          .data = cube,
          .opacities = {{0, opacity}},
          .unit_distance = 1,
          .step = 0.05};
}

/// Along -z, at the middle of the cube from 0 to 8.
Scene from_above(const std::vector<Layer>& layers, bool orthographic = true) {
  Scene scene = plain_scene({}, layers);
  scene.size = {65, 49};
  scene.camera = {.position = Triple{4, 4, 30},
                  .look_at = Triple{4, 4, 0},
                  .up = Triple{0, 1, 0},
                  .orthographic = orthographic};
  if (orthographic) scene.camera.height = 12;
  return scene;
}

TEST_P(Shots, AreTheSameInAnyWindowAndWithNearness) {
  const Scratch scratch;
  for (const Scene& scene : varied_scenes(scratch))
    for (const int ranks : {1, 3}) {
      const Image whole = render(scene, device(), ranks);
      with_live(scene, device(), ranks, [&](LiveRenderer& live, Viewing viewing, bool is_root) {
        viewing.with_nearness = viewing.with_loads = true;
        const Shot first = live.draw(viewing);
        const std::vector<float> nearness(first.nearness.begin(), first.nearness.end());
        EXPECT_EQ(first.loads.size(), ranks);
        EXPECT_TRUE(!is_root || std::ranges::equal(first.picture.pixels, whole.pixels));
        std::mt19937 random(1);
        for (int round = 0; round < 6; ++round) {
          // What another size leaves in the arrays must not show.
          std::ignore = live.draw({viewing.camera, {40 + 50 * (round % 3), 9}, 1});
          const int left = random() % 90, top = random() % 70;
          const Rect window = Rect::of(viewing.size)
                                  .within({left, top, left + 1 + static_cast<int>(random() % 60),
                                           top + 1 + static_cast<int>(random() % 30)});
          viewing.window = window;
          viewing.with_nearness = round % 2 == 0;
          const Shot part = live.draw(viewing);
          EXPECT_EQ(part.nearness.empty(), !is_root || !viewing.with_nearness);
          int wrong_colors = 0, wrong_nearness = 0;
          for (int y = window.top; is_root && y < window.bottom; ++y)
            for (int at = y * 101 + window.left; at < y * 101 + window.right; ++at) {
              wrong_colors += part.picture.pixels[at] != whole.pixels[at];
              wrong_nearness += viewing.with_nearness &&
                                std::abs(part.nearness[at] - nearness[at]) > 2e-3 * nearness[at];
            }
          EXPECT_EQ(wrong_colors, 0) << ranks << " ranks, round " << round;
          EXPECT_EQ(wrong_nearness, 0) << ranks << " ranks, round " << round;
        }
      });
    }
}

TEST_P(Shots, HaveNearnessWhereSomethingShows) {
  const Scratch scratch;
  for (Scene scene : varied_scenes(scratch)) {
    scene.transparent = true;
    scene.samples = 1;
    with_live(scene, device(), 3, [&](LiveRenderer& live, Viewing viewing, bool) {
      viewing.with_nearness = true;
      const Shot shot = live.draw(viewing);
      for (std::size_t at = 0; at < shot.nearness.size(); ++at) {
        EXPECT_EQ(shot.nearness[at] > 0, shot.picture.pixels[at].a > 0) << at;
        EXPECT_LE(shot.nearness[at], 1);
      }
    });
  }
}

TEST_P(Shots, PutSurfacesWhereTheyAre) {
  const Scratch scratch;
  const DataSpec ramp = write_ramp(scratch, 2, 0.5), floor = write_ramp(scratch, -1);
  for (const bool orthographic : {false, true})
    for (const int ranks : {1, 3})
      for (const double opacity : {1.0, 0.6, 0.3}) {
        const Scene scene = from_above({pane(floor), pane(ramp, opacity)}, orthographic);
        const std::size_t shown = opacity > 0.5;
        const auto above = [&](const Vec3& at) { return at.z - (shown ? 2 + 0.5 * at.x : -1); };
        with_live(scene, device(), ranks, [&](LiveRenderer& live, Viewing viewing, bool is_root) {
          viewing.with_nearness = viewing.with_loads = true;
          viewing.samples = 4;
          const Shot shot = live.draw(viewing);
          std::int64_t triangles = 0;
          for (const RankLoad& load : shot.loads) triangles += load.triangles;
          EXPECT_EQ(triangles, 4);
          EXPECT_TRUE(!is_root || shot.nearness[0] == 0);
          EXPECT_FALSE(live.pick(viewing.camera, viewing.size, 0, 0));
          EXPECT_FALSE(live.pick(viewing.camera, viewing.size, 65, -1));
          for (const auto& [x, y] : {std::pair{32, 24}, {27, 19}, {39, 30}}) {
            const std::optional<Hit> hit = live.pick(viewing.camera, viewing.size, x, y);
            EXPECT_EQ(hit.value().layer, shown);
            EXPECT_NEAR(above(to_vec(hit->position)), 0, 2e-6);
            // A sixth of a pixel.
            if (is_root) {
              EXPECT_LT(length(unprojected(shot, x, y) - to_vec(hit->position)), 0.05);
            }
          }
        });
      }
}

TEST_P(Shots, PutFogWhereItsLightComesFrom) {
  const Scratch scratch;
  const double density = -std::log(1 - 0.3), through = std::exp(-8 * density);
  const double mean = 1 / density - 8 * through / (1 - through);
  const double median = -std::log((1 + through) / 2) / density;
  for (const bool listed : {false, true})
    for (const int ranks : {1, 3}) {
      const DataSpec cube = write_cube(
          scratch, [](const Vec3& at) { return at.x; }, listed);
      const Scene scene = from_above({pane(write_ramp(scratch, -1)), fog(cube, 0.3)});
      with_live(scene, device(), ranks, [&](LiveRenderer& live, Viewing viewing, bool is_root) {
        viewing.with_nearness = true;
        const Shot shot = live.draw(viewing);
        if (is_root) {
          EXPECT_NEAR(unprojected(shot, 31, 27).z, 8 - mean, 0.01);
        }
        const Hit hit = live.pick(viewing.camera, viewing.size, 32, 24).value();
        EXPECT_EQ(hit.layer, 1);
        EXPECT_LT(length(to_vec(hit.position) - Vec3{4, 4, 8 - median}), 0.02);
      });
    }
}

TEST_P(Shots, PutPeaksWhereTheyAre) {
  const Scratch scratch;
  for (const bool listed : {false, true})
    for (const int ranks : {1, 3}) {
      Layer peaks = fog(write_cube(
                            scratch, [](const Vec3& at) { return -std::abs(at.z - 3); }, listed),
                        1);
      peaks.mode = VolumeMode::maximum;
      with_live(from_above({peaks}), device(), ranks,
                [&](LiveRenderer& live, Viewing viewing, bool is_root) {
                  viewing.with_nearness = true;
                  const Shot shot = live.draw(viewing);
                  if (is_root) {
                    EXPECT_NEAR(unprojected(shot, 31, 27).z, 3, 0.05);
                  }
                  EXPECT_NEAR(live.pick(viewing.camera, viewing.size, 31, 27).value().position[2],
                              3, 0.05);
                });
    }
}

TEST_P(Shots, PickTheVolumeThatShowsMost) {
  const Scratch scratch;
  const Function any = [](const Vec3& at) { return at.x; };
  const DataSpec grid = write_cube(scratch, any, false), cells = write_cube(scratch, any, true);
  for (std::size_t dense = 0; dense < 3; ++dense) {
    std::vector layers{fog(grid, 0.05), fog(cells, 0.05), fog(grid, 0.05)};
    layers[dense].opacities = {{0, 0.2}};
    with_live(from_above(layers), device(), 3,
              [&](LiveRenderer& live, const Viewing& viewing, bool) {
                EXPECT_EQ(live.pick(viewing.camera, viewing.size, 30, 20).value().layer, dense);
              });
  }
}

TEST_P(Shots, ScaleLinesAndPickOnThem) {
  const Scratch scratch;
  Layer line = pane({scratch.write("line.obj", "v 0 4 0\nv 8 4 4\nl 1 2\n")});
  line.line_width = 3.5;
  const Image thin = render(from_above({line}), device());
  line.line_width = 7;
  with_live(
      from_above({line}), device(), 3, [&](LiveRenderer& live, Viewing viewing, bool is_root) {
        viewing.pixel_scale = 0.5;
        EXPECT_TRUE(std::ranges::equal(live.draw(viewing).picture.pixels, thin.pixels) || !is_root);
        const double x = 4 + 8 * 12.0 / 49;
        const Hit hit = live.pick(viewing.camera, viewing.size, 40, 26).value();
        EXPECT_LT(length(to_vec(hit.position) - Vec3{x, 4, x / 2}), 2e-6);
      });
}

TEST(Stickers, MakeTheAnnotatedPictureOfAShot) {
  const Scratch scratch;
  Scene scene = plain_scene(write_volume(scratch, {20, 20, 20}, hills(1)),
                            {hazy_volume(), {.type = LayerType::slice}});
  scene.size = {400, 300};
  scene.background = {0.1, 0.2, 0.3};
  scene.camera.zoom = 3;
  scene.annotations = true;
  const Image expected = render(scene);
  with_live(scene, fastest_cpu(), 1, [&](LiveRenderer& live, const Viewing& viewing, bool) {
    const std::span shot = live.draw(viewing).picture.pixels;
    std::vector<Rgba8> pixels(shot.begin(), shot.end());
    const std::vector<Sticker> stickers = live.stickers(viewing.camera, viewing.size);
    EXPECT_EQ(stickers.size(), 3);
    EXPECT_EQ(std::ranges::count(stickers, true, &Sticker::turns_with_camera), 1);
    for (const auto& [place, paints, turns] : stickers) {
      Rect used;
      for (int i = 0; i < std::ssize(paints); ++i) {
        const int x = place.left + i % place.width(), y = place.top + i / place.width();
        if (paints[i].a > 0) used = used.joined({x, y, x + 1, y + 1});
        Rgba8& pixel = pixels.at(y * 400 + x);
        for (const auto channel : {&Rgba8::r, &Rgba8::g, &Rgba8::b})
          pixel.*channel =
              std::lround(std::lerp(pixel.*channel, paints[i].*channel, paints[i].a / 255.0));
      }
      EXPECT_EQ(used, place);
    }
    int worst = 0;
    for (std::size_t at = 0; at < pixels.size(); ++at)
      for (const auto channel : {&Rgba8::r, &Rgba8::g, &Rgba8::b})
        worst = std::max(worst, std::abs(pixels[at].*channel - expected.pixels[at].*channel));
    EXPECT_LE(worst, 1);
  });
}

}  // namespace
}  // namespace weft::test
