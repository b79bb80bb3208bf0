#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/launch.h"
#include "core/scan.h"
#include "lanes_job.h"
#include "support/support.h"

namespace weft {
namespace {

using Kernels = test::OnEachDevice;
WEFT_ON_EACH_DEVICE(Kernels);

std::pair<std::vector<float>, std::uint32_t> roots(Device device,
                                                   const std::vector<float>& values) {
  const Buffer<float> table = to_buffer(values, device);
  Buffer<float> out(device, values.size());
  Buffer<std::uint32_t> over_two(device, 1);
  over_two.fill_bytes(0);
  const auto count = static_cast<std::int32_t>(values.size());
  launch_lanes(device, RootsJob{table.data(), out.data(), over_two.data(), count}, count);
  return {out.to_vector(), over_two.fetch(0)};
}

TEST_P(Kernels, GiveTheScalarTargetsBitsAndTheRightAnswer) {
  std::mt19937 random(1);
  for (const int count : {1, 7, 16, 17, 40001}) {
    std::vector<float> values(count);
    for (float& value : values)
      value = std::exp2(std::uniform_real_distribution(-9.f, 9.f)(random));
    const auto [found, over_two] = roots(device(), values);
    EXPECT_EQ(found, roots(Device::scalar, values).first);
    EXPECT_EQ(over_two, std::ranges::count_if(found, [](float root) { return root > 2; }));
    for (int i = 0; i < count; ++i)
      ASSERT_NEAR(found[i] / std::sqrt(values[count - 1 - i]), 1, 2e-6);
  }
}

TEST_P(Kernels, ScanSumsWhatCameBefore) {
  std::mt19937 random(2);
  for (const int count : {0, 1, 1000, 70001}) {
    std::vector<std::uint32_t> counts(count);
    std::vector<std::uint32_t> expected(count);
    for (auto& value : counts) value = random() % 9;
    std::exclusive_scan(counts.begin(), counts.end(), expected.begin(), 0U);
    Buffer<std::uint32_t> buffer = to_buffer(counts, device());
    EXPECT_EQ(exclusive_scan(buffer), std::accumulate(counts.begin(), counts.end(), 0U));
    EXPECT_EQ(buffer.to_vector(), expected);
  }
}

TEST(Buffer, RefusesMoreThanTheMachineHas) {
  EXPECT_TRUE(test::mentions(test::error_of([] { Buffer<double> huge(std::size_t{1} << 61); }),
                             "not enough memory"));
}

}  // namespace
}  // namespace weft
