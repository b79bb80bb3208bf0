#include "meshes.h"

namespace weft::test {

TEST(Obj, ReadsFacesLinesPointsAndGroupsWithoutItsMaterials) {
  const MeshFile file = read_mesh("a.obj", obj_sample());
  EXPECT_EQ(file.cells, 4);
  EXPECT_EQ(file.points, 4);
  EXPECT_EQ(file.mesh.triangles.to_vector(), (Indices{0, 1, 2, 0, 2, 3}));
  EXPECT_EQ(file.mesh.lines.to_vector(), (Indices{0, 1, 1, 2}));
  EXPECT_EQ(file.mesh.points.to_vector(), Indices{3});
  EXPECT_EQ(file.mesh.normals[2], (Vec3f{0, 0, 1}));
  EXPECT_EQ(patches_of(file), (Names{"plate 0+1", "lid 1+1"}));
  EXPECT_FALSE(file.mesh.has_own_colors());
  EXPECT_TRUE(reads_alike_however_saved("a.obj", obj_sample()));
  EXPECT_EQ(contents_of(read_mesh("a.obj", replaced(obj_sample(), " 2/2/1", " \\\n2/2/1"))),
            contents_of(read_mesh("a.obj", obj_sample())));
}

TEST(Obj, LinesOfAnyLengthEndWhereTheyShould) {
  for (const std::string end : {"\n", "\r\n", "\r"})
    for (const std::size_t length : {254, 255, 256, 257, 511, 512, 513}) {
      std::string text;
      for (std::string line : {"# a comment", "v 0 0 0", "v 1 0 0", "v 0 1 0", "f 1 2 3"}) {
        line.resize(length, ' ');
        text += line + end;
      }
      EXPECT_EQ(read_mesh("a.obj", text).mesh.triangles.to_vector(), (Indices{0, 1, 2})) << length;
    }
}

TEST(Obj, FindsMaterialsAndTexturesNamedOnWindows) {
  const Scratch scratch;
  const Colors texels{{1, 2, 3, 255}, {4, 5, 6, 255}};
  write_picture({2, 1, texels}, scratch.path("the label.png"));
  scratch.write("My Paints.MTL",
                "newmtl plain\r\nKd 1 0.2 0\r\nnewmtl printed\r\nKd 0.5 0.5 0.5\r\n"
                "map_Kd -bm 1 C:\\maps\\The Label.png\r\n");
  const MeshFile file = read_mesh(scratch.write("a.obj", obj_sample()));
  const Mesh& mesh = file.mesh;
  EXPECT_EQ(file.points, 4);
  EXPECT_EQ(mesh.primitive_colors[0], (Rgba8{255, 51, 0, 255}));
  EXPECT_EQ(mesh.primitive_colors[1], (Rgba8{255, 255, 255, 255}));
  EXPECT_EQ(mesh.triangle_textures.to_vector(), (std::vector{-1, 0}));
  EXPECT_EQ(mesh.textures.at(0).texels.to_vector(), texels);
  // The first vertex has other uvs in the second face, and OBJ counts v from the bottom.
  EXPECT_EQ(mesh.uvs[mesh.triangles[0]].y, 1);
  EXPECT_EQ(mesh.uvs[mesh.triangles[3]].y, 0.75);
}

TEST(Obj, SaysWhichMaterialOrTextureIsMissing) {
  const Scratch scratch;
  const std::string path = scratch.write("a.obj", obj_sample());
  const auto caveat_with = [&](const char* library) {
    scratch.write("my paints.mtl", library);
    return read_mesh(path).caveat;
  };
  EXPECT_TRUE(mentions(read_mesh(path).caveat,
                       "a.obj may lack colours: cannot find its material file my paints.mtl"));
  EXPECT_TRUE(mentions(caveat_with(""), "material plain in my paints.mtl and 1 more"));
  EXPECT_TRUE(mentions(caveat_with("newmtl plain\nnewmtl printed\nmap_Kd b.png"), "texture b.png"));
  EXPECT_EQ(caveat_with("newmtl plain\nnewmtl printed\nnewmtl unused\nmap_Kd b.png"), "");
}

TEST(Obj, SaysThatItSeemsCutWithinALine) {
  const std::string whole = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0.5\nf 1 2 3\nf 2 4 3";
  EXPECT_EQ(read_mesh("a.obj", whole).caveat, "");
  for (const char* lost : {"5\nf", "\nf 2"})
    EXPECT_TRUE(mentions(read_mesh("a.obj", whole.substr(0, whole.find(lost))).caveat,
                         "a.obj may be cut short"));
}

TEST(Obj, KeepsVertexColours) {
  const MeshFile file =
      read_mesh("a.obj", "v 0 0 0 1 0 0\nv 1 0 0 0 0.2 0\nv 0 1 0 0 0 1\nf 1 2 3");
  EXPECT_EQ(file.mesh.vertex_colors[1], (Rgba8{0, 51, 0, 255}));
}

TEST(Obj, CountsBackwardsAcrossTheThreadsPiecesOfALargeFile) {
  constexpr int quads = 12'000;
  std::string text;
  for (int i = 0; i < quads; ++i)
    text += fmt::format("v 0 0 {0}\nv 2 0 {0}\nv 2 1 {0}\nv 0 1 {0}\nf -4 -3 -2 -1\n", i);
  const MeshFile file = read_mesh("a.obj", text);
  EXPECT_EQ(area_of(file.mesh), 2 * quads);
  EXPECT_EQ(world_point(file.mesh, file.mesh.triangles.span().back()).z, quads - 1);
}

TEST(Obj, RefusesDamagedFiles) {
  EXPECT_TRUE(survives_every_cut("a.obj", obj_sample(), false));
  EXPECT_TRUE(mentions(mesh_error("a.obj", "v 0 0 0\nf 1 1 2\n"), "line 2: there is no vertex 2"));
  EXPECT_TRUE(mentions(mesh_error("a.obj", "v 0 0 0\nf 0 1 1\n"), "no vertex 0"));
  EXPECT_TRUE(mentions(mesh_error("a.obj", "v 0 0\nv 1 1 1\n"), "line 1"));
  EXPECT_TRUE(mentions(mesh_error("a.obj", "<html>Not found</html>"), "not OBJ"));
}

}  // namespace weft::test
