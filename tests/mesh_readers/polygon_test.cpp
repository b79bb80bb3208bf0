#include <bit>
#include <numbers>

#include "meshes.h"

namespace weft::test {

TEST(Polygons, ConcaveOnesKeepTheirAreaWindingAndOutline) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> radius(0.1, 1);
  for (int corners = 4; corners < 60; ++corners) {
    std::vector<Vec3> ring;
    std::string text, face = "f";
    for (int i = 0; i < corners; ++i) {
      const double angle = 2 * std::numbers::pi * i / corners, r = radius(random);
      const Vec3& p = ring.emplace_back(Vec3{r * std::cos(angle), r * std::sin(angle), 0});
      text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
      face += fmt::format(" {}", i + 1);
    }
    double area = 0;
    for (int i = 0; i < corners; ++i) area += cross(ring[i], ring[(i + 1) % corners]).z / 2;

    const Mesh mesh = read_mesh("a.obj", text + face).mesh;
    ASSERT_EQ(mesh.triangle_count(), corners - 2);
    EXPECT_NEAR(area_of(mesh), area, 1e-6) << corners;
    int outline = 0;
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
      EXPECT_GE(area_vector(mesh, i).z, 0) << corners;
      outline += std::popcount(mesh.edge_flags[i]);
    }
    EXPECT_EQ(outline, corners);
  }
}

TEST(Polygons, KeepTheirShapeFarFromTheOriginAndAtAnyScale) {
  for (const auto& [shift, size] : {std::pair{1e7, 1e-3}, {0, 1e-9}, {0, 1e20}, {-1e60, 1e55}}) {
    const Mesh mesh = read_mesh("a.obj", fmt::format("v {0} {0} {0}\nv {1} {0} {0}\nv {0} {1} {0}\n"
                                                     "f 1 2 3\n",
                                                     shift, shift + size))
                          .mesh;
    EXPECT_NEAR(area_of(mesh) / (size * size / 2), 1, 1e-5) << shift << " " << size;
  }
}

}  // namespace weft::test
