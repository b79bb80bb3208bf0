#include "series.h"

namespace weft::test {
namespace {

using Probes = Series;

TEST_F(Probes, InterpolateInARegularGridOnAnyRanks) {
  const std::string words =
      " probe" + ramp +
      "--spacing 2,1,1 --origin -2,0,0 --line -3,2,1:5,2,1 --samples 5 --point 4,0,0";
  const std::string table = R"(x,y,z,distance,scalars
-3,2,1,0,
-1,2,1,2,5
1,2,1,4,15
3,2,1,6,25
5,2,1,8,
4,0,0,0,30
)";
  const Outcome outcome = shell("weft" + words);
  EXPECT_EQ(outcome.out, table);
  EXPECT_TRUE(mentions(outcome.err, "no values at 2 of 6 points"));
  EXPECT_EQ(ok("on 3 weft" + words + " -o t.csv"), "t.csv\n");
  EXPECT_EQ(bytes("t.csv"), table);
}

TEST_F(Probes, GiveComponentsAndKeepNamesAsText) {
  folder.write("a.vti", R"xml(<VTKFile type="ImageData">
      <ImageData WholeExtent="0 2 0 1 0 0" Origin="0 0 0" Spacing="1 1 1">
      <Piece Extent="0 2 0 1 0 0"><CellData>
      <DataArray type="Float32" Name="=f(a,&quot;b&quot;)" format="ascii">0.1 0.5</DataArray>
      <DataArray type="Int16" Name="u, v" NumberOfComponents="2" format="ascii">0 4 8 -4</DataArray>
      </CellData></Piece></ImageData></VTKFile>)xml");
  EXPECT_EQ(ok("weft probe a.vti --point .5,.5,0 --flat"),
            R"csv(x,y,z,"'=f(a,""b"")","u, v_x","u, v_y")csv"
            "\n0.5,0.5,0,0.1,0,4\n");
  EXPECT_TRUE(ok(R"(weft probe a.vti --point .5,.5,0 --field 'u\, v')").ends_with("0,2,2\n"));
}

TEST_F(Probes, GoThroughTime) {
  EXPECT_EQ(ok("weft probe series.nrrd --point .5,.5,.5 --time all"),
            "time,x,y,z,scalars\n0,0.5,0.5,0.5,0\n1,0.5,0.5,0.5,1\n2,0.5,0.5,0.5,2\n"
            "3,0.5,0.5,0.5,4\n");
  write_case();
  write_step("run/0", 1, 2);
  write_step("run/0.5", 3, 5);
  ok("cp run/0/p run/0.5/T");
  EXPECT_EQ(ok("on 2 weft probe run --point 1.5,.5,.5 --point 3,0,0 --flat --field p,T --time all"),
            "time,x,y,z,p,T\n0,1.5,0.5,0.5,2,\n0,3,0,0,,\n0.5,1.5,0.5,0.5,5,2\n0.5,3,0,0,,\n");
}

TEST_F(Probes, SayWhatIsWrong) {
  EXPECT_TRUE(refuses("weft probe demo:4", 2, "--point"));
  EXPECT_TRUE(refuses("weft probe demo:4 --line 0,0,0", 2, "two points"));
  EXPECT_TRUE(refuses("weft probe demo:4 demo:5 --point 0,0,0", 2, "one input"));
  EXPECT_TRUE(refuses("weft probe demo:4 --point 0,0,0 -o square.obj", 2, ".csv"));
  EXPECT_TRUE(refuses("weft probe demo:4 --point 0,0,0 --field sped -o t.csv", 1, "'speed'"));
  EXPECT_TRUE(refuses("weft probe square.obj --point 0,0,0", 1, "surface mesh"));
}

}  // namespace
}  // namespace weft::test
