#include "meshes.h"

namespace weft::test {

TEST(Ply, KeepsColoursAndFieldsInEveryEncoding) {
  for (const std::string& bytes : {text_ply(), binary_ply(false), binary_ply(true)}) {
    const MeshFile file = read_mesh("a.ply", bytes);
    EXPECT_EQ(file.cells, 2);
    EXPECT_EQ(file.points, 5);
    EXPECT_EQ(area_of(file.mesh), 2);
    EXPECT_EQ(file.mesh.vertex_colors[1], (Rgba8{0, 255, 0, 255}));
    EXPECT_EQ(field_of(file.mesh, "heat", Association::point), (Numbers{-1, -2, -3, -4, -5}));
    EXPECT_EQ(field_of(file.mesh, "area", Association::cell), (Numbers{1.5, 1.5, 0.5}));
  }
  EXPECT_TRUE(reads_alike_however_saved("a.ply", text_ply()));
  EXPECT_EQ(read_mesh("a.ply", replaced(text_ply(), "comment made", "Made")).cells, 2);
}

TEST(Ply, WithoutFacesIsAPointCloudThatSkipsItsHoles) {
  const MeshFile file =
      read_mesh("a.ply",
                "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                "property float z\nproperty float red\nproperty float green\nproperty float blue\n"
                "end_header\n1 2 3 1 0.2 0\nnan nan nan 0 0 0\n4 5 6 0 0 1\n");
  EXPECT_EQ(file.mesh.points.to_vector(), (Indices{0, 2}));
  EXPECT_EQ(bounds_of(file.bounds), (Numbers{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(file.mesh.vertex_colors[0], (Rgba8{255, 51, 0, 255}));
}

TEST(Ply, SaysWhichTextureIsMissing) {
  const std::string text =
      replaced(text_ply(), "comment made", "comment TextureFile b.png\ncomment");
  EXPECT_TRUE(mentions(read_mesh("a.ply", text).caveat, "cannot find its texture b.png"));
}

TEST(Ply, RefusesZerosInPlaceOfItsLastFaces) {
  const std::string start =
      "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
      "property float z\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n" +
      packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0});
  const std::string face = '\3' + packed<int>({0, 1, 2}), zeros(face.size(), '\0');
  EXPECT_EQ(read_mesh("a.ply", start + face + face + zeros).cells, 2);
  EXPECT_TRUE(mentions(mesh_error("a.ply", start + face + zeros), "last faces are zeros"));
  EXPECT_TRUE(mentions(mesh_error("a.ply", start + zeros + zeros), "last faces are zeros"));
}

TEST(Ply, ReadsEdgesAndStrips) {
  const MeshFile file = read_mesh(
      "a.ply",
      "ply\nformat ascii 1.0\nelement vertex 4\nproperty int x\nproperty int y\nproperty int z\n"
      "element edge 1\nproperty int vertex1\nproperty int vertex2\n"
      "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
      "0 0 0\n2 0 0\n0 1 0\n2 1 0\n0 3\n8 0 1 2 3 -1 0 1 2\n");
  EXPECT_EQ(file.mesh.lines.to_vector(), (Indices{0, 3}));
  EXPECT_EQ(file.mesh.triangles.to_vector(), (Indices{0, 1, 2, 2, 1, 3, 0, 1, 2}));
}

TEST(Ply, RefusesCutAndDamagedFiles) {
  EXPECT_TRUE(survives_every_cut("a.ply", binary_ply(false)));
  EXPECT_TRUE(survives_every_cut("a.ply", replaced(text_ply(), "0.5", "5")));
  for (const std::string& bytes : {text_ply(), binary_ply(true)})
    EXPECT_TRUE(mentions(mesh_error("a.ply", replaced(bytes, "vertex 5", "vertex 900000000000")),
                         bytes == text_ply() ? "expected" : "cut short"));
  EXPECT_TRUE(
      mentions(mesh_error("a.ply", replaced(text_ply(), "3 1 2 3", "3 1 2 5")), "5 points"));
  EXPECT_TRUE(mentions(mesh_error("a.ply", replaced(text_ply(), "face 2", "face 1")), "follow"));
}

}  // namespace weft::test
