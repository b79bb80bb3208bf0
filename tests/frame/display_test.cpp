#include "weft/display.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <tuple>

#include "shots.h"

namespace weft::test {
namespace {

Display example_display(const std::string& name, Extent resolution) {
  Display display = load_display(std::string(WEFT_EXAMPLES) + "/displays/" + name);
  for (Screen& screen : display.screens) screen.size = resolution;
  return display;
}

/// The camera is framed here.
Image drawn(LiveRenderer& live, Viewing viewing) {
  viewing.camera = live.framed(viewing.camera, viewing.whole());
  const Picture picture = live.draw(viewing).picture;
  return {picture.width, picture.height, {picture.pixels.begin(), picture.pixels.end()}};
}

Image cut(const Image& whole, int left, int top, Extent size) {
  Image part{size.width, size.height};
  for (int y = top; y < top + size.height; ++y)
    for (int x = left; x < left + size.width; ++x) part.pixels.push_back(whole.at(x, y));
  return part;
}

/// Columns by rows of screens in the plane z = 0. Lengths are in pixels of 1 cm.
Display tiled_wall(Extent grid, Extent each, int gap, const Triple& head) {
  Display display{.head = {head}};
  const double width = grid.width * (each.width + gap) - gap;
  const double height = grid.height * (each.height + gap) - gap;
  for (int row = 0; row < grid.height; ++row)
    for (int column = 0; column < grid.width; ++column) {
      const double left = (column * (each.width + gap) - width / 2) / 100;
      const double top = (height / 2 - row * (each.height + gap)) / 100;
      const double right = left + each.width / 100.0, bottom = top - each.height / 100.0;
      display.screens.push_back({"s" + std::to_string(display.screens.size()),
                                 {left, bottom, 0},
                                 {right, bottom, 0},
                                 {left, top, 0},
                                 each});
    }
  return display;
}

using Displays = OnEachDevice;
WEFT_ON_EACH_DEVICE(Displays);

TEST_P(Displays, TilesJoinedAreOneLargePicture) {
  const Scratch scratch;
  constexpr Extent each{36, 28};
  int round = 0;
  for (Scene scene : varied_scenes(scratch)) {
    const int gap = round % 2 * 4, ranks = 1 + round / 2 * 2;
    const Display wall = tiled_wall({3, 2}, each, gap, {0, 0, 0.9});
    scene.size = {3 * each.width + 2 * gap, 2 * each.height + gap};
    scene.camera.orthographic = round++ == 1;
    scene.camera.fov = 360 / std::numbers::pi * std::atan(scene.size[1] / 200.0 / 0.9);
    const Image large = render(scene, device(), ranks);
    EXPECT_GT(large.covered(), 0.1);
    with_live(scene, device(), ranks, [&](LiveRenderer& live, const Viewing&, bool is_root) {
      const Camera camera{.orthographic = scene.camera.orthographic};
      for (int tile = 0; tile < 6; ++tile) {
        const Image seen = drawn(live, viewing_of(wall, camera, wall.head, tile, Eye::middle));
        if (!is_root) continue;
        const int left = tile % 3 * (each.width + gap), top = tile / 3 * (each.height + gap);
        EXPECT_TRUE(same_picture(seen, cut(large, left, top, each), 0)) << round << " " << tile;
      }
    });
  }
}

TEST_P(Displays, PartsOfAnEyesPictureAreAsInTheWhole) {
  const Scratch scratch;
  std::mt19937 random(2);
  for (Scene scene : varied_scenes(scratch)) {
    scene.samples = 3;
    scene.camera.zoom = 1.3;
    with_live(scene, device(), 1, [&](LiveRenderer& live, const Viewing& plain, bool) {
      const Viewing viewing = seen_by(Eye::left, plain, 7);
      const Image whole = drawn(live, viewing);
      for (int round = 0; round < 3; ++round) {
        const auto below = [&](int end) { return static_cast<int>(random() % end); };
        const int left = 4 * below(15), top = 4 * below(12);
        const Extent size{1 + below(40), 1 + below(28)};
        const Viewing part = part_of(viewing, {left, top, left + size.width, top + size.height});
        EXPECT_TRUE(same_picture(drawn(live, part), cut(whole, left, top, size), 0));
      }
    });
  }
}

/// Whether the ray from `eye` through the centre of a pixel meets a cube.
bool shows_cube(const Screen& screen, int x, int y, const Vec3& eye, const Vec3& middle,
                double side) {
  const Vec3 across = to_vec(screen.lower_right) - to_vec(screen.lower_left);
  const Vec3 down = to_vec(screen.lower_left) - to_vec(screen.upper_left);
  const Vec3 way = to_vec(screen.upper_left) + across * ((x + 0.5) / screen.size.width) +
                   down * ((y + 0.5) / screen.size.height) - eye;
  double in = 0, out = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    const double at = (middle[axis] - eye[axis]) / way[axis],
                 reach = side / 2 / std::abs(way[axis]);
    in = std::max(in, at - reach);
    out = std::min(out, at + reach);
  }
  return in < out;
}

/// The centre of what is not white, weighted by how dark it is.
std::array<double, 2> dark_centre(const Image& image) {
  double x = 0, y = 0, sum = 0;
  for (int row = 0; row < image.height; ++row)
    for (int column = 0; column < image.width; ++column) {
      const double weight = 255 - image.at(column, row).g;
      x += weight * (column + 0.5);
      y += weight * (row + 0.5);
      sum += weight;
    }
  return {x / sum, y / sum};
}

// The camera looks along +y from 6 away, with z up, and the front wall is 1.5 from the head. So a
// metre of the room is 4 of the scene, and the middle of that wall, (0, 1.5, -1.5), is the target.
const Camera cave_camera{
    .position = Triple{1, -4, 3}, .look_at = Triple{1, 2, 3}, .up = Triple{0, 0, 1}};
Vec3 in_scene(const Vec3& room) {
  return Vec3{1, 2, 3} + Vec3{room.x, -(room.z + 1.5), room.y - 1.5} * 4;
}

TEST_P(Displays, KnownPointsLandWhereGeometrySaysOnEachWallAndForEachEye) {
  const Scratch scratch;
  Display cave = example_display("cave-5.json", {48, 36});  // The pixels are not square.
  cave.eye_distance = 0.3;
  // Turned 60 degrees to the left.
  const Pose head{{0.4, 1.2, -0.3}, std::array{0.0, 0.5, 0.0, std::sqrt(0.75)}};
  const Vec3 to_right_eye = Vec3{0.5, 0, -std::sqrt(0.75)} * 0.15;
  const Vec3 points[]{
      {-0.5, 2, -3}, {-1, 1.5, 0.2}, {2.5, 0.9, -0.9}, {0.1, -2, 0.4}, {0.6, 2.2, -0.2}};
  const Function dense = [](const Vec3&) { return 1; };
  const DataSpec cubes[]{write_cube(scratch, dense, false), write_cube(scratch, dense, true)};
  for (std::size_t wall = 0; wall < 5; ++wall)
    for (int kind = 0; kind < 3; ++kind) {
      // A black cube: as triangles, as a grid and as cells.
      Layer cube{.type = kind == 0 ? LayerType::surface : LayerType::volume,
                 .data = cubes[kind / 2],
                 .shade = false};
      if (kind == 0) {
        cube.color.solid = Rgb{0, 0, 0};
      } else {
        cube.color.stops = {{0, {0, 0, 0}}, {2, {0, 0, 0}}};
        cube.opacities = {{0, 0.9}};
        cube.unit_distance = 0.2;
        cube.step = 0.1;
      }
      const double side = 0.25 * length(points[wall] - to_vec(head.position));
      const Vec3 low = in_scene(points[wall]) - Vec3{side, side, side} * 2;
      cube.transform = {side / 2, 0, 0, low.x, 0, side / 2, 0, low.y, 0, 0, side / 2, low.z};
      with_live(
          plain_scene({}, {cube}), device(), 1, [&](LiveRenderer& live, const Viewing&, bool) {
            for (const Eye eye : {Eye::left, Eye::right}) {
              const Vec3 place = to_vec(head.position) + to_right_eye * (eye == Eye::left ? -1 : 1);
              Viewing viewing = viewing_of(cave, cave_camera, head, wall, eye);
              viewing.camera = live.framed(viewing.camera, viewing.whole());
              viewing.with_nearness = true;
              const Shot shot = live.draw(viewing);
              int wrong = 0;
              std::vector<int> inner;
              for (int at = 0; at < 48 * 36; ++at) {
                const auto shows = [&](double share) {
                  return shows_cube(cave.screens[wall], at % 48, at / 48, place, points[wall],
                                    share * side);
                };
                wrong += shot.picture.pixels[at].g < 255 ? !shows(1.005) : shows(0.995);
                if (shows(0.4)) inner.push_back(at);
              }
              EXPECT_EQ(wrong, 0) << wall << " " << kind;
              ASSERT_FALSE(inner.empty());

              // Both lie on the cube's near side.
              const int x = inner[0] % 48, y = inner[0] / 48;
              const Vec3 shown = unprojected(shot, x, y);
              const Vec3 picked = to_vec(live.pick(viewing, x, y).value().position);
              const Vec3 arm = (picked - in_scene(points[wall])) / (2 * side);
              EXPECT_NEAR(std::max({std::abs(arm.x), std::abs(arm.y), std::abs(arm.z)}), 1,
                          kind == 0 ? 1e-5 : 0.1);
              EXPECT_LT(length(shown - picked), kind == 0 ? 1e-3 : side) << wall << " " << kind;
            }
          });
    }
}

// Screens one pixel wide, at an angle to each other, whose pixels' centres lie on one line.
TEST_P(Displays, WallsMeetWithoutASeam) {
  const Scratch scratch;
  Display room = example_display("cave-5.json", {64, 64});
  const Vec3 edge{0.5, 0, -1.5};
  for (const double angle : {0.0, -1.2, 0.9}) {
    const Vec3 half = Vec3{std::cos(angle), 0, std::sin(angle)} * (1.5 / 64);
    room.screens.push_back({"edge",
                            to_array(edge - half),
                            to_array(edge + half),
                            to_array(edge - half + Vec3{0, 3, 0}),
                            {1, 64}});
  }
  for (Scene scene : varied_scenes(scratch)) {
    // Lines are as wide on each wall, and so not in the same space.
    std::erase_if(*scene.layers, [](const Layer& layer) {
      return layer.representation == Representation::wireframe;
    });
    // Across a cell's face, values are interpolated along the screen's rows.
    const Function linear = [](const Vec3& at) { return 40 + 2 * at.x + at.y + 4 * at.z; };
    for (Layer& layer : *scene.layers)
      if (layer.type == LayerType::volume && layer.data)
        layer.data = write_cube(scratch, linear, true);
    scene.samples = 1;
    // From inside the data, where rays start at the near plane.
    const Camera camera{.position = Triple{13, 6, 11}, .look_at = Triple{14, 15, 12}};
    with_live(scene, device(), 1, [&](LiveRenderer& live, const Viewing&, bool) {
      const auto column = [&](std::size_t screen) {
        return drawn(live, viewing_of(room, camera, {{0.2, 1.4, 0.3}}, screen, Eye::middle));
      };
      const Image first = column(5);
      EXPECT_GT(first.covered(), 0.3);
      for (const std::size_t other : {6, 7}) EXPECT_TRUE(same_picture(column(other), first, 0));
    });
  }
}

TEST(DisplayViewings, AnnotateAWallOnceAndNoOtherScreen) {
  const Scratch scratch;
  Scene scene = plain_scene(write_volume(scratch, {8, 8, 8}, hills(1)), {hazy_volume()});
  scene.annotations = true;
  scene.size = {3 * 96 + 2 * 8, 2 * 80 + 8};
  scene.camera.fov = 360 / std::numbers::pi * std::atan(0.84 / 2);
  const Image large = render(scene);
  const auto on = [&](const Display& display, std::size_t screen) {
    Image image;
    const Viewing seen = viewing_of(display, {}, display.head, screen, Eye::middle);
    const auto adjust = [&](Viewing& viewing) {
      viewing.size = seen.size;
      viewing.pane = seen.pane;
    };
    run_on_threads(1, [&](Communicator& ranks) {
      Renderer(ranks, options_for(fastest_cpu()))
          .render(
              1,
              [&](std::size_t) {
                return Take{scene, 0, adjust};
              },
              [&](std::size_t, const Picture& picture) {
                image = {
                    picture.width, picture.height, {picture.pixels.begin(), picture.pixels.end()}};
              });
    });
    return image;
  };
  const Display wall = tiled_wall({3, 2}, {96, 80}, 8, {0, 0, 2});
  for (int tile = 0; tile < 6; ++tile)
    EXPECT_EQ(on(wall, tile).pixels, cut(large, tile % 3 * 104, tile / 3 * 88, {96, 80}).pixels);

  const Display cave = example_display("cave-5.json", {200, 200});
  with_live(scene, fastest_cpu(), 1, [&](LiveRenderer& live, const Viewing& plain, bool) {
    const auto count = [&](const Display& display, std::size_t screen) {
      return live.stickers(viewing_of(display, plain.camera, display.head, screen, Eye::left))
          .size();
    };
    for (std::size_t screen = 0; screen < 5; ++screen)
      EXPECT_EQ(count(cave, screen), screen == 0 ? 2 : 0);
    Display holed = tiled_wall({2, 2}, {200, 200}, 0, {0, 0, 4});
    holed.screens.pop_back();
    EXPECT_EQ(count(holed, 0), 2);
    EXPECT_EQ(count(holed, 1) + count(holed, 2), 0);
  });
}

TEST(DisplayViewings, KeepEyesLevelAndTheTargetOnTheScreen) {
  const Scratch scratch;
  for (const bool orthographic : {false, true})
    for (const double z : {-3.0, 0.0, 4.0}) {
      Layer dot{.type = LayerType::surface, .color = {.solid = Rgb{0, 0, 0}}, .shade = false};
      dot.data = {scratch.write("dot.obj", "v 1 1.5 " + std::to_string(z) + "\np 1\n")};
      Scene scene = plain_scene({}, {dot});
      scene.size = {80, 60};
      scene.samples = 16;
      scene.camera = {.position = Triple{0, 0, 10},
                      .look_at = Triple{0, 0, 0},
                      .up = Triple{0, 1, 0},
                      .fov = 2 * 180 / std::numbers::pi * std::atan(0.3),
                      .orthographic = orthographic};
      with_live(scene, fastest_cpu(), 1, [&](LiveRenderer& live, const Viewing& plain, bool) {
        for (const double side : {-1, 1}) {
          const auto [x, y] =
              dark_centre(drawn(live, seen_by(side < 0 ? Eye::left : Eye::right, plain, 10)));
          // There are 10 pixels to a unit at the target.
          const double angle = side * 5 * std::numbers::pi / 180, eye = 10 * std::tan(angle);
          const double grown = orthographic ? 1 : 10 / (10 - z);
          const double due =
              orthographic ? std::cos(angle) - z * std::sin(angle) : eye + (1 - eye) * grown;
          EXPECT_NEAR(x, 40 + 10 * due, 0.1) << orthographic << " " << z;
          EXPECT_NEAR(y, 30 - 15 * grown, 0.1) << orthographic << " " << z;
        }
      });
    }
}

TEST(DisplayViewings, GiveLinesOneWidthInTheRoomAndAPictureFromBehindAScreen) {
  Display cave = example_display("cave-5.json", {100, 100});
  cave.screens[1].size = {250, 250};
  EXPECT_NEAR(viewing_of(cave, {}, cave.head, 1, Eye::middle).pixel_scale, 2.5, 1e-12);
  const Pane behind = viewing_of(cave, {}, {{0, 1, -2}}, 0, Eye::middle).pane.value();
  EXPECT_GT(behind.eye[2], 0);
  EXPECT_LT(behind.eye[2], 0.01);
}

// The far corner of the largest poster, where a float has 1/1000 of a pixel left.
TEST_P(Displays, TheLargestPosterIsExactInItsCorner) {
  const Scratch scratch;
  Scene scene =
      plain_scene({scratch.write("corner.obj",
                                 "v 0 0 0\nv 0.99998 -0.9985 0\nv 0.9987 -0.99995 0\n"
                                 "v 0.9990 -0.9992 0.0001\nv 0.9997 -0.9991 0.0001\n"
                                 "v 0.9995 -0.9998 0.0001\nf 1 2 3\nf 4 5 6\n")},
                  {{.type = LayerType::surface, .color = {.solid = Rgb{0, 0, 0}}, .shade = false}});
  scene.camera = {
      .position = Triple{0, 0, 1}, .look_at = Triple{0, 0, 0}, .up = Triple{0, 1, 0}, .fov = 90};
  const auto pixel_of = [](const Vec3& p) {
    return Vec3{16384 * (1 + p.x / (1 - p.z)), 16384 * (1 - p.y / (1 - p.z)), 0};
  };
  const Vec3 triangles[2][3]{
      {{0, 0, 0}, {0.99998, -0.9985, 0}, {0.9987, -0.99995, 0}},
      {{0.9990, -0.9992, 1e-4}, {0.9997, -0.9991, 1e-4}, {0.9995, -0.9998, 1e-4}}};
  with_live(scene, device(), 1, [&](LiveRenderer& live, Viewing viewing, bool) {
    viewing.size = {32768, 32768};
    EXPECT_TRUE(mentions(error_of([&] { std::ignore = live.draw(viewing); }), "at most 16384"));
    const Image corner = drawn(live, part_of(viewing, {32704, 32704, 32768, 32768}));
    for (int y = 0; y < 64; ++y)
      for (int x = 0; x < 64; ++x) {
        double inside = -infinity;  // in pixels
        for (const auto& corners : triangles) {
          double least = infinity;
          for (int k = 0; k < 3; ++k) {
            const Vec3 from = pixel_of(corners[k]), to = pixel_of(corners[(k + 1) % 3]);
            least = std::min(
                least, cross(normalized(to - from), Vec3{32704.5 + x, 32704.5 + y, 0} - from).z);
          }
          inside = std::max(inside, least);
        }
        EXPECT_TRUE(std::abs(inside) < 0.01 || (corner.at(x, y).g == 0) == (inside > 0))
            << x << " " << y;
      }
  });
}

}  // namespace
}  // namespace weft::test
