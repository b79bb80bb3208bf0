#include "surfaces.h"

namespace weft::test {
namespace {

using Slices = OnEachDevice;
WEFT_ON_EACH_DEVICE(Slices);
using Boundaries = OnEachDevice;
WEFT_ON_EACH_DEVICE(Boundaries);

constexpr Vec3 ramp_slope{1, -2, 0.5};

std::vector<FieldRecipe> ramp_and_cells(const Grid& grid) {
  return {{{}, [](const Index3& p) { return dot(vector_cast<double>(p), ramp_slope); }},
          cell_numbers(grid)};
}

Mesh of_whole(Device device, const Grid& grid, const Extraction& extraction) {
  return extract_on(device, whole_brick(grid), ramp_and_cells(grid), extraction);
}

Vec3 random_vector(std::mt19937& random) {
  std::uniform_real_distribution<double> part(-1, 1);
  return {part(random), part(random), part(random)};
}

/// The area of a plane within a grid: a large square in the plane, clipped by each outer face.
double area_within(const Grid& grid, const Vec3& origin, const Vec3& normal) {
  const Vec3 u = normalized(cross(normal, Vec3{0.3, 0.7, 0.11})) * 1e3;
  const Vec3 v = cross(normalized(normal), u);
  std::vector polygon{origin + u, origin + v, origin - u, origin - v};
  for (int face = 0; face < 6; ++face) {
    const auto depth = [&](const Vec3& p) {
      const double index = grid.to_world.inverse().point(p)[face / 2];
      return face % 2 == 0 ? index : static_cast<double>(grid.points[face / 2] - 1) - index;
    };
    std::vector<Vec3> kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Vec3 a = polygon[i];
      const Vec3 b = polygon[(i + 1) % polygon.size()];
      if (depth(a) >= 0) kept.push_back(a);
      if ((depth(a) >= 0) != (depth(b) >= 0))
        kept.push_back(a + (b - a) * (depth(a) / (depth(a) - depth(b))));
    }
    polygon = kept;
  }
  double area = 0;
  for (std::size_t i = 2; i < polygon.size(); ++i)
    area += length(cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0])) / 2;
  return area;
}

}  // namespace

TEST_P(Slices, FillTheirPlaneAndAreTheSameInAnyPartition) {
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    SCOPED_TRACE(round);
    Grid grid = random_grid(random, 2, 20);
    // Every other plane goes through grid points, with a normal of whole numbers.
    Vec3 normal{1, round % 3 - 1.0, round % 5 - 2.0};
    Vec3 origin = vector_cast<double>((grid.points - Index3{1, 1, 1}) / 2);
    if (round % 2 == 0 || (normal.y == 0 && normal.z == 0)) {
      grid.to_world.origin = random_vector(random) * 50;
      for (int axis = 0; axis < 3; ++axis)
        grid.to_world.axes[axis] = grid.to_world.axes[axis] * 2 + random_vector(random) * 0.6;
      normal = random_vector(random);
      origin = grid.to_world.point(origin + random_vector(random));
    }
    const Mesh mesh = of_whole(device(), grid, slice_at(origin, normal));
    const double expected = area_within(grid, origin, normal);
    double facing = 0;
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i)
      facing += dot(area_vector(mesh, i), normalized(normal));
    EXPECT_NEAR(area_of(mesh), expected, 1e-4 * expected + 1e-9);
    EXPECT_NEAR(facing, expected, 1e-4 * expected + 1e-9);
    for (const std::uint32_t vertex : mesh.triangles.span()) {
      ASSERT_NEAR(dot(world_position(mesh, vertex) - origin, normal), 0, 1e-4);
      ASSERT_NEAR(value_at(mesh.fields[0], vertex),
                  dot(vector_cast<double>(mesh.positions[vertex]), ramp_slope), 1e-4);
    }
    EXPECT_TRUE(lies_in_its_cells(mesh, grid, mesh.fields[1]));
    EXPECT_TRUE(
        same_in_any_partition(device(), grid, ramp_and_cells(grid), slice_at(origin, normal)));
  }
}

