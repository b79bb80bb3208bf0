#include <utility>

#include "targets/command.h"

namespace weft::test {
namespace {

/// A grey image of 3 by 2 pixels, with values from 97 to 102.
std::string small_tiff() {
  const auto word = [](int value) { return std::string{char(value & 255), char(value >> 8)}; };
  const std::vector<std::pair<int, int>> tags{{256, 3}, {257, 2}, {258, 8},
                                              {262, 1}, {273, 8}, {279, 6}};
  std::string bytes = "II" + word(42) + word(14) + word(0) + "abcdef" + word(int(tags.size()));
  for (const auto& [tag, value] : tags)
    for (const int part : {tag, 3, 1, 0, value, 0}) bytes += word(part);
  return bytes + word(0) + word(0);
}

TEST(Installing, GivesATreeThatWorksWhereverItIsMoved) {
  const Scratch scratch;
  const auto installed =
      run_command({WEFT_CMAKE, "--install", build_folder, "--prefix", scratch.path("first")});
  ASSERT_TRUE(installed.succeeded) << installed.output;
  const std::string moved = scratch.path("moved tree");
  std::filesystem::rename(scratch.path("first"), moved);

  const auto rendered = run_command(
      {moved + "/bin/weft", "render", "demo:16", "--size", "64x48", "-o", scratch.path("a.png")});
  EXPECT_TRUE(rendered.succeeded) << rendered.output;

  if (!std::filesystem::exists(build_folder + "/lib/weft/tiff.so"))
    GTEST_SKIP() << "this build has no TIFF plugin";
  const auto read =
      run_command({moved + "/bin/weft", "info", scratch.write("a.tif", small_tiff())});
  EXPECT_TRUE(read.succeeded) << read.output;
  EXPECT_TRUE(mentions(read.output, "102"));
}

}  // namespace
}  // namespace weft::test
