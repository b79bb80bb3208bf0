#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <iterator>

#include "program.h"

namespace weft::test {
namespace {

/// pair.json is two screens of 96x128 that fill a field of view of 90 degrees.
class Screens : public Program {
 protected:
  Screens() {
    folder.write("pair.json", R"({"head": [0, 0, 0.64], "screens": [{"name": "w", "grid": [2, 1],
      "resolution": [96, 128], "lower_left": [-0.96, -0.64, 0], "lower_right": [0.96, -0.64, 0],
      "upper_left": [-0.96, 0.64, 0]}]})");
  }

  [[nodiscard]] std::vector<Rgba8> beside(const std::string& first,
                                          const std::string& second) const {
    const DecodedPicture halves[]{png(first), png(second)};
    std::vector<Rgba8> pixels;
    for (std::ptrdiff_t y = 0; y < halves[0].height; ++y)
      for (const DecodedPicture& half : halves)
        std::copy_n(half.pixels.begin() + y * half.width, half.width, std::back_inserter(pixels));
    return pixels;
  }

  static inline const std::string slice = "weft render" + ramp + "--slice z --camera iso ";
};

TEST_F(Screens, OfAFilmAreFilesThatJoinToThePlainFilm) {
  EXPECT_EQ(ok(slice + "--orbit --frames 2 --display pair.json -o a.png"),
            "a_w-r1c1_0000.png\na_w-r1c2_0000.png\na_w-r1c1_0001.png\na_w-r1c2_0001.png\n");
  ok(slice + "--orbit --frames 2 --size 192x128 --fov 90 -o b.png");
  EXPECT_EQ(beside("a_w-r1c1_0001.png", "a_w-r1c2_0001.png"), png("b_0001.png").pixels);

  ok(slice + "--display pair.json -o c.png");
  ok(slice + "--display pair.json --head 0.3,0,0.5 -o d.png");
  EXPECT_NE(bytes("c_w-r1c1.png"), bytes("d_w-r1c1.png"));
}

// A side of over 16384 pixels is drawn in pieces.
TEST_F(Screens, InStereoHoldBothEyesAlsoWhenDrawnInPieces) {
  for (const std::string size : {"40x30", "16400x2", "2x16400"}) {
    const std::string command =
        fmt::format("{}--samples 1 --zoom 4 --eye-angle 20 --size {} --stereo ", slice, size);
    EXPECT_EQ(ok(command + "two-streams -o a.png"), "a_left.png\na_right.png\n");
    ok(command + "side-by-side -o beside.png");
    ok(command + "top-bottom -o above.png");
    std::vector<Rgba8> stacked = png("a_left.png").pixels;
    const std::vector<Rgba8> right = png("a_right.png").pixels;
    EXPECT_NE(stacked, right) << size;
    stacked.insert(stacked.end(), right.begin(), right.end());
    EXPECT_EQ(png("above.png").pixels, stacked) << size;
    EXPECT_EQ(png("beside.png").pixels, beside("a_left.png", "a_right.png")) << size;
  }
}

TEST_F(Screens, OfAPosterAreInTheirPlaces) {
  // The unit square is 20000 pixels a side, and its middle is 1000 pixels off the picture's.
  const std::string square =
      "weft render square.obj --color black --no-shade --samples 1 --no-annotations --fov 90 ";
  ok(square + "--camera 0.45,0.5,0.0001:0.45,0.5,0 --up 0,1,0 --size 32768x4 -o wide.png");
  ok(square + "--camera 0.5,0.55,0.8192:0.5,0.55,0 --up 0,1,0 --size 1x32768 -o tall.png");
  for (const char* name : {"wide.png", "tall.png"}) {
    const std::vector<Rgba8> pixels = png(name).pixels;
    const auto first = std::ranges::find(pixels, 0, &Rgba8::g);
    EXPECT_EQ(first - pixels.begin(), 7384) << name;
    EXPECT_EQ(std::ranges::count(pixels, 0, &Rgba8::g), 20000 * pixels.size() / 32768) << name;
  }
}

TEST_F(Screens, AppearAllOrNotAtAll) {
  folder.write("a_w-r1c1.png", "older");
  std::filesystem::create_symlink("/dev/full", folder.path("a_w-r1c2.png"));
  const Outcome outcome = shell(slice + "--display pair.json -o a.png");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.err, "a_w-r1c2.png: No space left"));
  EXPECT_EQ(bytes("a_w-r1c1.png"), "older");
}

TEST_F(Screens, RefuseFlagsThatDoNotFit) {
  const std::pair<const char*, const char*> cases[]{
      {"--size 32769x32768", "must be from 1 to 32768"},
      {"--size 32768x9 --stereo side-by-side -o a.jpg", "a JPEG has at most 65500"},
      {"--size 33x20 --stereo half-side-by-side", "Make the size even"},
      {"--stereo anaglif", "Did you mean 'anaglyph'?"},
      {"--eye-angle 3", "needs --stereo"},
      {"--head 0,0,1", "needs --display"},
      {"--display pair.json --head 0,0,-1", "--head: the head is behind screen 'w-r1c1'"},
      {"--display pair.json --size 8x8", "does not go with --display"}};
  for (const auto& [flags, cause] : cases)
    EXPECT_TRUE(refuses(std::string("weft render absent.nrrd -o a.png ") + flags, 2, cause));
  EXPECT_TRUE(refuses("weft render demo --size 32768x8 -o a.mp4", 2, "has from 1 to 16384"));
  EXPECT_TRUE(refuses("weft render demo --display absent.json -o a.png", 1, "absent.json"));
  EXPECT_TRUE(refuses("weft render demo --display pair.json -o a.png --save-scene pair.json", 2,
                      "is an input"));
}

}  // namespace
}  // namespace weft::test