TEST_P(Slices, InAnyLayerOfPointsAppearOnce) {
  // As a header's floats give it: the last layer is not quite at 0.8.
  const Grid grid{{9, 9, 9}, Affine::scaling(vector_cast<double>(Vec3f{0.1F, 0.1F, 0.1F}))};
  for (int axis = 0; axis < 3; ++axis)
    for (int layer = -1; layer <= 9; ++layer) {
      Vec3 normal{0, 0, 0};
      normal[axis] = layer % 2 == 0 ? 3 : -1;
      const Extraction slice = slice_at(Vec3{0.1, 0.1, 0.1} * layer, normal);
      const Mesh mesh = of_whole(device(), grid, slice);
      const bool inside = layer >= 0 && layer < 9;
      EXPECT_EQ(mesh.triangle_count(), inside ? 128 : 0) << layer;
      EXPECT_NEAR(area_of(mesh), inside ? 0.64 : 0, 1e-6) << layer;
      EXPECT_TRUE(same_in_any_partition(device(), grid, ramp_and_cells(grid), slice));
    }
}

TEST_P(Slices, KeepCellsWithNonFiniteValuesAndDoNotSpreadThem) {
  const FieldRecipe holed{{}, [](const Index3& p) { return p.x == 2 ? not_a_number : 7; }};
  const Mesh mesh =
      extract_on(device(), whole_brick({{5, 5, 5}}), {holed}, slice_at({0, 0, 1.5}, {0, 0, 1}));
  EXPECT_EQ(area_of(mesh), 16);
  for (std::size_t i = 0; i < mesh.positions.size(); ++i)
    EXPECT_EQ(value_at(mesh.fields[0], i) == 7, mesh.positions[i].x != 2);
}

TEST_P(Slices, OfAFlatGridAreALineOrTheGridItself) {
  for (int flat = 0; flat < 3; ++flat) {
    Grid grid{{11, 11, 11}};
    grid.points[flat] = 1;
    Vec3 up{0, 0, 0};
    up[flat] = 1;
    const Extraction diagonal = slice_at(grid.bounds().center(), {1, 1, 1});
    EXPECT_NEAR(length_of_lines(of_whole(device(), grid, diagonal)), std::sqrt(200), 1e-5);
    EXPECT_TRUE(same_in_any_partition(device(), grid, ramp_and_cells(grid), diagonal));
    EXPECT_EQ(area_of(of_whole(device(), grid, slice_at({0, 0, 0}, up))), 100);
    EXPECT_EQ(of_whole(device(), grid, slice_at(up, up)).primitive_count(), 0);
  }
}

TEST_P(Slices, NeedAPlane) {
  for (const Extraction& slice :
       {slice_at({1, 1, 1}, {0, 0, 0}), slice_at({not_a_number, 1, 1}, {0, 0, 1})})
    EXPECT_TRUE(mentions(error_of([&] {
                           of_whole(device(), {{3, 3, 3}}, slice);
                         }),
                         "a slice needs"));
  EXPECT_TRUE(
      of_whole(device(), {{3, 3, 3}}, slice_at({1e300, 0, 0}, {1, 2, 3})).positions.empty());
}

TEST_P(Boundaries, FaceOutwardsAndHaveNoWallsBetweenBricks) {
  std::mt19937 random(2);
  for (int round = 0; round < 30; ++round) {
    const Grid grid = random_grid(random, 1, round % 2 == 0 ? 3 : 19);
    const Mesh mesh = of_whole(device(), grid, grid_boundary);
    const Vec3 size = grid.bounds().extent();
    const double three_faces = size.x * size.y + size.y * size.z + size.z * size.x;
    EXPECT_EQ(area_of(mesh), grid.flat() ? three_faces : 2 * three_faces);
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
      const Vec3 corner = world_position(mesh, mesh.triangles[i]);
      const Vec3 next = world_position(mesh, mesh.triangles[i - i % 3 + (i + 1) % 3]);
      ASSERT_GE(dot(area_vector(mesh, i / 3), corner - size * 0.5), 0);
      const bool flagged = (mesh.edge_flags[i / 3] >> i % 3 & 1) != 0;
      ASSERT_EQ(flagged, length(next - corner) == 1) << "only the cells' edges are edges";
    }
    EXPECT_TRUE(lies_in_its_cells(mesh, grid, mesh.fields[1]));
    EXPECT_TRUE(same_in_any_partition(device(), grid, ramp_and_cells(grid), grid_boundary));
  }
}

}  // namespace weft::test
