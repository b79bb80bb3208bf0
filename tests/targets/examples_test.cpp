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

/// Runs an example in an empty folder on one rank and on three, and compares a PNG that it writes.
void expect_one_picture(const std::string& example, const std::vector<std::string>& arguments,
                        const std::string& picture) {
  const auto draw = [&](const std::string& ranks) {
    const Scratch scratch;
    std::vector<std::string> words{"env",
                                   "-C",
                                   scratch.path(),
                                   WEFT_LAUNCHER,
                                   "-n",
                                   ranks,
                                   build_folder + "/bin/example_" + example};
    words.insert(words.end(), arguments.begin(), arguments.end());
    const auto ran = run_command(words);
    EXPECT_TRUE(ran.succeeded) << ran.output;
    return read_png(scratch.path(picture)).pixels;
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

TEST(Examples, OfSolversDrawTheSamePictureOnOneRankAndOnThree) {
  for (const std::string example : {"heat", "ring"})
    expect_one_picture(example, {"a.png"}, "a.png");
  expect_one_picture("vessel", {"pictures", "3"}, "vessel-7.png");
}

TEST(Examples, TheVesselsSolverConvergesToPoiseuilleFlow) {
  const auto percent_off = [](const std::string& ranks, const std::string& radius) {
    const auto ran = run_command(
        {WEFT_LAUNCHER, "-n", ranks, build_folder + "/bin/example_vessel", "check", radius});
    EXPECT_TRUE(ran.succeeded) << ran.output;
    return std::stod(ran.output);
  };
  const double fine = percent_off("1", "10");
  EXPECT_LT(fine, 3);
  EXPECT_NEAR(percent_off("3", "5") / fine, 2, 0.3) << "a stepped wall is of first order";
}

}  // namespace
}  // namespace weft::test
