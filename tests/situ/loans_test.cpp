// When arrays are read, and what becomes of a solver's mistakes.

#include <sys/mman.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <numeric>

#include "situ/solver.h"

namespace weft::test {
namespace {

/// Floats that end `slack` bytes before a page which is never readable.
class Guarded {
 public:
  Guarded(std::size_t count, std::size_t slack)
      : pages_(static_cast<char*>(
            mmap(nullptr, 2 * room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
        values(reinterpret_cast<float*>(pages_ + room - slack) - count, count) {}
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded() { munmap(pages_, 2 * room); }

  void allow(int access) { ASSERT_EQ(mprotect(pages_, room, access), 0); }

 private:
  static constexpr std::size_t room = 1 << 16;
  char* pages_;

 public:
  std::span<float> values;
};

HeldGrid cube_of(const float* values, std::int64_t side) {
  return {{side, side, side},
          {},
          {1, 1, 1},
          {{{{{"scalars", array_at(values)}}}, {}, {side, side, side}}}};
}

TEST(Loans, AreReadOnlyInsideCallsAndNeverWritten) {
  const Scratch scratch;
  const auto ranks = std::move(thread_ranks(1)[0]);
  for (const std::size_t slack : {0, 512}) {
    Guarded memory(11 * 11 * 11, slack);
    Situ situ(*ranks, {.device = "cpu", .threads = 2});
    situ.hold("a", cube_of(memory.values.data(), 11));
    const DataSpec file = write_volume(scratch, {11, 11, 11}, hills(0));
    Scene scene = plain_scene(
        file, {hazy_volume(), {.type = LayerType::isosurface}, {.type = LayerType::slice}});
    Scene own = scene;
    own.data = {"held:a"};
    for (const unsigned step : {1, 2}) {
      scene.data = write_volume(scratch, {11, 11, 11}, hills(step));
      memory.allow(PROT_READ | PROT_WRITE);
      std::ranges::copy(read_file(scene.data.path), reinterpret_cast<char*>(memory.values.data()));
      memory.allow(PROT_READ);
      const Picture picture = situ.render(own).picture;
      memory.allow(PROT_NONE);
      EXPECT_TRUE(same_picture(image_of(picture), render(scene))) << "step " << step;
    }
    memory.allow(PROT_READ);
    std::ignore = situ.serve(own, {.port = 0});
    situ.start(own);
    situ.release("a");
    memory.allow(PROT_NONE);
    for (int step = 0; step < 3; ++step) EXPECT_FALSE(situ.step(step));
    situ.linger(0);
    situ.finish([&](const SituPicture& made) {
      EXPECT_TRUE(same_picture(image_of(made.picture), render(scene)));
    });
    EXPECT_TRUE(mentions(error_of([&] { std::ignore = situ.render(own, Arrays::unchanged); }),
                         "no rank holds held:a"));
    EXPECT_TRUE(same_picture(image_of(situ.render(scene).picture), render(scene)));
  }
}

TEST(Loans, AreUsedInPlaceWhereTheyLieAsWeftWouldLayThem) {
  Guarded memory(4 * 4 * 4, 512);
  memory.allow(PROT_READ | PROT_WRITE);
  for (std::size_t i = 0; i < memory.values.size(); ++i) memory.values[i] = 60 + i % 4;
  const auto ranks = std::move(thread_ranks(1)[0]);
  Situ situ(*ranks, {.device = "cpu"});
  situ.hold("a", cube_of(memory.values.data(), 4));
  const Scene scene = plain_scene({"held:a"}, {hazy_volume()});
  const Image before = image_of(situ.render(scene).picture);
  // Only a picture that is drawn from the solver's own memory can see a broken promise.
  std::ranges::fill(memory.values, 100);
  EXPECT_FALSE(same_picture(image_of(situ.render(scene, Arrays::unchanged).picture), before));
}

TEST(Loans, ShowAMeshThatChangesInPlace) {
  run_on_threads(2, [](Communicator& ranks) {
    const float z = static_cast<float>(ranks.rank());
    std::vector<float> points{0, 0, z, 1, 0, z, 0, 1, z, 0, 0, z + 1, 2, 2, z};
    std::vector<int> corners{0, 1, 2, 3};
    CellBlock block{{}, array_at(points.data(), 3)};
    block.point_count = 5, block.cell_count = 1, block.shape = CellShape::tetrahedron;
    block.corners = array_at(corners.data(), 4);
    const Scene scene = scene_of("held:a", R"({"type": "surface"})");
    Situ situ(ranks, {.device = "cpu"});
    situ.hold("a", HeldCells{{block}});
    Image last = image_of(situ.render(scene).picture);
    for (const bool moves : {true, false}) {
      if (!ranks.is_root() && moves) points[3] = 3;
      if (!ranks.is_root() && !moves) corners[0] = 4;
      const Image now = image_of(situ.render(scene).picture);
      Situ fresh(ranks, {.device = "cpu"});
      fresh.hold("a", HeldCells{{block}});
      const Image wanted = image_of(fresh.render(scene).picture);
      EXPECT_TRUE(!ranks.is_root() || (same_picture(now, wanted) && !same_picture(now, last)));
      last = now;
    }
  });
}

TEST(Loans, OfPointsMayComeAndGo) {
  run_on_threads(2, [](Communicator& ranks) {
    const std::vector<double> places{0, 0, 1, 2, 2, 1}, masses{1, 2, 3};
    Situ situ(ranks, {.device = "cpu"});
    double covered = 0;
    for (const int count : {0, 2, 3, 0}) {
      CellBlock block{{{{"mass", array_at(masses.data())}}}, array_at(places.data(), 2)};
      block.point_count = ranks.rank() == count % 2 ? count : 0;
      situ.hold("a", HeldCells{{block}});
      const Image seen = image_of(
          situ.render(scene_of("held:a", R"({"type": "surface", "color": "mass"})")).picture);
      if (!ranks.is_root()) continue;
      EXPECT_TRUE(count > 0 ? seen.covered() > covered : seen.covered() == 0) << count;
      covered = seen.covered();
    }
  });
}

TEST(Loans, CarryLinesAndParticlesInTheirPresentFlow) {
  run_on_threads(2, [](Communicator& ranks) {
    const Scene scene =
        scene_of("held:a", R"({"type": "particles", "lifetime": 9}, {"type": "streamlines"})");
    const std::vector<float> axis{0, 1, 2, 3, 4};
    std::vector<float> flow(5 * 5 * 3 * 3);
    const BlockValues values{{{"U", array_at(flow.data(), 3)}}};
    CellBlock cells{values};
    cells.points = {5, 5, 3};
    cells.axes = {array_at(axis.data()), array_at(axis.data()), array_at(&axis[2 * ranks.rank()])};
    const GridBlock box{values, {0, 0, 2 * ranks.rank()}, {5, 5, 3}};
    for (const Held& held :
         {Held(HeldGrid{{5, 5, 5}, {}, {1, 1, 1}, {box}}), Held(HeldCells{{cells}})}) {
      Situ situ(ranks, {.device = "cpu"});
      situ.hold("a", held);
      for (const std::size_t along : {0, 2}) {
        for (std::size_t i = 0; i < flow.size(); ++i) flow[i] = i % 3 == along ? 1.0F + along : 0;
        Situ fresh(ranks, {.device = "cpu"});
        fresh.hold("a", held);
        const Image wanted = image_of(fresh.render(scene).picture);
        const Image seen = image_of(situ.render(scene).picture);
        EXPECT_TRUE(!ranks.is_root() || (wanted.covered() > 0.03 && same_picture(seen, wanted)));
      }
    }
  });
}

TEST(Loans, OfPolyhedraMayCountFromOne) {
  const std::vector<float> points{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1};
  const std::vector<int> corners{4, 3, 1, 3, 2, 3, 1, 2, 4, 3, 2, 3, 4, 3, 3, 1, 4, 2, 3, 4, 5};
  const std::vector<int> starts{1, 18, 22}, shapes{42, 10}, plain{0, 1, 2, 3, 1, 2, 3, 4};
  CellBlock block{{}, array_at(points.data(), 3)};
  block.point_count = 5, block.cell_count = 2, block.shape = CellShape::tetrahedron;
  const auto ranks = std::move(thread_ranks(1)[0]);
  Situ situ(*ranks, {.device = "cpu"});
  const auto draw = [&] {
    situ.hold("a", HeldCells{{block}});
    return image_of(
        situ.render(scene_of("held:a", R"({"type": "surface", "opacity": 0.5})")).picture);
  };
  block.corners = array_at(plain.data(), 4);
  const Image wanted = draw();
  block.corners = array_at(corners.data()), block.starts = array_at(starts.data());
  block.shapes = array_at(shapes.data()), block.index_base = 1;
  EXPECT_TRUE(same_picture(draw(), wanted));
  block.corner_count = 20;
  EXPECT_TRUE(mentions(error_of(draw), "outside `corners`"));
}

TEST(Loans, MayHoldNanInASolverThatTrapsIt) {
  Guarded memory(5 * 5 * 5, 512);
  memory.allow(PROT_READ | PROT_WRITE);
  const std::span values = memory.values;
  std::ranges::fill(values, NAN);
  std::iota(values.begin(), values.begin() + 75, 40);
  const auto ranks = std::move(thread_ranks(1)[0]);
  const Scene scene = plain_scene({"held:a"}, {hazy_volume(), {.type = LayerType::isosurface}});
  constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  if (feenableexcept(traps) < 0) GTEST_SKIP() << "this CPU has no traps";
  Situ situ(*ranks, {.device = "cpu", .threads = 2});
  situ.hold("a", cube_of(values.data(), 5));
  const Picture picture = situ.render(scene).picture;
  EXPECT_EQ(fedisableexcept(traps), traps);
  EXPECT_GT(image_of(picture).covered(), 0.05);
}

TEST(Loans, ReportTheLeastCompleteBlock) {
  run_on_threads(3, [](Communicator& ranks) {
    const Solver solver(ranks, Form::regular, 2);
    HeldGrid grid = std::get<HeldGrid>(solver.blocks());
    if (ranks.rank() == 2) grid.blocks.at(0).completeness = Completeness::partial;
    Situ situ(ranks);
    situ.hold("flow", grid);
    const Scene scene = scene_of("held:flow", R"({"type": "slice"}, {"data": "demo:8"})");
    EXPECT_EQ(situ.render(scene).completeness, Completeness::partial);
    std::ignore = situ.serve(scene, {.port = 0});
    EXPECT_TRUE(situ.status().finished);
    EXPECT_EQ(situ.status().reports.at(0).completeness, Completeness::partial);
    EXPECT_EQ(situ.status().reports.at(1).completeness, Completeness::full);
  });
}

TEST(Loans, ThatAreWrongOnOneRankFailOnAllAndLeaveNoTrace) {
  run_on_threads(2, [](Communicator& ranks) {
    const Solver regular(ranks, Form::regular, 2), listed(ranks, Form::listed, 2);
    const Scene scene = scene_of("held:flow", R"({"type": "slice", "color": "f"})");
    Situ situ(ranks, {.device = "cpu"});
    const auto expect = [&]<class Kind>(const Solver& solver, const char* words,
                                        void (*spoil)(Kind&)) {
      situ.hold("flow", solver.blocks());
      const Image before = image_of(situ.render(scene).picture);
      Kind data = std::get<Kind>(solver.blocks());
      if (!ranks.is_root()) spoil(data);
      situ.hold("flow", data);
      EXPECT_TRUE(mentions(error_of([&] { std::ignore = situ.render(scene); }), words));
      situ.hold("flow", solver.blocks());
      EXPECT_EQ(image_of(situ.render(scene).picture).pixels, before.pixels) << words;
    };
    expect(
        regular, "another kind, size", +[](HeldGrid& grid) { grid.spacing[1] = 2; });
    expect(
        regular, "reaches beyond", +[](HeldGrid& grid) { grid.blocks[0].first[2] += 20; });
    expect(
        regular, "other fields", +[](HeldGrid& grid) { grid.blocks[0].fields.pop_back(); });
    expect(
        regular, "'U' has no array", +[](HeldGrid& grid) { grid.blocks[0].fields[1].values = {}; });
    expect(
        listed, "not among its", +[](HeldCells& cells) { cells.blocks[0].point_count = 3; });
    expect(
        listed, "has 8 points",
        +[](HeldCells& cells) { cells.blocks[0].shape = CellShape::wedge; });
    EXPECT_TRUE(
        mentions(error_of([&] { situ.write(scene, "/no/such/folder/a.png"); }), "/no/such"));
    EXPECT_TRUE(mentions(error_of([&] { situ.serve(scene_of("held:flaw", "{}"), {.port = 0}); }),
                         "no rank holds held:flaw"));
    EXPECT_FALSE(situ.step(1));
  });
}

}  // namespace
}  // namespace weft::test
