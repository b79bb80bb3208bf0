#include <sys/mman.h>
#include <unistd.h>

#include <set>

#include "surfaces.h"

namespace weft::test {
namespace {

using Isosurfaces = OnEachDevice;
WEFT_ON_EACH_DEVICE(Isosurfaces);

constexpr Vec3 ball_center{14.3, 13.6, 15.1};
constexpr Grid ball_grid{{30, 29, 31}};

/// Falls by 1 a cell, through 0 at a radius of 12.
double ball(const Index3& p) { return 12 - length(vector_cast<double>(p) - ball_center); }

Formula with_holes(const Formula& formula, std::uint64_t seed) {
  return [=, chance = noise(seed)](const Index3& p) {
    const double roll = chance(p);
    return roll < 2 ? not_a_number : roll < 3 ? infinity : roll < 4 ? -infinity : formula(p);
  };
}

bool on_outer_face(const Grid& grid, const Vec3f& a, const Vec3f& b) {
  for (int axis = 0; axis < 3; ++axis)
    if (a[axis] == b[axis] &&
        (a[axis] == 0 || a[axis] == static_cast<float>(grid.points[axis] - 1)))
      return true;
  return false;
}

}  // namespace

TEST_P(Isosurfaces, OfABallHaveItsAreaAndPointDownhillAtAnyScale) {
  for (const auto& [type, scale] : {std::pair{ValueType::float32, 1.0},
                                    {ValueType::float32, 1e-30},
                                    {ValueType::float32, 1e30},
                                    {ValueType::float64, 1e-200},
                                    {ValueType::int16, 1e3},
                                    {ValueType::int64, 1e17}})
    for (const double slope : {1.0, -2.0}) {
      SCOPED_TRACE(testing::Message() << name_of(type) << " times " << scale * slope);
      const auto scaled = [factor = scale / slope](const Index3& p) { return ball(p) * factor; };
      const Mesh mesh =
          extract_on(device(), whole_brick(ball_grid), {{{.type = type, .slope = slope}, scaled}},
                     isosurface_at({2 * scale}));
      EXPECT_NEAR(area_of(mesh) / (400 * std::numbers::pi), 1, 0.005);
      EXPECT_TRUE(open_edges(mesh).empty());
      for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const std::uint32_t vertex = mesh.triangles[i];
        const Vec3 outward = world_position(mesh, vertex) - ball_center;
        ASSERT_NEAR(length(outward), 10, 0.02);
        ASSERT_NEAR(dot(vector_cast<double>(mesh.normals[vertex]), normalized(outward)), 1, 1e-4);
        ASSERT_GE(dot(area_vector(mesh, i / 3), outward), 0);
        ASSERT_NEAR(value_at(mesh.fields[0], vertex) / scale, 2, 1e-5);
      }
    }
}

TEST_P(Isosurfaces, OfNoiseHaveAVertexOnEachCutEdgeAndNoGaps) {
  std::mt19937 random(1);
  for (const ValueType type : all_value_types) {
    Grid grid = random_grid(random, 2, 19);
    grid.points.x += static_cast<int>(type) % 3 * 60;  // more than one SIMD register of any type
    const Formula formula = noise(random());
    const Mesh mesh =
        extract_on(device(), whole_brick(grid), {{{.type = type}, formula}, cell_numbers(grid)},
                   isosurface_at({49.5}));
    std::size_t cut_edges = 0;
    for (std::int64_t i = 0; i < 3 * grid.point_box().count(); ++i) {
      const Index3& size = grid.points;
      const Index3 from{i / 3 % size.x, i / 3 / size.x % size.y, i / 3 / size.x / size.y};
      Index3 to = from;
      if (++to[i % 3] < size[i % 3]) cut_edges += (formula(from) > 49.5) != (formula(to) > 49.5);
    }
    EXPECT_EQ(mesh.positions.size(), cut_edges) << name_of(type);
    for (std::size_t i = 0; i < mesh.positions.size(); ++i)
      ASSERT_NEAR(value_at(mesh.fields[0], i), 49.5, 1e-3) << name_of(type);
    for (const auto& [a, b] : open_edges(mesh))
      ASSERT_TRUE(on_outer_face(grid, mesh.positions[a], mesh.positions[b])) << name_of(type);
    EXPECT_TRUE(lies_in_its_cells(mesh, grid, mesh.fields[1]));
  }
}

TEST_P(Isosurfaces, AreTheSameInAnyPartition) {
  std::mt19937 random(2);
  for (int round = 0; round < 30; ++round) {
    const Grid grid = random_grid(random, 1, round < 10 ? 20 : round < 20 ? 10 : 3);
    const FieldInfo info{.type = all_value_types[round % 10], .slope = round % 3 == 0 ? -1. : 1.};
    const bool floating = info.type == ValueType::float32 || info.type == ValueType::float64;
    const Formula formula = noise(random());
    EXPECT_TRUE(same_in_any_partition(device(), grid,
                                      {{info, floating ? with_holes(formula, random()) : formula},
                                       {{.components = 3, .type = ValueType::int16}, noise(5)},
                                       cell_numbers(grid)},
                                      isosurface_at({4 * info.slope, 90.25 * info.slope})))
        << "round " << round;
  }
  EXPECT_TRUE(same_in_any_partition(device(), ball_grid, {{{}, ball}}, isosurface_at({-3, 9})));
}

