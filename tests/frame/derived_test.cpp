// Derived fields and arrows of regular grids.

#include <fmt/core.h>

#include "shots.h"

namespace weft::test {
namespace {

constexpr Index3 sheared_points{7, 6, 9};
constexpr Affine shear{{{2, 0, 0}, {1, 1, 0}, {0, -1, -0.5}}, {10, 20, 30}};

/// Its gradient has the rows (0, 2, 0), (-1, 0, 3) and (0, 0, 4).
Vec3 twist(const Vec3& at) { return {2 * at.y, 3 * at.z - at.x, 4 * at.z}; }

DataSpec write_sheared(const Scratch& scratch, const std::function<Vec3(const Vec3&)>& vector) {
  std::string text =
      "NRRD0004\ntype: double\ndimension: 4\nsizes: 3 7 6 9\nkinds: vector space space space\n"
      "space dimension: 3\nspace directions: none (2,0,0) (1,1,0) (0,-1,-0.5)\n"
      "space origin: (10,20,30)\nencoding: ascii\n\n";
  for (Index3 at{0, 0, 0}; at.z < sheared_points.z; ++at.z)
    for (at.y = 0; at.y < sheared_points.y; ++at.y)
      for (at.x = 0; at.x < sheared_points.x; ++at.x) {
        const Vec3 value = vector(shear.point(vector_cast<double>(at)));
        text += fmt::format("{} {} {}\n", value.x, value.y, value.z);
      }
  return {scratch.write("sheared.nrrd", text)};
}

/// `function` is such as "Q({})".
void expect_derived(const DataSpec& data, const std::string& function, const Vec3& index,
                    const std::vector<double>& expected) {
  for (const int count : {1, 5})
    run_on_threads(count, [&](Communicator& ranks) {
      Renderer renderer(ranks, options_for(fastest_cpu()));
      const std::vector<std::string> fields{fmt::format(fmt::runtime(function), "scalars")};
      const std::vector<Triple> points{to_array(shear.point(index))};
      const std::vector<double> found =
          renderer.probe({.data = data}, {.points = points, .fields = fields}).fields.at(0).values;
      ASSERT_EQ(found.size(), expected.size());
      for (std::size_t i = 0; i < found.size(); ++i)
        EXPECT_NEAR(found[i], expected[i], 1e-4) << function << ' ' << i;
    });
}

TEST(GridDerivatives, OfLinearFieldsAreExactUpToTheEdges) {
  const Scratch scratch;
  const DataSpec data = write_sheared(scratch, twist);
  for (const Vec3& index : {Vec3{0, 0, 0}, {3.5, 2.2, 4}, {6, 5, 8}}) {
    expect_derived(data, "grad({})", index, {0, 2, 0, -1, 0, 3, 0, 0, 4});
    expect_derived(data, "vorticity({})", index, {-3, 0, -3});
    expect_derived(data, "Q({})", index, {2 - 8});
  }
}

TEST(GridDerivatives, OfSquaresAreExactInsideAndCanBeNested) {
  const Scratch scratch;
  const DataSpec data = write_sheared(scratch, [](const Vec3& at) {
    return Vec3{at.y * at.y, 0, 0};
  });
  const Vec3 index{3, 2, 4};
  expect_derived(data, "vorticity({})", index, {0, 0, -2 * shear.point(index).y});
  expect_derived(data, "vorticity(vorticity({}))", index, {-2, 0, 0});
}

TEST(GridDerivatives, LookTheSameOnAnyRanks) {
  const Scratch scratch;
  const DataSpec data = write_volume(scratch, {24, 20, 22}, hills(4));
  const Coloring slope{.field = "grad(scalars)"};
  for (const Layer& layer : {Layer{.type = LayerType::volume, .color = slope},
                             {.type = LayerType::isosurface, .field = slope.field},
                             {.type = LayerType::clip, .color = slope}}) {
    const Image whole = render(plain_scene(data, {layer}));
    EXPECT_GT(whole.covered(), 0.02);
    EXPECT_TRUE(same_picture(whole, render(plain_scene(data, {layer}), fastest_cpu(), 5)));
  }
}

TEST(GridArrows, AreThoseOfTheSameCells) {
  const Scratch scratch;
  const auto arrows = [&](bool listed, int ranks) {
    const DataSpec cube = write_cube(
        scratch, [](const Vec3& at) { return at.x + 2 * at.y - at.z; }, listed);
    const Layer layer{
        .type = LayerType::glyphs, .color = {.field = "f"}, .field = "grad(f)", .count = 30};
    return render(plain_scene(cube, {layer}), fastest_cpu(), ranks);
  };
  const Image of_grid = arrows(false, 1);
  EXPECT_GT(of_grid.covered(), 0.01);
  EXPECT_TRUE(same_picture(of_grid, arrows(false, 3)));
  EXPECT_TRUE(same_picture(of_grid, arrows(true, 1), 2e-3));
}

}  // namespace
}  // namespace weft::test
