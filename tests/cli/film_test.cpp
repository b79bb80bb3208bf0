#include <algorithm>

#include "series.h"

namespace weft::test {
namespace {

using Films = Series;

TEST_F(Films, HaveOneRangeOverAllSteps) {
  ok("weft render series.nrrd --time all -o f.png" + gray);
  EXPECT_EQ(quarters(), (std::vector{0, 1, 2, 4}));
  write_case();
  write_step("run/0", 1, 0);
  write_step("run/0.5", 2, 4);
  write_step("run/10", 3, 3);
  ok("rm f_*; on 2 weft render run --time all -o f.png" + gray);
  EXPECT_EQ(quarters(), (std::vector{1, 2, 3}));
}

TEST_F(Films, BeginOnceTheirFieldExists) {
  write_case();
  for (const int time : {0, 1, 2, 3, 4}) write_step("run/" + std::to_string(time), time, 0);
  ok("for time in 2 3 4; do cp run/$time/p run/$time/T; done");
  for (const char* flags : {"--time all", "--follow --idle 0.01"}) {
    const Outcome outcome =
        shell("rm -f f_*; weft render run -o f.png" + gray + "--color T --range 0,4 " + flags);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(mentions(outcome.err, "starting at time 2"));
    EXPECT_EQ(quarters(), (std::vector{2, 3, 4}));
  }
}

TEST_F(Films, SpreadTheStepsOverAnOrbit) {
  const std::string orbit = "weft render series.nrrd --time all --orbit 10 -o f.png" + gray;
  ok(orbit + "--frames 2");
  EXPECT_EQ(quarters(), (std::vector{0, 4}));
  ok(orbit);
  EXPECT_EQ(quarters(), (std::vector{0, 1, 2, 4}));
  ok(orbit + "--frames 8");
  EXPECT_EQ(quarters(), (std::vector{0, 0, 1, 1, 2, 2, 4, 4}));
}

TEST_F(Films, OrbitAnticlockwiseAndLoop) {
  const std::string box = "weft render" + ramp + "--surface --size 48x32 ";
  EXPECT_EQ(ok(box + "--camera 9.5,1,.5:1.5,1,.5 --orbit --frames 4 -o f.png"),
            "f_0000.png\nf_0001.png\nf_0002.png\nf_0003.png\n");
  // The ramp rises along x, so it runs to the left as seen from +y, and to the right from -y.
  const auto rises_to_the_right = [&](const std::string& name) {
    const std::vector<Rgba8> pixels = png(name).pixels;
    return pixels.at(16 * 48 + 30).g > pixels.at(16 * 48 + 18).g;
  };
  EXPECT_FALSE(rises_to_the_right("f_0001.png"));
  EXPECT_TRUE(rises_to_the_right("f_0003.png"));
  ok(box + "--orbit -90 --frames 2 -o f.png && " + box + "--azimuth -90 -o end.png");
  EXPECT_EQ(bytes("f_0001.png"), bytes("end.png"));
}

TEST_F(Films, KeepALongSubjectInViewAllTheWayRound) {
  ok("weft render" + ramp + "--spacing 9,1,1 --surface --color red --no-shade --camera +x " +
     "--size 48x48 --orbit --frames 8 -o f.png");
  for (int frame = 0; frame < 8; ++frame) {
    const auto pixels = png("f_000" + std::to_string(frame) + ".png").pixels;
    EXPECT_LT(pixels.at(24 * 48 + 24).g, 255) << frame;
    for (int row = 0; row < 48; ++row)
      EXPECT_EQ(std::min(pixels.at(row * 48).g, pixels.at(row * 48 + 47).g), 255) << frame;
  }
}

TEST_F(Films, RefuseFlagsThatDoNothing) {
  EXPECT_TRUE(refuses("weft render demo --frames 9 -o f.png", 2, "--orbit"));
  EXPECT_TRUE(refuses("weft render demo --fps 9 -o f.png", 2, ".mp4"));
  EXPECT_TRUE(refuses("weft render demo --idle 9 -o f.png", 2, "--follow"));
  EXPECT_TRUE(refuses("weft render demo --fps 0 -o f.mp4", 2, "above 0"));
  EXPECT_TRUE(refuses("weft render demo --transparent -o f.mp4", 2, "transparency"));
}

class Following : public Series {
 protected:
  Following() { write_case(); }

