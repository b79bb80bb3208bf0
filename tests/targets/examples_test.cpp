#include <algorithm>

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

}  // namespace
}  // namespace weft::test
