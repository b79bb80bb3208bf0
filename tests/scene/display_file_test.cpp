#include <fmt/core.h>

#include <tuple>

#include "support/support.h"
#include "weft/display.h"

namespace weft::test {
namespace {

const std::string unit_corners =
    R"("lower_left": [0, 0, 0], "lower_right": [4, 0, 0], "upper_left": [0, 3, 0])";

std::string screen_json(const std::string& name, const std::string& more = "",
                        const std::string& corners = unit_corners) {
  return fmt::format(R"({{"name": "{}", "resolution": [40, 30], {}{}}})", name, corners, more);
}

Display display_of(const std::string& screens, const std::string& more = "") {
  return load_display(Scratch().write(
      "d.json", fmt::format(R"({{"version": 1, "screens": [{}]{}}})", screens, more)));
}

TEST(DisplayFile, CutsAGridIntoScreensInsideTheirBezels) {
  const Display wall = display_of(screen_json(
      "w",
      R"(, "grid": [2, 3], "bezels": {"left": 0.25, "top": 0.125}, "upper_right": [4, 3, 0])"));
  ASSERT_EQ(wall.screens.size(), 6);
  EXPECT_EQ(wall.screens[3],
            (Screen{"w-r2c2", {2.25, 1, 0}, {4, 1, 0}, {2.25, 1.875, 0}, {40, 30}}));
  // One diagonal in front of the middle.
  EXPECT_EQ(display_of(screen_json("a")).head, (Pose{{2, 1.5, 5}}));
}

TEST(DisplayFile, IsTheSameWithAByteOrderMarkAndWindowsLineEnds) {
  const std::string text =
      "\xef\xbb\xbf{\r\n\"stereo\": \"Anaglyph\", // red, cyan\r\n\"screens\": [" +
      screen_json("a") + "]\r\n}\r\n";
  EXPECT_EQ(load_display(Scratch().write("mur été.JSON", text)),
            display_of(screen_json("a"), R"(, "stereo": "anaglyph")"));
}

TEST(DisplayFile, NamesWhatIsWrong) {
  const auto corners = [](const char* right, const char* up) {
    return screen_json(
        "a", "",
        fmt::format(R"("lower_left": [0, 0, 0], "lower_right": [{}], "upper_left": [{}])", right,
                    up));
  };
  const std::string good = screen_json("a");
  const std::array<std::string, 3> cases[]{
      {"", "", "d.json: screens: needs at least one"},
      {good, R"(, "eye_distanse": 1)", "Did you mean 'eye_distance'?"},
      {screen_json("a", R"(, "bezel": 0)"), "",
       "screens[0]: unknown key 'bezel'\n  Did you mean 'bezels'?"},
      {good, R"(, "stereo": "anaglyf")", "Did you mean 'anaglyph'?"},
      {corners("0, 0, 0", "0, 3, 0"), "", "has no area"},
      {corners("4, 0, 0", "2, 0, 0"), "", "the angle at lower_left is 0.0 degrees"},
      {corners("4, 0, 0", "0.2, 3, 0"), "", "is not a rectangle"},
      {corners("1e300, 0, 0", "0, 3, 0"), "", "must lie within"},
      {corners("400, 0, 0", "0, 3, 0"), "", "100 times as wide as high"},
      {screen_json("a", R"(, "upper_right": [4, 3, 1])"), "", "put this one at [4, 3, 0]"},
      {good + "," + screen_json("A"), "", "two screens are named 'A'"},
      {screen_json("../a"), "", "'../a' cannot be a screen's name"},
      {screen_json(""), "", "cannot be a screen's name"},
      {screen_json("a", R"(, "bezels": 12)"), "", "not in pixels"},
      {screen_json("a", R"(, "bezels": -1)"), "", "cannot be negative"},
      {screen_json("a", R"(, "grid": [0, 2])"), "", "each must be 1 or more"},
      {screen_json("a", R"(, "grid": [2000000000, 2000000000])"), "", "at most 256 screens"},
      {R"({"name": "a", "resolution": [16385, 9000], )" + unit_corners + "}", "",
       "from 1 to 16384"},
      {good, R"(, "head": [1, 1, -2])", "the head is behind screen 'a'"},
      {good, R"(, "head": [9, 1, 0])", "the head is in the plane of screen 'a'"},
      {good, R"(, "head": [0, 0, 2000])", "the head must be within 500"},
      {good, R"(, "head": {"position": [1, 1, 1], "orientation": [0, 0, 0, 0]})", "of length 1"},
      {corners("0, 0, 4", "0, 3, 0") + "," + screen_json("b"), "", "'head' is missing"},
      {corners("4000, 0, 0", "0, 3000, 0"), R"(, "stereo": "anaglyph")", "default is in metres"},
      {good, R"(, "eye_distance": -1)", "eye_distance cannot be -1"}};
  for (const std::array<std::string, 3>& wrong : cases)
    EXPECT_TRUE(mentions(error_of([&] { display_of(wrong[0], wrong[1]); }), wrong[2]));
  const auto newer = [] {
    std::ignore = load_display(Scratch().write("d.json", R"({"version": 2})"));
  };
  EXPECT_TRUE(mentions(error_of(newer), "needs a newer weft"));
}

TEST(Stereo, PacksEachModeAsItIsDefined) {
  const auto greys = [](std::initializer_list<std::uint8_t> levels) {
    std::vector<Rgba8> pixels;
    for (const std::uint8_t level : levels) pixels.push_back({level, level, level, 255});
    return pixels;
  };
  const std::vector left = greys({0, 10, 20, 30}), right = greys({100, 110, 120, 130});
  const auto pack = [&](Stereo stereo, Extent size) {
    std::vector<Rgba8> pixels;
    const Picture picture = packed(stereo, {2, 2, left}, {2, 2, right}, pixels);
    EXPECT_EQ((Extent{picture.width, picture.height}), size);
    EXPECT_EQ(outputs_of({.screens = {{.size = {2, 2}}}, .stereo = stereo}).at(0).size, size);
    return pixels;
  };
  EXPECT_EQ(pack(Stereo::side_by_side, {4, 2}), greys({0, 10, 100, 110, 20, 30, 120, 130}));
  EXPECT_EQ(pack(Stereo::top_bottom, {2, 4}), greys({0, 10, 20, 30, 100, 110, 120, 130}));
  EXPECT_EQ(pack(Stereo::half_side_by_side, {2, 2}), greys({5, 105, 25, 125}));
  EXPECT_EQ(pack(Stereo::half_top_bottom, {2, 2}), greys({10, 20, 110, 120}));
  EXPECT_EQ(pack(Stereo::anaglyph, {2, 2})[1], (Rgba8{10, 110, 110, 255}));

  // What is clear has no colour to give.
  const std::vector<Rgba8> edge{{200, 100, 0, 255}, {0, 0, 0, 0}};
  std::vector<Rgba8> pixels;
  EXPECT_EQ(packed(Stereo::half_side_by_side, {2, 1, edge}, {2, 1, edge}, pixels).pixels[0],
            (Rgba8{200, 100, 0, 128}));
}

}  // namespace
}  // namespace weft::test
