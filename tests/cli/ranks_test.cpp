#include <cstdlib>

#include "program.h"

namespace weft::test {
namespace {

using Ranks = Program;

TEST_F(Ranks, GiveTheResultsOfOneProcessOnce) {
  const std::string words = " render demo:20 --volume --iso speed --size 200x150 -o ";
  ok("weft" + words + "one.png");
  const Outcome outcome =
      shell("on 3 weft" + words + "three.png --compositor binary-swap --ranks-per-node 2");
  EXPECT_EQ(outcome.out, "three.png\n");
  EXPECT_EQ(count_of(outcome.err, "isosurface at"), 1) << outcome.err;

  const std::vector<Rgba8> one = png("one.png").pixels;
  const std::vector<Rgba8> three = png("three.png").pixels;
  std::size_t different = 0;
  for (std::size_t i = 0; i < one.size(); ++i)
    different += std::abs(one[i].r - three.at(i).r) > 2 || std::abs(one[i].g - three[i].g) > 2 ||
                 std::abs(one[i].b - three[i].b) > 2;
  EXPECT_LE(different, one.size() / 10'000);
  EXPECT_EQ(ok("on 2 weft info square.obj demo:9 --json"),
            ok("weft info square.obj demo:9 --json"));
}

// The second process draws into rank 0's memory, and the third sends.
TEST_F(Ranks, TakeTurnsAtAFilmAndWriteItInOrder) {
  const std::string words =
      " render demo:12 --iso speed --size 96x64 --orbit 90 --frames 4 -o a.png";
  const std::string names = ok("weft" + words);
  const std::string sums = ok("cksum a*.png; rm a*.png");
  EXPECT_EQ(ok("on 3 weft" + words + " --decomposition time --ranks-per-node 2"), names);
  EXPECT_EQ(ok("cksum a*.png"), sums);
}

TEST_F(Ranks, AllEndWithOneMessageOnWrongUsage) {
  EXPECT_TRUE(refuses("on 2 weft render demo --size big -o a.png", 2, "--size big"));
}

TEST_F(Ranks, AllEndWithOneMessageOnBadData) {
  folder.write("cut.nrrd", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 9 9 9\nencoding: raw\n\n" +
                               std::string(700, 'x'));
  EXPECT_TRUE(refuses("on 3 weft render cut.nrrd -o a.png", 1, "cut.nrrd"));
}

TEST_F(Ranks, AllEndWhenOnlyTheFirstFails) {
  EXPECT_TRUE(refuses("on 3 weft render demo -o no/a.png", 1, "no/a.png"));
}

TEST_F(Ranks, AllEndWhenOnlyTheLastFails) {
  const std::string words = " \"$program\" render square.obj -o a.png ";
  EXPECT_TRUE(refuses("mkdir empty; launch -n 1" + words + ": -n 1 -wdir \"$PWD/empty\"" + words, 1,
                      "square.obj"));
}

}  // namespace
}  // namespace weft::test
