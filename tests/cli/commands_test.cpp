#include <algorithm>
#include <nlohmann/json.hpp>

#include "program.h"

namespace weft::test {
namespace {

using Commands = Program;
using nlohmann::json;

TEST_F(Commands, ExplainThemselves) {
  EXPECT_TRUE(ok("weft --version").starts_with("weft 0."));
  for (const std::string name : {"info", "render", "extract", "probe", "bench"}) {
    EXPECT_TRUE(mentions(ok("weft --help"), "\n  " + name));
    const std::string help = ok("weft " + name + " --help");
    EXPECT_TRUE(mentions(help, "Examples:\n  weft " + name));
    EXPECT_TRUE(mentions(help, "--threads N"));
    EXPECT_EQ(help, ok("weft help " + name));
  }
}

TEST_F(Commands, InfoDescribesAVolume) {
  const json info = json::parse(ok("weft info" + ramp + "--spacing 2,1,1 --origin -1,0,0 --json"));
  EXPECT_EQ(info.at("cells"), 6);
  EXPECT_EQ(info.at("points"), 24);
  EXPECT_EQ(info.at("bounds"), json::parse("[-1, 5, 0, 2, 0, 1]"));
  EXPECT_EQ(info.at("times"), json::array());
  EXPECT_EQ(info.at("fields"), json::parse(R"({"scalars":
      {"association": "point", "components": 1, "type": "uint8", "range": [0, 30]}})"));
  EXPECT_TRUE(mentions(ok("weft info" + ramp), "0 to 30"));
}

TEST_F(Commands, InfoDescribesEachInput) {
  const json info = json::parse(ok("weft info square.obj demo:5x4x3 --json"));
  EXPECT_EQ(info.at(0).at("cells"), 2);
  EXPECT_EQ(info.at(0).at("fields"), json::object());
  EXPECT_EQ(info.at(1).at("points"), 60);
  EXPECT_EQ(info.at(1).at("fields").at("velocity").at("components"), 3);
}

TEST_F(Commands, RenderWritesWhatWasAsked) {
  const std::string square = "weft render square.obj --color red --no-shade --size 40x30 ";
  EXPECT_EQ(ok(square + "--background '#00f' -o 'a b.PNG'"), "a b.PNG\n");
  ok(square + "--transparent -o clear.png && " + square + "-o a.jpg");
  const std::size_t middle = 15 * 40 + 20;
  EXPECT_EQ(png("a b.PNG").width, 40);
  EXPECT_EQ(png("a b.PNG").pixels.at(middle), (Rgba8{255, 0, 0, 255}));
  EXPECT_EQ(png("a b.PNG").pixels.at(0), (Rgba8{0, 0, 255, 255}));
  EXPECT_EQ(png("clear.png").pixels.at(middle), (Rgba8{255, 0, 0, 255}));
  EXPECT_EQ(png("clear.png").pixels.at(0).a, 0);
  EXPECT_LT(read_jpeg(folder.path("a.jpg")).pixels.at(middle).g, 10);
}

TEST_F(Commands, ASavedSceneGivesTheSamePictureFromAnyFolder) {
  for (const std::string& words :
       {std::string("demo:24"), ramp + "--slice z --iso 15 square.obj"}) {
    ok("mkdir -p views && weft render " + words +
       " --size 200x150 --save-scene views/v.json -o flags.png");
    ok("cd views && weft render v.json -o ../scene.png");
    EXPECT_EQ(bytes("flags.png"), bytes("scene.png")) << words;
    const std::vector<Rgba8> pixels = png("scene.png").pixels;
    EXPECT_LT(std::ranges::count(pixels, pixels.at(0)), 200 * 140);
  }
  EXPECT_TRUE(mentions(bytes("views/v.json"), "\"../ramp.raw\""));
}

TEST_F(Commands, ACellFieldIsFlatUnlessInterpolated) {
  folder.write(
      "a.vtk",
      "# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 2 2\n"
      "ORIGIN 0 0 0\nSPACING 1 1 1\nCELL_DATA 2\nSCALARS p float\nLOOKUP_TABLE default\n0 4\n");
  const auto gray_in_the_first_cell = [&](const std::string& flags) {
    ok("weft render a.vtk --slice z --colormap gray --camera .5,.5,4:.5,.5,.5:0,1,0 --size 33x33 "
       "-o a.png " +
       flags);
    return png("a.png").pixels.at(16 * 33 + 16).g;
  };
  EXPECT_EQ(gray_in_the_first_cell(""), 0);
  EXPECT_NEAR(gray_in_the_first_cell("--interpolate"), 64, 2);
}

TEST_F(Commands, ExtractWritesTheGeometry) {
  ok("weft extract" + ramp + "--iso 15 -o iso.ply");
  const json info = json::parse(ok("weft info iso.ply --json"));
  EXPECT_EQ(info.at("bounds"), json::parse("[1.5, 1.5, 0, 2, 0, 1]"));
  EXPECT_EQ(info.at("cells"), 4);
}

TEST_F(Commands, AllTimesGiveAFileEach) {
  folder.write(
      "series.nrrd",
      "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 2 2 2 2\nkinds: space space space time\n"
      "encoding: ascii\n\n0 1 2 3 4 5 6 7 7 6 5 4 3 2 1 0\n");
  // The default camera frames a series as a whole, and so differs from that of one time.
  const std::string render =
      "weft render series.nrrd --slice --camera .5,.5,4:.5,.5,.5 --up 0,1,0 --size 32x32 ";
  EXPECT_EQ(ok(render + "--time all -o t.png"), "t_0000.png\nt_0001.png\n");
  ok(render + "--time first -o first.png && " + render + "-o last.png");
  EXPECT_EQ(bytes("t_0000.png"), bytes("first.png"));
  EXPECT_EQ(bytes("t_0001.png"), bytes("last.png"));
  EXPECT_NE(bytes("first.png"), bytes("last.png"));
  EXPECT_EQ(ok("weft render square.obj --size 8x8 --time all -o t.png"), "t.png\n");
}

TEST_F(Commands, BenchReportsEveryFigure) {
  const json result = json::parse(ok("weft bench square.obj --size 32x32 --frames 3 --json"));
  for (const char* key :
       {"load_ms", "extract_ms", "first_frame_ms", "frame_ms", "frames_per_second"})
    EXPECT_GE(result.at(key).get<double>(), 0) << key;
  EXPECT_EQ(result.at("triangles"), 2);
  EXPECT_TRUE(mentions(ok("weft bench demo:8 --size 32x32 --frames 3"), "median of 3"));
}

TEST_F(Commands, PlanPredictsCompositingAndRecommendsRanks) {
  const json swap =
      json::parse(ok("weft plan --ranks 8 --compositor binary-swap --size 10x8 --json"));
  EXPECT_EQ(swap.at("rounds"), 3);
  EXPECT_EQ(swap.at("messages"), 8 * 3);
  EXPECT_EQ(swap.at("bytes"), 7 * 10 * 8 * 8);
  EXPECT_GT(swap.at("predicted_ms").get<double>(), 0);
  EXPECT_TRUE(mentions(ok("weft plan --triangles 1e8 --memory 0.3 --ranks 8 --network free"),
                       "41.0 times one rank"));
  const json square = json::parse(ok("weft plan square.obj --size 32x32 --fps 0.01 --json"));
  EXPECT_EQ(square.at("ranks"), 1);
  EXPECT_NEAR(square.at("drawn").get<double>(), 0.7, 0.29);
  EXPECT_TRUE(refuses("weft plan", 2, "either --ranks or --fps"));
  EXPECT_TRUE(refuses("weft plan --ranks 4 --volume", 2, "no input"));
}

TEST_F(Commands, NotesGoToStderrUnlessQuiet) {
  const std::string command = "weft render" + ramp + "--iso 99 --size 8x8 -o a.png";
  EXPECT_TRUE(mentions(shell(command).err, "runs from 0 to 30"));
  EXPECT_EQ(shell(command + " --quiet").err, "");
}

TEST_F(Commands, LongWorkShowsProgress) {
  // The picture goes to a pipe that is read only once the program has said what it is doing.
  ok("mkfifo slow.png; weft render square.obj --size 8x8 -o slow.png 2>log &\n"
     "timeout 60 sh -c 'until grep -qs making log; do sleep 0.1; done'; cat slow.png >a.png; wait "
     "$!");
  EXPECT_TRUE(mentions(bytes("log"), "weft: making slow.png"));
  EXPECT_EQ(png("a.png").width, 8);
}

TEST_F(Commands, OneProcessDoesNotStartMpi) {
  // Open MPI could not start with a component that does not exist.
  EXPECT_TRUE(mentions(ok("export OMPI_MCA_pml=absent; weft info square.obj"), "OBJ"));
}

TEST_F(Commands, TraceHasEveryRank) {
  ok("on 2 weft render demo:8 --size 16x16 -o a.png --trace trace.json");
  const json trace = json::parse(bytes("trace.json"));
  std::array<int, 2> spans{};
  for (const json& event : trace.at("traceEvents"))
    spans.at(event.at("pid")) += event.at("ph") == "X";
  EXPECT_GT(std::ranges::min(spans), 2);
}

}  // namespace
}  // namespace weft::test
