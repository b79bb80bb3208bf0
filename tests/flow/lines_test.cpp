#include "flow/seeds.h"
#include "flows.h"

namespace weft::test {
namespace {

Vec3 along_x(const Vec3&) { return {1, 0, 0}; }

std::vector<Line> lines_in(Cells cells, const Velocity& velocity, const Layer& layer) {
  const Scratch scratch;
  return extract_lines(plain_scene(write_flow(scratch, {cells, velocity}), {layer}));
}

TEST(Streamlines, EndAtTheBoundary) {
  for (const Cells cells : all_cells) {
    const auto lines =
        lines_in(cells, along_x, lines_from({{-1, 0.1, 0}, {0, 1, 0}, {1, 0.5, 0}}, 100));
    ASSERT_EQ(lines.size(), 3);
    for (const Line& line : lines) EXPECT_NEAR(line.points.back().x, 1, 5e-4) << int(cells);
    EXPECT_NEAR(lines[0].fields.at("IntegrationTime").back(), 2, 5e-4);
  }
}

TEST(Streamlines, ASeedOutsideKeepsItsPlaceInTheOrder) {
  for (const Cells cells : {Cells::grid, Cells::mixed}) {
    const auto lines =
        lines_in(cells, along_x, lines_from({{0, 0, 0}, {5, 0, 0}, {5, 0, 0}, {0, 0, 0}}, 0.5));
    ASSERT_EQ(lines.size(), 4);
    ASSERT_EQ(lines[1].points.size(), 2);
    EXPECT_LT(length(lines[1].points[1] - Vec3{5, 0, 0}), 1e-5);
    EXPECT_TRUE(std::isnan(lines[1].fields.at("U")[0]));
    EXPECT_NEAR(lines[3].points.back().x, 0.5, 1e-6);
  }
}

TEST(Streamlines, StayAtTheirSeedsInAZeroField) {
  for (const Cells cells : {Cells::grid, Cells::mixed}) {
    const auto lines =
        lines_in(cells, [](const Vec3&) { return Vec3{}; }, {.type = LayerType::streamlines});
    ASSERT_EQ(lines.size(), 100);
    for (const Line& line : lines) {
      EXPECT_LE(line.points.size(), 3);
      EXPECT_EQ(line.points.front(), line.points.back());
    }
  }
}

TEST(Streamlines, EndBeforeValuesThatAreNotFinite) {
  const auto holed = [](const Vec3& p) { return Vec3{p.x > 0.5 ? NAN : 1, 0, 0}; };
  for (const Cells cells : {Cells::grid, Cells::mixed}) {
    const auto lines = lines_in(cells, holed, lines_from({{-0.5, 0.1, 0.1}, {0.9, 0.1, 0.1}}, 10));
    EXPECT_NEAR(lines.at(0).points.back().x, 1.0 / 3, 0.06);
    for (const double value : lines[0].fields.at("U")) EXPECT_TRUE(std::isfinite(value));
    EXPECT_EQ(lines.at(1).points.size(), 2);
  }
}

TEST(Streamlines, RunEitherWayAndCarryEveryField) {
  Layer layer = lines_from({{0.1, 0.2, 0.3}}, 0.5);
  for (const auto& [direction, from, to] : {std::tuple{FlowDirection::forward, 0.0, 0.5},
                                            {FlowDirection::backward, 0.0, -0.5},
                                            {FlowDirection::both, -0.5, 0.5}}) {
    layer.direction = direction;
    const Line line = lines_in(Cells::mixed, along_x, layer).at(0);
    const std::vector<double>& times = line.fields.at("IntegrationTime");
    EXPECT_EQ(times.front(), from);
    EXPECT_EQ(times.back(), to);
    for (std::size_t i = 0; i < times.size(); ++i) {
      EXPECT_NEAR(line.points[i].x, 0.1 + times[i], 1e-6);
      EXPECT_NEAR(line.fields.at("s")[i], 0.5 + times[i], 1e-5);
      EXPECT_TRUE(i == 0 || (times[i] - times[i - 1]) * to > 0);
    }
  }
}

TEST(Streamlines, RefuseWhatTheyCannotDo) {
  const auto refusal = [](const std::function<void(Layer&)>& change) {
    Layer layer = lines_from({{0, 0, 0}}, 1);
    change(layer);
    return error_of([&] { std::ignore = lines_in(Cells::grid, along_x, layer); });
  };
  EXPECT_TRUE(mentions(refusal([](Layer& l) { l.field = "s"; }), "is not a vector field"));
  EXPECT_TRUE(mentions(refusal([](Layer& l) { l.step = 1e-9; }), "the limit"));
  EXPECT_TRUE(mentions(refusal([](Layer& l) { l.duration = 1e300; }), "too long"));
  EXPECT_TRUE(mentions(
      refusal([](Layer& l) { l.seeds = {.shape = Seeds::Shape::patch, .patches = {"inlet"}}; }),
      "no patch"));
}

TEST(Streamlines, ATubeIsAsWideAsItsRadiusSays) {
  const Scratch scratch;
  Layer layer = lines_from({{-0.5, 0, 0}}, 1);
  layer.radius = 0.1;
  Scene scene = plain_scene(write_flow(scratch, {Cells::grid, along_x, 1}), {layer});
  scene.size = {200, 200};
  scene.camera = {
      .position = Triple{0, -5, 0}, .look_at = Triple{}, .orthographic = true, .height = 2};
  EXPECT_NEAR(render(scene).covered(), (1 * 0.2 + 0.1 * 0.1) / 4, 0.002);
}

TEST(Seeds, EachShapeHasItsCountWithinIt) {
  using Shape = Seeds::Shape;
  for (const int count : {1, 2, 7, 100, 1001}) {
    const auto line =
        flow::points_of({.shape = Shape::line, .count = count, .from = {1, 0, 0}, .to = {3, 0, 0}});
    const auto plane = flow::points_of({.shape = Shape::plane,
                                        .count = count,
                                        .center = {0, 0, 5},
                                        .u = {2, 0, 0},
                                        .v = {0, 1, 0}});
    const auto sphere =
        flow::points_of({.shape = Shape::sphere, .count = count, .center = {0, 7, 0}, .radius = 2});
    ASSERT_TRUE(std::ssize(line) == count && std::ssize(plane) == count &&
                std::ssize(sphere) == count);
    EXPECT_EQ(line.front().x + line.back().x, 4);
    Vec3 middle{};
    for (int i = 0; i < count; ++i) {
      EXPECT_TRUE(std::abs(plane[i].x) < 2 && std::abs(plane[i].y) < 1 && plane[i].z == 5);
      EXPECT_LT(length(sphere[i] - Vec3{0, 7, 0}), 2);
      middle = middle + (plane[i] + sphere[i]) / count;
    }
    EXPECT_LT(length(middle - Vec3{0, 7, 5}), 2 / std::sqrt(count));
  }
}

}  // namespace
}  // namespace weft::test