  /// Runs `solver` while weft follows the case, and then stops weft.
  [[nodiscard]] Outcome follow(const std::string& flags, const std::string& solver) const {
    return shell(waiting + "timeout 120 \"$program\" render run --follow -o f.png" + gray + flags +
                 " 2>log &\n" + solver + "\nkill -INT $!; wait $!");
  }
};

TEST_F(Following, KeepsTheFirstRealRange) {
  write_step("run/0", 7, 7);
  write_step("later/1", 0, 4);
  write_step("later/2", 1, 2);
  write_step("later/3", 3, 100);
  const Outcome outcome = follow("", R"(
      await -e f_0000.png; mv later/1 run; await -e f_0001.png
      mv later/2 later/3 run; await -e f_0003.png)");
  EXPECT_EQ(outcome.status, 0) << bytes("log");
  EXPECT_EQ(outcome.out, "f_0000.png\nf_0001.png\nf_0002.png\nf_0003.png\n");
  EXPECT_EQ(quarters(), (std::vector{2, 0, 1, 3}));
}

TEST_F(Following, WaitsForAHalfWrittenStepAndPassesAPurgedOne) {
  write_step("run/1", 0, 4);
  for (const int time : {2, 3, 4}) write_step("later/" + std::to_string(time), time, 0);
  const Outcome outcome = follow("", R"(
      half() { mkdir run/$1; head -c 150 later/$1/p > run/$1/p; sleep 0.3; }
      await -e f_0000.png; half 2; [ -e f_0001.png ] && exit 98
      cp later/2/p run/2; await -e f_0001.png
      half 3; rm -r run/1 run/3; mv later/4 run; await -e f_0002.png)");
  EXPECT_EQ(outcome.status, 0) << bytes("log");
  EXPECT_EQ(quarters(), (std::vector{0, 2, 4}));
}

TEST_F(Following, ReportsAStepThatStaysBrokenAndGoesOn) {
  for (const int time : {1, 2, 3}) write_step("run/" + std::to_string(time), time, 0);
  const Outcome outcome = shell(
      "truncate -s 150 run/2/p; export OMPI_MCA_odls_base_sigkill_timeout=0; on 2 weft render run "
      "--follow " +
      gray + "--idle 0.1 --range 0,4 -q -o f.png");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(count_of(outcome.err, "run/2/p"), 1) << outcome.err;
  EXPECT_TRUE(mentions(outcome.err, "1 of 3 steps"));
  EXPECT_EQ(quarters(), (std::vector{1, 3}));
}

TEST_F(Following, StartsWhereAskedAndEndsWhenIdle) {
  const std::string follow = "weft render run --follow --idle 0.05 --range 0,4 -o f.png" + gray;
  EXPECT_TRUE(refuses(follow, 1, "no time step appeared"));
  for (const int time : {1, 2, 3}) write_step("run/" + std::to_string(time), time, 0);
  EXPECT_TRUE(refuses(follow + "--color q --time last", 1, "no field 'q'"));
  ok(follow + "--time last");
  EXPECT_EQ(quarters(), (std::vector{3}));
  ok(follow + "--time 2");
  EXPECT_EQ(quarters(), (std::vector{2, 3}));
  const Outcome outcome = shell("truncate -s 150 run/3/p; " + follow);
  EXPECT_EQ(outcome.out, "f_0000.png\nf_0001.png\n");
  EXPECT_TRUE(mentions(outcome.err, "time 3 is left out"));
  EXPECT_EQ(outcome.status, 0);
}

TEST_F(Following, KeepsUpWithAGrowingCollection) {
  std::string entries;
  for (const std::string time : {"1", "2"}) {
    folder.write(time + ".vtu", R"(<VTKFile type="UnstructuredGrid"><UnstructuredGrid>
      <Piece NumberOfPoints="4" NumberOfCells="1"><Points>
      <DataArray type="Float32" NumberOfComponents="3" format="ascii">0 0 0 3 0 0 0 3 0 0 0 1
      </DataArray></Points><Cells>
      <DataArray type="Int32" Name="connectivity" format="ascii">0 1 2 3</DataArray>
      <DataArray type="Int32" Name="offsets" format="ascii">4</DataArray>
      <DataArray type="UInt8" Name="types" format="ascii">10</DataArray></Cells>
      <CellData><DataArray type="Float32" Name="p" format="ascii">)" +
                                    time +
                                    "</DataArray></CellData></Piece></UnstructuredGrid></VTKFile>");
    entries.append("<DataSet timestep='")
        .append(time)
        .append("' file='")
        .append(time)
        .append(".vtu'/>");
    folder.write(time + ".pvd",
                 "<VTKFile type='Collection'><Collection>" + entries + "</Collection></VTKFile>");
  }
  ok(waiting + "timeout 120 \"$program\" render 1.pvd --follow --range 0,4 -o f.png" + gray + R"(&
      await -e f_0000.png; head -c 90 2.pvd > 1.pvd; sleep 0.2; cp 2.pvd 1.pvd
      await -e f_0001.png; kill $!; wait $!)");
  EXPECT_EQ(quarters(), (std::vector{1, 2}));
}

}  // namespace
}  // namespace weft::test
