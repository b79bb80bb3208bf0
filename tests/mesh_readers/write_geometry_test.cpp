#include "io/mesh/write_geometry.h"

#include "meshes.h"

namespace weft::test {
namespace {

using Layers = std::vector<std::vector<Mesh>>;

/// Each file is a layer of one piece.
Layers layers_of(const std::vector<std::pair<std::string, std::string>>& files) {
  Layers layers;
  for (const auto& [name, bytes] : files)
    layers.emplace_back().push_back(read_mesh(name, bytes).mesh);
  return layers;
}

MeshFile written(const Layers& layers, const std::string& name) {
  const Scratch scratch;
  write_geometry(layers, scratch.path(name));
  return read_mesh(scratch.path(name));
}

}  // namespace

TEST(WriteGeometry, KeepsSmallShapesFarFromTheOriginInEveryFormat) {
  for (const double shift : {0.0, 1e7}) {
    Layers layers = layers_of({{"a.ply", text_ply()}});
    layers[0][0].to_world =
        Affine::scaling({-0.01, 0.01, 1}, {shift, shift, 0}) * layers[0][0].to_world;
    for (const char* name : {"a.vtp", "a.ply", "a.stl", "a.OBJ"}) {
      const MeshFile file = written(layers, name);
      EXPECT_EQ(file.points, 5) << name;
      EXPECT_NEAR(area_of(file.mesh), 2e-4, 1e-9) << name;
      EXPECT_NEAR(file.bounds.low.x, shift - 0.02, 1e-8) << name;
      EXPECT_GT(area_vector(file.mesh, 0).z, 0) << name;
    }
  }
}

TEST(WriteGeometry, KeepsFieldsAndColoursAndFillsGapsWithNaN) {
  const Layers layers = layers_of({{"a.ply", text_ply()}, {"a.obj", obj_sample()}});
  for (const char* name : {"a.vtp", "a.ply"}) {
    SCOPED_TRACE(name);
    const Mesh mesh = written(layers, name).mesh;
    EXPECT_EQ(mesh.triangle_count(), 5);
    EXPECT_EQ(mesh.line_count(), 2);
    EXPECT_EQ(mesh.vertex_colors[2], (Rgba8{0, 0, 255, 255}));
    const Numbers heat = field_of(mesh, "heat", Association::point);
    EXPECT_EQ(heat.at(4), -5);
    EXPECT_TRUE(std::isnan(heat.at(5)));
    const Numbers area = field_of(mesh, "area", Association::cell);
    EXPECT_EQ(area.at(2), 0.5);
    EXPECT_TRUE(std::isnan(area.at(3)));
  }
}

TEST(WriteGeometry, WeldsThePiecesOfALayerButNotLayers) {
  Layers layers = layers_of({{"a.stl", binary_stl()}, {"a.stl", binary_stl()}});
  EXPECT_EQ(written(layers, "a.vtp").points, 8);
  layers[0].push_back(std::move(layers[1][0]));
  layers.pop_back();
  EXPECT_EQ(written(layers, "a.vtp").points, 4);
}

TEST(WriteGeometry, WritesNothingAsAValidEmptyFile) {
  for (const char* name : {"a.vtp", "a.ply", "a.stl"})
    EXPECT_EQ(written({}, name).cells, 0) << name;
}

TEST(WriteGeometry, RefusesWhatAFormatCannotHoldAndLeavesNoFile) {
  const Scratch scratch;
  const Layers layers = layers_of({{"a.obj", obj_sample()}});
  EXPECT_TRUE(mentions(error_of([&] { write_geometry(layers, scratch.path("a.stl")); }), "lines"));
  EXPECT_TRUE(mentions(error_of([&] { check_geometry_path(scratch.path("a.png")); }), ".vtp"));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

}  // namespace weft::test
