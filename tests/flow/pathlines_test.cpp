#include "flows.h"

namespace weft::test {
namespace {

using Pathlines = OnEachDevice;
WEFT_ON_EACH_DEVICE(Pathlines);

/// A rotation whose rate is the time, from 0 to 3, on a mesh that may drift.
DataSpec write_spin_up(const Scratch& scratch, Cells cells, double drift = 0) {
  std::vector<FlowFile> steps;
  for (const double time : {0, 1, 2, 3}) {
    const Vec3 shift{drift * time, 0, 0};
    steps.push_back({cells,
                     [=](const Vec3& p) {
                       return rotation(p) * time + Vec3{drift, 0, 0};
                     },
                     1, shift});
  }
  return write_flows(scratch, steps);
}

Scene pathline_scene(const DataSpec& data, TimeChoice time, std::optional<double> duration,
                     FlowDirection direction = FlowDirection::forward) {
  Layer layer = lines_from({{0.5, 0, 0}}, 1);
  layer.type = LayerType::pathlines;
  layer.duration = duration;
  layer.direction = direction;
  Scene scene = plain_scene(data, {layer});
  scene.time = time;
  return scene;
}

Vec3 at_angle(double angle) { return Vec3{std::cos(angle), std::sin(angle), 0} * 0.5; }

TEST_P(Pathlines, FollowAFieldThatChangesOnAnyRanks) {
  for (const Cells cells : {Cells::grid, Cells::mixed}) {
    const Scratch scratch;
    const Scene scene =
        pathline_scene(write_spin_up(scratch, cells), {TimeChoice::Kind::first}, 2.5);
    const std::vector<Line> lines = extract_lines(scene, device());
    EXPECT_LT(length(lines.at(0).points.back() - at_angle(2.5 * 2.5 / 2)), 2e-5);
    EXPECT_NEAR(lines[0].fields.at("s").back(), dot(lines[0].points.back(), Vec3{1, 2, 0}), 1e-5);
    EXPECT_TRUE(extract_lines(scene, device(), 3) == lines);
  }
}

TEST_P(Pathlines, FollowAMovingMesh) {
  const Scratch scratch;
  const Scene scene =
      pathline_scene(write_spin_up(scratch, Cells::mixed, 2), {TimeChoice::Kind::first}, {});
  const std::vector<Line> lines = extract_lines(scene, device());
  EXPECT_LT(length(lines.at(0).points.back() - Vec3{6, 0, 0} - at_angle(4.5)), 1e-4);
  EXPECT_TRUE(extract_lines(scene, device(), 2) == lines);
}

TEST(Pathline, StartsAtThePresentIfThereIsTimeLeft) {
  const Scratch scratch;
  const DataSpec data = write_spin_up(scratch, Cells::grid);
  const auto line = [&](double time, FlowDirection direction) {
    return extract_lines(pathline_scene(data, {TimeChoice::Kind::value, time}, 100, direction))
        .at(0)
        .points;
  };
  EXPECT_LT(length(line(1, FlowDirection::forward).back() - at_angle(4)), 1e-4);
  EXPECT_LT(length(line(3, FlowDirection::forward).back() - at_angle(4.5)), 1e-4);
  EXPECT_LT(length(line(3, FlowDirection::backward).back() - at_angle(-4.5)), 1e-4);
  const std::vector<Vec3> both = line(2, FlowDirection::both);
  EXPECT_LT(length(both.front() - at_angle(-2)), 1e-4);
  EXPECT_LT(length(both.back() - at_angle(2.5)), 1e-4);
}

TEST(Pathline, ConvergesAtFourthOrderInTime) {
  const Scratch scratch;
  Scene scene = pathline_scene(write_spin_up(scratch, Cells::grid), {}, {});
  const auto error = [&](double step) {
    scene.layers->at(0).step = step;
    return length(extract_lines(scene).at(0).points.back() - at_angle(4.5));
  };
  EXPECT_NEAR(std::log2(error(0.125) / error(0.0625)), 4, 0.15);
}

TEST(Pathline, RefusesAMeshThatChangesItsCells) {
  const Scratch scratch;
  const Scene scene = pathline_scene(
      write_flows(scratch, {{Cells::mixed, rotation}, {Cells::tetrahedra, rotation}}), {}, {});
  EXPECT_TRUE(mentions(error_of([&] { std::ignore = extract_lines(scene, fastest_cpu(), 2); }),
                       "other cells"));
}

}  // namespace
}  // namespace weft::test
