#include "data/mesh_normals.h"

#include "core/parallel.h"
#include "support/meshes.h"
#include "support/support.h"

namespace weft::test {
namespace {

/// Closes the low end of a tube with a cone; one without height is a flat cap.
Mesh capped_tube(std::uint32_t sides, std::uint32_t rings, float cone_height) {
  Mesh mesh = tube(sides, rings);
  auto positions = mesh.positions.to_vector();
  auto triangles = mesh.triangles.to_vector();
  for (std::uint32_t i = 0; i < sides; ++i)
    triangles.insert(triangles.end(), {sides * rings, (i + 1) % sides, i});
  positions.push_back({0, 0, -cone_height});
  return {.positions = to_buffer(positions), .triangles = to_buffer(triangles)};
}

Vec3 normal_at(const Mesh& mesh, std::size_t corner) {
  return vector_cast<double>(mesh.normals[mesh.triangles[corner]]);
}

void expect_flat_shading(const Mesh& mesh, double tolerance) {
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i)
    ASSERT_NEAR(dot(normal_at(mesh, i), normalized(area_vector(mesh, i / 3))), 1, tolerance);
}

}  // namespace

TEST(MeshNormals, AreSmoothRoundACylinderAndSharpAtItsRimAtAnyScaleAndWinding) {
  std::mt19937 random(1);
  for (const float scale : {1.F, 1e-20F, 1e20F})
    for (const bool mixed_winding : {false, true}) {
      Mesh mesh = capped_tube(12, 4, 0);
      for (Vec3f& position : mesh.positions.span()) position = position * scale;
      for (std::size_t i = 0; mixed_winding && i < mesh.triangles.size(); i += 3)
        if (random() % 2 == 0) std::swap(mesh.triangles[i], mesh.triangles[i + 1]);
      add_normals(mesh);
      EXPECT_TRUE(mixed_winding || mesh.positions.size() == 12 * 5 + 1);
      for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const Vec3 p = world_position(mesh, mesh.triangles[i]);
        const Vec3 axis = i / 3 < 72 ? normalized({p.x, p.y, 0}) : Vec3{0, 0, 1};
        const Vec3 expected = dot(axis, area_vector(mesh, i / 3)) > 0 ? axis : -axis;
        ASSERT_LT(length(normal_at(mesh, i) - expected), 1e-5) << scale << ", corner " << i;
      }
    }
}

TEST(MeshNormals, KeepTheEdgesOfAPrismAndTheTipOfACone) {
  Mesh prism = capped_tube(8, 3, 0);
  add_normals(prism);
  expect_flat_shading(prism, 1e-6);
  Mesh pencil = capped_tube(2000, 2, 1.5);
  Mesh needle = capped_tube(40, 1, 5);
  add_normals(pencil), add_normals(needle);
  expect_flat_shading(pencil, 0.1);
  expect_flat_shading(needle, 0.01);
}

TEST(MeshNormals, ChangeNothingElseAndDoNotDependOnTheThreads) {
  const auto crumpled = [] {
    std::mt19937 random(2);
    Mesh mesh = tube(40, 200);
    for (Vec3f& p : mesh.positions.span()) p.x += static_cast<float>(random() % 100) / 800;
    for (int i = 0; i < 300; ++i)
      mesh.triangles[random() % mesh.triangles.size()] = random() % mesh.positions.size();
    mesh.triangles[0] = mesh.triangles[1] = mesh.triangles[2];
    mesh.positions[99].y = std::numeric_limits<float>::quiet_NaN();
    mesh.lines = to_buffer<std::uint32_t>({7, 8});
    decorate(mesh, random);
    return mesh;
  };
  Mesh alone = crumpled();
  Mesh shared = crumpled();
  ThreadTeam(1).run([&] { add_normals(alone); });
  ThreadTeam(5).run([&] { add_normals(shared); });
  EXPECT_GT(alone.positions.size(), 9000);
  EXPECT_TRUE(primitives_of(alone) == primitives_of(shared));
  for (const Vec3f& normal : alone.normals.span())
    ASSERT_TRUE(dot(normal, normal) == 0 || std::abs(dot(normal, normal) - 1) < 1e-5);
  alone.normals = {};
  EXPECT_TRUE(primitives_of(alone) == primitives_of(crumpled()));
}

TEST(MeshNormals, OfTheFileStay) {
  Mesh mesh = tube(4, 2);
  mesh.normals = mesh.positions.copy_to(Device::scalar);
  const auto before = primitives_of(mesh);
  add_normals(mesh);
  EXPECT_TRUE(primitives_of(mesh) == before);
}

}  // namespace weft::test
