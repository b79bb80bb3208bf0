#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "shots.h"

namespace weft::test {
namespace {

void on_one_and_three_ranks(const std::function<void(Renderer&)>& use) {
  for (const int ranks : {1, 3})
    run_on_threads(ranks, [&](Communicator& communicator) {
      Renderer renderer(communicator, options_for(fastest_cpu()));
      use(renderer);
    });
}

double linear(const Vec3& at) { return at.x + 2 * at.y - at.z; }

/// Two unit cubes along x, where p is 1 and 2, and 7 on the inlet at x = 0.
DataSpec write_duct(const Scratch& scratch) {
  const auto write = [&](const std::string& name, std::string_view type, std::string_view body) {
    scratch.write(
        "duct/" + name,
        fmt::format("FoamFile {{ version 2.0; format ascii; class {}; }}\n{}\n", type, body));
  };
  const std::string mesh = "constant/polyMesh/";
  write("system/controlDict", "dictionary", "");
  write(mesh + "points", "vectorField",
        "12((0 0 0) (0 1 0) (0 1 1) (0 0 1) (1 0 0) (1 1 0) (1 1 1) (1 0 1)"
        "   (2 0 0) (2 1 0) (2 1 1) (2 0 1))");
  write(mesh + "faces", "faceList",
        "11(4(4 5 6 7) 4(3 2 1 0) 4(0 1 5 4) 4(1 2 6 5) 4(2 3 7 6) 4(3 0 4 7)"
        "   4(4 5 9 8) 4(5 6 10 9) 4(6 7 11 10) 4(7 4 8 11) 4(8 9 10 11))");
  write(mesh + "owner", "labelList", "11(0 0 0 0 0 0 1 1 1 1 1)");
  write(mesh + "neighbour", "labelList", "1(1)");
  write(mesh + "boundary", "polyBoundaryMesh",
        "2(inlet { type patch; nFaces 1; startFace 1; } walls { type wall; nFaces 9; startFace 2; "
        "})");
  write("1/p", "volScalarField",
        "internalField nonuniform List<scalar> 2(1 2); boundaryField {"
        "  inlet { type fixedValue; value uniform 7; } walls { type zeroGradient; } }");
  return {scratch.path("duct")};
}

/// Four triangles around (1, 1, 0), with a linear point field and vectors on the triangles.
DataSpec write_fan(const Scratch& scratch) {
  return {scratch.write("fan.vtk", R"(# vtk DataFile Version 3.0
fan
ASCII
DATASET POLYDATA
POINTS 5 float
0 0 0  2 0 0  2 2 0  0 2 0  1 1 0
POLYGONS 4 16
3 0 1 4  3 1 2 4  3 2 3 4  3 3 0 4
POINT_DATA 5
FIELD arrays 1
f 1 5 float
0 2 6 4 3
CELL_DATA 4
FIELD arrays 1
v 3 4 float
3 4 0  0 0 1  0 -2 0  0 0 5
)")};
}

std::vector<double> values_of(const ProbeResult& result, const std::string& name) {
  const auto found = std::ranges::find(result.fields, name, &ProbedField::name);
  return found == result.fields.end() ? std::vector<double>() : found->values;
}

TEST(ValuesAt, FollowALayersDataAndTransform) {
  const Scratch scratch;
  for (const bool listed : {false, true})
    for (const LayerType type : {LayerType::volume, LayerType::surface}) {
      const Scene scene = plain_scene(write_ramp(scratch, 0),
                                      {{},
                                       {.type = type,
                                        .data = write_cube(scratch, linear, listed),
                                        .transform = {2, 0, 0, 10, 0, 1, 0, 0, 0, 0, 1, 0}}});
      on_one_and_three_ranks([&](Renderer& renderer) {
        const auto f_at = [&](const Triple& at) {
          return values_of(renderer.values_at(scene, 1, at), "f").at(0);
        };
        EXPECT_NEAR(f_at({13, 2.25, 6.5}), linear({1.5, 2.25, 6.5}), 1e-4);
        EXPECT_NEAR(f_at({13, 2.25, 8.00003}), linear({1.5, 2.25, 8}), 1e-4);
        EXPECT_TRUE(std::isnan(f_at({13, 2.25, 8.1})));
        EXPECT_TRUE(mentions(error_of([&] { std::ignore = renderer.values_at(scene, 2, {}); }),
                             "no layer 3"));
      });
    }
}

TEST(ValuesAt, AreThoseOfThePatchOrCellThatShows) {
  const Scratch scratch;
  const Scene scene =
      plain_scene(write_duct(scratch), {{.type = LayerType::surface},
                                        {.type = LayerType::threshold, .between = {0, 1.5}},
                                        {.type = LayerType::threshold, .between = {1.5, 3}}});
  on_one_and_three_ranks([&](Renderer& renderer) {
    EXPECT_EQ(values_of(renderer.values_at(scene, 0, {-2e-6, 0.3, 0.6}), "p"), std::vector{7.0});
    EXPECT_EQ(values_of(renderer.values_at(scene, 0, {1.5, 1.000002, 0.6}), "p"), std::vector{2.0});
    EXPECT_EQ(values_of(renderer.values_at(scene, 1, {1, 0.3, 0.6}), "p"), std::vector{1.0});
    EXPECT_EQ(values_of(renderer.values_at(scene, 2, {1, 0.3, 0.6}), "p"), std::vector{2.0});
  });
}

TEST(ValuesAt, AreThoseOfAMeshsNearestPrimitive) {
  const Scratch scratch;
  const Scene scene{.data = write_fan(scratch)};
  on_one_and_three_ranks([&](Renderer& renderer) {
    const ProbeResult inside = renderer.values_at(scene, 0, {1.25, 1.75, 0.01});
    EXPECT_NEAR(values_of(inside, "f").at(0), linear({1.25, 1.75, 0}), 1e-6);
    EXPECT_EQ(values_of(inside, "v"), (std::vector{0.0, -2.0, 0.0}));
    EXPECT_NEAR(values_of(renderer.values_at(scene, 0, {3, 0.5, 1}), "f").at(0),
                linear({2, 0.5, 0}), 1e-6);
  });
}

TEST(Distribution, CountsThePointsOfGridsAndCells) {
  const Scratch scratch;
  std::vector<double> expected(5);
  for (int i = 0; i < 729; ++i)
    ++expected[std::min((i % 9 + 2 * (i / 9 % 9) - i / 81 + 8) * 5 / 32, 4)];
  for (const bool listed : {false, true}) {
    const Scene scene{.data = write_cube(scratch, linear, listed)};
    on_one_and_three_ranks([&](Renderer& renderer) {
      const Distribution found = renderer.distribution(scene, 0, "f", {}, 5);
      EXPECT_EQ(found.range, (Range{-8, 24}));
      EXPECT_EQ(found.counts, expected);
      const Distribution slopes = renderer.distribution(scene, 0, "grad(f)", 1, 3);
      for (const double end : slopes.range.value()) EXPECT_NEAR(end, 2, 1e-4);
      EXPECT_EQ(std::reduce(slopes.counts.begin(), slopes.counts.end()), 729);
      EXPECT_TRUE(mentions(
          error_of([&] { std::ignore = renderer.distribution(scene, 0, "g", {}, 5); }), "'g'"));
      EXPECT_TRUE(mentions(
          error_of([&] { std::ignore = renderer.distribution(scene, 0, "f", {}, 0); }), "bins"));
    });
  }
}

TEST(Distribution, CountsThePrimitivesOfAMesh) {
  const Scratch scratch;
  const Scene scene{.data = write_fan(scratch)};
  on_one_and_three_ranks([&](Renderer& renderer) {
    const Distribution lengths = renderer.distribution(scene, 0, "v", {}, 3);
    EXPECT_EQ(lengths.range, (Range{1, 5}));
    EXPECT_EQ(lengths.counts, (std::vector{2.0, 0.0, 2.0}));
    const Distribution ys = renderer.distribution(scene, 0, "v", 1, 2);
    EXPECT_EQ(ys.range, (Range{-2, 4}));
    EXPECT_EQ(ys.counts, (std::vector{3.0, 1.0}));
    EXPECT_EQ(renderer.distribution(scene, 0, "f", {}, 3).counts, (std::vector{1.0, 2.0, 1.0}));
  });
}

TEST(HiddenLayers, AreNotExtracted) {
  const Scratch scratch;
  const Layer shown{.data = write_ramp(scratch, 0)};
  const Layer hidden{.data = write_ramp(scratch, 5), .visible = false};
  run_on_threads(3, [&](Communicator& ranks) {
    Renderer renderer(ranks, options_for(fastest_cpu()));
    renderer.extract(plain_scene({}, {hidden, shown}), scratch.path("both.stl"));
    renderer.extract(plain_scene({}, {shown}), scratch.path("one.stl"));
  });
  EXPECT_EQ(read_file(scratch.path("both.stl")), read_file(scratch.path("one.stl")));
}

}  // namespace
}  // namespace weft::test
