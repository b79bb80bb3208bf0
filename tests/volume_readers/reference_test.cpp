#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "fixtures.h"

namespace weft::test {

TEST(ReferenceVolumes, HaveTheExpectedPlaceRangeAndMean) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  const auto all = nlohmann::json::parse(read_file(reference_data("expected.json")));
  for (const std::string name : {"volumes/headsq.nrrd", "volumes/HeadMRVolume.mhd",
                                 "volumes/frogtissue.mhd", "volumes/ch2bet.nii.gz"}) {
    SCOPED_TRACE(name);
    const nlohmann::json& expected = all.at(name);
    const DataSpec spec{reference_data(name)};
    const VolumeHeader header = open_volume(spec)->header();
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t at = axis;
      EXPECT_EQ(header.grid.points[axis], expected["dimensions"][at].get<std::int64_t>());
      EXPECT_NEAR(header.grid.bounds().low[axis], expected["bounds"][2 * at], 1e-9);
      EXPECT_NEAR(header.grid.bounds().high[axis], expected["bounds"][2 * at + 1], 1e-9);
    }
    EXPECT_TRUE(header.times.empty());
    const nlohmann::json& field = expected["fields"].at(header.fields[0].name);
    const std::vector<double> values = values_of(spec);
    EXPECT_EQ(std::ranges::min(values), field["range"][0].get<double>());
    EXPECT_EQ(std::ranges::max(values), field["range"][1].get<double>());
    const auto mean_with_first = [&](std::ptrdiff_t count) {
      return std::accumulate(values.begin(), values.begin() + count, 0.0) /
             static_cast<double>(values.size());
    };
    // The frog's CompressedDataSize is 2067 bytes short of its intact stream. VTK, which gave the
    // reference, stops there and leaves the remaining voxels 0; zlib gives the mean of all of them.
    const bool frog = name == "volumes/frogtissue.mhd";
    const double mean = mean_with_first(frog ? 30'963'285 : std::ssize(values));
    EXPECT_NEAR(mean / field["mean"].get<double>(), 1, 1e-7);
    if (frog) {
      EXPECT_NEAR(mean_with_first(std::ssize(values)), 0.384213767, 1e-9);
    }
  }
}

}  // namespace weft::test