TEST_P(Isosurfaces, LoseJustTheCellsWithANonFiniteCorner) {
  const Grid grid{{21, 18, 17}};
  const Formula holed = with_holes(noise(3), 4);
  const auto surface = [&](const Formula& formula) {
    return extract_on(device(), whole_brick(grid), {{{}, formula}, cell_numbers(grid)},
                      isosurface_at({30.5}));
  };
  const auto cells_of = [](const Mesh& mesh) {
    const auto* numbers = mesh.fields[1].as<std::int64_t>();
    return std::multiset(numbers, numbers + mesh.triangle_count());
  };
  auto expected = cells_of(surface(noise(3)));
  std::erase_if(expected, [&](std::int64_t cell) {
    double sum = 0;
    for (int k = 0; k < 8; ++k)
      sum += holed({cell % 20 + k % 2, cell / 20 % 17 + k / 2 % 2, cell / 20 / 17 + k / 4});
    return !std::isfinite(sum);
  });
  const Mesh mesh = surface(holed);
  EXPECT_TRUE(cells_of(mesh) == expected);
  EXPECT_TRUE(lies_in_its_cells(mesh, grid, mesh.fields[1]));
  const auto indices = mesh.triangles.span();
  EXPECT_EQ(std::set(indices.begin(), indices.end()).size(), mesh.positions.size());
  for (const Vec3f& normal : mesh.normals.span()) ASSERT_LT(dot(normal, normal), 1.001);
}

TEST_P(Isosurfaces, InAFaceBetweenBricksHaveOneOwner) {
  const Grid grid{{9, 5, 5}};
  const FieldRecipe ramp{{}, [](const Index3& p) { return static_cast<double>(p.x); }};
  EXPECT_EQ(area_of(extract_on(device(), whole_brick(grid), {ramp}, isosurface_at({4}))), 16);
  EXPECT_TRUE(same_in_any_partition(device(), grid, {ramp}, isosurface_at({2, 4, 8})));
}

TEST_P(Isosurfaces, AreEmptyAtValuesThatTheFieldDoesNotCross) {
  for (const ValueType type : all_value_types) {
    const Mesh mesh =
        extract_on(device(), whole_brick({{9, 9, 9}}), {{{.type = type}, noise(6)}},
                   isosurface_at({-infinity, -1e300, -200, 0, 99.5, 300, infinity, not_a_number}));
    EXPECT_EQ(mesh.positions.size() + mesh.primitive_count(), 0) << name_of(type);
  }
}

TEST_P(Isosurfaces, OfAFlatGridAreLines) {
  for (int flat = 0; flat < 3; ++flat) {
    Grid grid = ball_grid;
    grid.points[flat] = 1;
    const auto disc = [&](const Index3& p) {
      Vec3 from_center = vector_cast<double>(p) - ball_center;
      from_center[flat] = 0;
      return length(from_center);
    };
    const Mesh mesh = extract_on(device(), whole_brick(grid), {{{}, disc}}, isosurface_at({10}));
    EXPECT_NEAR(length_of_lines(mesh) / (20 * std::numbers::pi), 1, 0.002);
    EXPECT_EQ(mesh.line_count(), mesh.positions.size());
    EXPECT_TRUE(same_in_any_partition(device(), grid, {{{}, disc}}, isosurface_at({10})));
  }
}

TEST(LargeGrids, HaveSurfacesPastTheirFirstFourBillionVoxels) {
  const Brick brick = whole_brick({{2048, 2048, 1030}});
  const std::int64_t voxels = brick.stored_points().count();
  if (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) < 3 * voxels / 2)
    GTEST_SKIP() << "too little memory";
  Field field{{.type = ValueType::uint8}, Buffer<std::byte>(voxels)};
  // This zeroes the voxels without taking memory for them.
  ASSERT_EQ(madvise(field.values.data(), voxels, MADV_DONTNEED), 0);
  field.as<std::uint8_t>()[brick.stored_points().offset({2040, 1000, 1027})] = 100;
  const std::array carried{&std::as_const(field)};

  const Mesh octahedron = isosurface_at({50})(fastest_cpu(), brick, carried);
  ASSERT_EQ(octahedron.triangle_count(), 8);
  for (std::uint32_t i = 0; i < 6; ++i) {
    EXPECT_EQ(length(world_position(octahedron, i) - Vec3{2040, 1000, 1027}), 0.5);
    EXPECT_EQ(value_at(octahedron.fields[0], i), 50);
  }
  const Mesh corner = slice_at({2040, 1000, 1027}, {1, 0, 1})(fastest_cpu(), brick, carried);
  EXPECT_EQ(std::ranges::max(std::span(corner.fields[0].as<float>(), corner.positions.size())),
            100);
}

}  // namespace weft::test
