#include "meshes.h"

namespace weft::test {

TEST(Stl, MergesEqualCornersAndNamesItsSolids) {
  const MeshFile file = read_mesh("a part.STL", text_stl());
  EXPECT_EQ(file.cells, 2);
  EXPECT_EQ(file.points, 4);
  EXPECT_EQ(file.mesh.triangles.to_vector(), (Indices{0, 1, 2, 0, 2, 3}));
  EXPECT_EQ(bounds_of(file.bounds), (Numbers{0, 2, 0, 1, 0, 0}));
  EXPECT_EQ(patches_of(file), (Names{"lower half 0+1", "upper 1+1"}));
  EXPECT_FALSE(file.mesh.has_own_colors());
  EXPECT_TRUE(reads_alike_however_saved("a.stl", text_stl()));
}

TEST(Stl, IsBinaryEvenIfItsTitleSaysSolid) {
  for (const std::string& bytes : {binary_stl(), binary_stl() + "\r\n"}) {
    const MeshFile file = read_mesh("a.stl", bytes);
    EXPECT_EQ(file.points, 4);
    EXPECT_EQ(area_of(file.mesh), 2);
    EXPECT_FALSE(file.mesh.has_own_colors());
  }
}

TEST(Stl, KeepsFacetColoursInBothConventions) {
  const MeshFile viscam = read_mesh("a.stl", binary_stl("", 0x8000 | 31));
  EXPECT_EQ(viscam.mesh.primitive_colors[0], (Rgba8{0, 0, 255, 255}));
  const MeshFile magics = read_mesh("a.stl", binary_stl("COLOR=abcd", 31));
  EXPECT_EQ(magics.mesh.primitive_colors[0], (Rgba8{255, 0, 0, 255}));
}

TEST(Stl, MergesAcrossTheThreadsPiecesOfALargeFile) {
  constexpr int side = 90;
  std::string text = "solid grid\n";
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x)
      for (const int half : {0, 1})
        text += fmt::format(
            "facet normal 0 0 1\nouter loop\nvertex {} {} 0\nvertex {} {} 0\nvertex {} {} 0\n"
            "endloop\nendfacet\n",
            x, y, x + 1, y + half, x + 1 - half, y + 1);
  const MeshFile file = read_mesh("a.stl", text + "endsolid\n");
  EXPECT_EQ(file.points, (side + 1) * (side + 1));
  EXPECT_EQ(area_of(file.mesh), side * side);
}

TEST(Stl, SaysThatItEndsInZeros) {
  std::string bytes = binary_stl() + std::string(100, '\0');
  EXPECT_EQ(read_mesh("a.stl", bytes).caveat, "");
  bytes[80] += 2;
  EXPECT_TRUE(mentions(read_mesh("a.stl", bytes).caveat, "its last triangles are zeros"));
}

TEST(Stl, RefusesCutAndDamagedFiles) {
  EXPECT_TRUE(survives_every_cut("a.stl", binary_stl()));
  EXPECT_TRUE(
      survives_every_cut("a.stl", replaced(text_stl(), "endsolid lower half\nsolid upper\n", "")));
  EXPECT_TRUE(mentions(mesh_error("a.stl", ""), "is empty"));
  EXPECT_TRUE(mentions(mesh_error("a.stl", binary_stl().replace(80, 4, "\xFF\xFF\xFF\x7F")),
                       "2147483647 triangles"));
  EXPECT_TRUE(mentions(mesh_error("a.stl", replaced(text_stl(), "2 0 0", "2,5 0 0")), "line 5"));
  EXPECT_TRUE(mentions(mesh_error("a.stl", replaced(text_stl(), "2 0 0", "nan 0 0")), "nan"));
}

}  // namespace weft::test
