#include "io/demo/demo.h"

#include "surfaces.h"

namespace weft::test {
namespace {

enum DemoField { dye, vorticity, speed, velocity };

std::unique_ptr<VolumeSource> demo_source(const std::string& path) {
  return std::get<0>(open_demo({path}));
}

std::vector<float> demo_values(VolumeSource& source, DemoField field, const Box& box) {
  std::vector<float> values(box.count() * source.header().fields[field].components);
  source.read(field, 0, box, std::as_writable_bytes(std::span(values)), {});
  return values;
}

}  // namespace

TEST(Demo, HasTheSizeAskedFor) {
  EXPECT_TRUE(demo_source("demo:7")->header().grid.points == (Index3{7, 7, 7}));
  EXPECT_TRUE(demo_source("demo:5000X3x1")->header().grid.points == (Index3{5000, 3, 1}));
  for (const std::string path : {"demo:", "demo:0", "demo:-4", "demo:3x3", "demo:3x3x3x",
                                 "demo:1e3", "demo:99999999999999999999"})
    EXPECT_TRUE(mentions(error_of([&] { demo_source(path); }), path + " is not a size"));
}

TEST(Demo, HasTheSameValuesInAnyBox) {
  const auto source = demo_source("demo:37x29x23");
  const Box all = source->header().grid.point_box();
  const Box part{{5, 11, 3}, {30, 24, 20}};
  for (const DemoField field : {dye, vorticity, speed, velocity}) {
    const auto everywhere = demo_values(*source, field, all);
    const auto in_part = demo_values(*source, field, part);
    const std::int64_t components = std::ssize(in_part) / part.count();
    EXPECT_LT(std::ranges::min(in_part), std::ranges::max(in_part));
    for (std::int64_t i = 0; i < std::ssize(in_part); ++i) {
      const std::int64_t at = i / components;
      const Index3 point = part.low + Index3{at % 25, at / 25 % 13, at / 25 / 13};
      ASSERT_EQ(in_part[i], everywhere[all.offset(point) * components + i % components]);
    }
  }
}

TEST(Demo, FlowsWithoutDivergenceAtItsSpeedAndVorticity) {
  const auto source = demo_source("demo:20001");
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const Index3 point = random_grid(random, 4000, 16000).points;
    const auto at = [&](DemoField field, const Index3& p) {
      return demo_values(*source, field, {p, p + Index3{1, 1, 1}});
    };
    const auto flow = [&](const Index3& p) {
      const auto parts = at(velocity, p);
      return Vec3{parts[0], parts[1], parts[2]};
    };
    const auto slope = [&](const Index3& step) {
      return (flow(point + step) - flow(point - step)) / 0.0002;
    };
    const Vec3 x = slope({1, 0, 0}), y = slope({0, 1, 0}), z = slope({0, 0, 1});
    const double tolerance = 0.01 * (length(x) + length(y) + length(z));
    EXPECT_NEAR(x.x + y.y + z.z, 0, tolerance);
    EXPECT_NEAR(length({y.z - z.y, z.x - x.z, x.y - y.x}), at(vorticity, point)[0], tolerance);
    EXPECT_NEAR(length(flow(point)), at(speed, point)[0], 1e-5);
  }
}

}  // namespace weft::test
