#include "read_movie.h"
#include "series.h"

namespace weft::test {
namespace {

class Movies : public Series {
 protected:
  [[nodiscard]] DecodedMovie movie(const std::string& name) const {
    return read_movie(folder.path(name));
  }
};

TEST_F(Movies, HoldEveryStepInAFormThatPlaysEverywhere) {
  EXPECT_EQ(ok("weft render series.nrrd --fps 2.5 -o 'a:b%d.MP4'" + gray), "a:b%d.MP4\n");
  const DecodedMovie film = movie("a:b%d.MP4");
  EXPECT_EQ(film.coding, "h264 yuv420p tv bt709");
  EXPECT_EQ(film.frames_per_second, 2.5);
  EXPECT_NEAR(film.seconds, 1.6, 1e-3);
  ASSERT_EQ(film.frames.size(), 4);
  const std::array values{0, 1, 2, 4};
  for (std::size_t i = 0; i < values.size(); ++i)
    EXPECT_NEAR(middle_of(film.frames[i]).g, 255.0 * values[i] / 4, 4);
  EXPECT_LT(bytes("a:b%d.MP4").find("moov"), bytes("a:b%d.MP4").find("mdat"));
}

TEST_F(Movies, KeepTheirColoursAtOddSizes) {
  ok("weft render square.obj --color '#20c040' --no-shade --background '#e01020' --zoom 0.5 "
     "--size 65x47 -o odd.mp4");
  const DecodedPicture frame = movie("odd.mp4").frames.at(0);
  EXPECT_EQ(frame.width, 66);
  EXPECT_EQ(frame.height, 48);
  for (const auto& [pixel, expected] : {std::pair{middle_of(frame), Rgba8{0x20, 0xc0, 0x40}},
                                        {frame.pixels.back(), Rgba8{0xe0, 0x10, 0x20}}}) {
    EXPECT_NEAR(pixel.r, expected.r, 4);
    EXPECT_NEAR(pixel.g, expected.g, 4);
    EXPECT_NEAR(pixel.b, expected.b, 4);
  }
  ok("weft render square.obj --size 1x1 --orbit --frames 3 -o dot.mp4");
  EXPECT_EQ(movie("dot.mp4").frames.size(), 3);
}

TEST_F(Movies, AppearWholeOrNotAtAll) {
  write_case();
  for (const int time : {1, 2, 3}) write_step("run/" + std::to_string(time), time, 0);
  folder.write("old.mp4", "old");
  ok("truncate -s 150 run/3/p");
  EXPECT_TRUE(refuses("weft render run --range 0,4 -o old.mp4" + gray, 1, "run/3/p"));
  EXPECT_TRUE(refuses("weft render demo -o no/a.mp4", 1, "no/a.mp4"));
  EXPECT_TRUE(refuses("ulimit -f 2; weft render demo:9 --size 99x99 --orbit --frames 9 -o old.mp4",
                      1, "too large"));
}

TEST_F(Movies, SurviveTheEndOfTheirRanks) {
  write_case();
  for (const int time : {1, 2, 3}) write_step("run/" + std::to_string(time), time, 0);
  // mpirun's status after a signal is its own affair.
  const Outcome outcome = shell(
      waiting + "ASAN_OPTIONS=detect_leaks=0 '" WEFT_LAUNCHER "' -n 2 \"$program\" render " +
      "run --follow --idle 100 -o f.mp4" + gray + "2>log &\nsays 'after time 3'; kill $!; wait");
  EXPECT_EQ(movie("f.mp4").frames.size(), 3) << outcome.err << bytes("log");
}

}  // namespace
}  // namespace weft::test
