#include <cmath>
#include <limits>

#include "composite/operators.h"
#include "parts.h"
#include "support/support.h"

namespace weft::test {
namespace {

using Operators = OnEachDevice;
WEFT_ON_EACH_DEVICE(Operators);

/// Merges one row of one plane.
template <class Pixel>
std::vector<Pixel> merged(Device device, const composite::Operator& merger,
                          const std::vector<Pixel>& front, const std::vector<Pixel>& back,
                          bool front_travels) {
  Buffer<Pixel> held = to_buffer(front_travels ? back : front, device);
  const Buffer<Pixel> received = to_buffer(front_travels ? front : back, device);
  const auto width = static_cast<int>(front.size());
  merger.merge(device, {{held.data()}, {received.data()}, width, width, front_travels}, 1);
  return held.to_vector();
}

TEST_P(Operators, OverRoundsToTheNearest) {
  std::mt19937 random(5);
  for (const int width : {1, 3, 4, 8, 9, 5001}) {
    std::vector<Rgba16> front(width);
    std::vector<Rgba16> back(width);
    std::vector<Rgba16> expected(width);
    for (int i = 0; i < width; ++i) {
      front[i] = random_translucent(random);
      back[i] = random_translucent(random);
      const auto over = [&](std::uint16_t Rgba16::*channel) {
        const double behind = back[i].*channel * (65535. - front[i].a) / 65535;
        return static_cast<std::uint16_t>(front[i].*channel + std::lround(behind));
      };
      expected[i] = {over(&Rgba16::r), over(&Rgba16::g), over(&Rgba16::b), over(&Rgba16::a)};
    }
    for (const bool front_travels : {false, true})
      EXPECT_TRUE(merged(device(), composite::over_operator, front, back, front_travels) ==
                  expected);
  }
}

TEST_P(Operators, OverSaturatesColoursBrighterThanTheirAlpha) {
  const std::vector<Rgba16> glow{{60000, 1, 0, 0}};
  EXPECT_EQ(merged(device(), composite::over_operator, glow, glow, true)[0],
            (Rgba16{65535, 2, 0, 0}));
}

TEST_P(Operators, MaximumIgnoresNaN) {
  const float nothing = -std::numeric_limits<float>::infinity();
  EXPECT_EQ(merged<float>(device(), composite::maximum_operator, {NAN, -2, NAN, 1},
                          {-3, NAN, NAN, 2}, false),
            (std::vector<float>{-3, -2, nothing, 2}));
}

TEST_P(Operators, NearestKeepsTheFrontOnATieAndTakesNaNForEmpty) {
  Buffer<float> depth = to_buffer<float>({0.5f, NAN, 0.25f, 0.75f, 7}, device());
  Buffer<std::uint32_t> color = to_buffer<std::uint32_t>({1, 0, 1, 1, 0}, device());
  const auto back_depth = to_buffer<float>({0.5f, 0.5f, NAN, 0.5f, NAN}, device());
  const auto back_color = to_buffer<std::uint32_t>({2, 2, 0, 2, 0}, device());
  composite::nearest_operator.merge(
      device(), {{depth.data(), color.data()}, {back_depth.data(), back_color.data()}, 5, 5, false},
      1);
  EXPECT_EQ(depth.to_vector(), (std::vector<float>{0.5f, 0.5f, 0.25f, 0.5f, empty_depth}));
  EXPECT_EQ(color.to_vector(), (std::vector<std::uint32_t>{1, 2, 1, 2, 0}));
}

}  // namespace
}  // namespace weft::test
