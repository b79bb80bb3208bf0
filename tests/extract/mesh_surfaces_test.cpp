#include "extract/mesh_surfaces.h"

#include "data/mesh_sharing.h"
#include "surfaces.h"

namespace weft::test {
namespace {

constexpr std::uint32_t tube_sides = 24;
const double tube_girth = 2 * tube_sides * std::sin(std::numbers::pi / tube_sides);

/// Its first field is (height, 0), stored at half its value.
Mesh tube_with_heights() {
  Mesh mesh = tube(tube_sides, 6);
  std::vector<double> heights;
  for (const Vec3f& position : mesh.positions.span())
    heights.insert(heights.end(), {position.z / 2, 0});
  mesh.fields.push_back(field_of({.components = 2, .slope = 2}, heights));
  return mesh;
}

}  // namespace

TEST(MeshSlices, AreClosedLoopsInWorldSpaceAlsoAlongEdges) {
  Mesh mesh = tube_with_heights();
  mesh.to_world = Affine::scaling({3, 3, 2}, {0, 0, 1e7});
  for (const double height : {2.25, 3.0, 5.0}) {
    const Mesh loop = mesh_slice(mesh, {0, 0, 1e7 + 2 * height}, {0, 0, 5});
    EXPECT_NEAR(length_of_lines(loop), 3 * tube_girth, 1e-5) << height;
    EXPECT_EQ(loop.line_count(), loop.positions.size());
    for (const std::uint32_t vertex : loop.lines.span())
      EXPECT_EQ(value_at(loop.fields[0], 2 * vertex), height);
  }
  const Mesh missed = mesh_slice(mesh, {0, 0, 0}, {0, 0, 1});
  EXPECT_EQ(missed.primitive_count(), 0);
  EXPECT_EQ(missed.fields.size(), 1);
}

TEST(MeshContours, FollowAComponentOrTheMagnitudeAndSkipNonFiniteCorners) {
  Mesh mesh = tube_with_heights();
  const auto contour_length = [&](int component) {
    return length_of_lines(mesh_contour(mesh, mesh.fields[0], component, {{0.5, 2, 4.75, 9}}));
  };
  EXPECT_NEAR(contour_length(0), 3 * tube_girth, 1e-5);
  EXPECT_NEAR(contour_length(magnitude), 3 * tube_girth, 1e-5);
  EXPECT_EQ(contour_length(1), 0);
  mesh.fields[0].as<float>()[0] = std::numeric_limits<float>::quiet_NaN();
  // Three triangles meet at that vertex, and the first contour halves each.
  EXPECT_NEAR(contour_length(0), (3 - 1.5 / tube_sides) * tube_girth, 1e-5);
}

TEST(MeshSlices, CarryColoursAndFieldsAlikeInAnyPartition) {
  std::mt19937 random(1);
  Mesh mesh = tube(50, 400);
  decorate(mesh, random);
  const auto lines_of = [](const Mesh& part) {
    const Mesh slice = mesh_slice(part, {0.1, 0, 200}, {1, 0.5, 0.004});
    EXPECT_EQ(slice.vertex_colors.size(), slice.positions.size());
    EXPECT_EQ(slice.primitive_colors.size(), slice.line_count());
    EXPECT_EQ(slice.fields[1].elements(), slice.line_count());
    return primitives_of(slice);
  };
  const auto expected = lines_of(mesh);
  ASSERT_GT(expected.size(), 1000);
  std::vector<std::string> found;
  for (std::size_t first = 0, count = 0; first < mesh.triangle_count(); first += count) {
    count = std::min<std::size_t>(random() % 5000, mesh.triangle_count() - first);
    std::ranges::move(lines_of(part_of(mesh, {{{first, count}}})), std::back_inserter(found));
  }
  EXPECT_TRUE(found == expected);
}

}  // namespace weft::test
