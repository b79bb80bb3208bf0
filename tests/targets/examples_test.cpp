#include <algorithm>

#include "picture/read_picture.h"
#include "targets/command.h"

namespace weft::test {
namespace {

/// The bytes of the PPM file that an example writes.
std::string picture_of(const std::string& example, int ranks) {
  const Scratch scratch;
  const auto ran = run_command({WEFT_LAUNCHER, "-n", std::to_string(ranks),
                                build_folder + "/bin/example_" + example, scratch.path("a.ppm")});
  EXPECT_TRUE(ran.succeeded) << ran.output;
  return read_file(scratch.path("a.ppm"));
}

TEST(Examples, DrawTheSamePictureOnOneRankAndOnFive) {
  for (const std::string example : {"spheres", "veils", "opengl"}) {
    if (example == "opengl" && !std::filesystem::exists(build_folder + "/bin/example_opengl"))
      continue;
    const std::string alone = picture_of(example, 1), shared = picture_of(example, 5);
    ASSERT_GT(alone.size(), 640u * 400 * 3) << example;
    const double background = double(std::ranges::count(alone, alone.back())) / alone.size();
    EXPECT_LT(background, 0.7) << example;
    EXPECT_TRUE(std::ranges::equal(alone, shared, [](unsigned char a, unsigned char b) {
      return std::abs(a - b) <= 1;
    })) << example;
  }
}

TEST(Examples, OfSolversDrawTheSamePictureOnOneRankAndOnThree) {
  const Scratch scratch;
  for (const std::string example : {"heat", "ring"}) {
    const auto draw = [&](const std::string& ranks) {
      const auto ran =
          run_command({WEFT_LAUNCHER, "-n", ranks, build_folder + "/bin/example_" + example,
                       scratch.path("a.png")});
      EXPECT_TRUE(ran.succeeded) << ran.output;
      return read_png(scratch.path("a.png")).pixels;
    };
    const std::vector<Rgba8> alone = draw("1"), shared = draw("3");
    ASSERT_EQ(alone.size(), shared.size());
    EXPECT_LT(std::ranges::count(alone, alone[0]), 0.95 * alone.size()) << example;
    std::size_t different = 0;
    for (std::size_t i = 0; i < alone.size(); ++i)
      different += std::max({std::abs(alone[i].r - shared[i].r), std::abs(alone[i].g - shared[i].g),
                             std::abs(alone[i].b - shared[i].b)}) > 2;
    EXPECT_LE(different, 1e-4 * alone.size()) << example;
  }
}

}  // namespace
}  // namespace weft::test
