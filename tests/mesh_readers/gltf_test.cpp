#include <nlohmann/json.hpp>

#include "meshes.h"

namespace weft::test {

class Gltf : public testing::Test {
 protected:
  using Json = nlohmann::json;

  void SetUp() override {
    if (!WEFT_HAS_GLTF) GTEST_SKIP() << "built without TinyGLTF";
  }
  Json& primitive() { return json["meshes"][0]["primitives"][0]; }
  [[nodiscard]] MeshFile read() const { return read_mesh("a.glb", glb(json.dump(), buffer)); }
  [[nodiscard]] std::string error_with(const std::string& place, const Json& value) const {
    Json changed = json;
    changed[Json::json_pointer(place)] = value;
    return mesh_error("a.glb", glb(changed.dump(), buffer));
  }
  /// Returns the number of the new buffer view.
  std::size_t add_view(const std::string& bytes) {
    json["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
    buffer += bytes;
    json["buffers"][0]["byteLength"] = buffer.size();
    return json["bufferViews"].size() - 1;
  }

  Json json = Json::parse(gltf_json());
  std::string buffer = gltf_buffer();
};

TEST_F(Gltf, KeepsColoursAndNamesInBothContainers) {
  const MeshFile file = read();
  EXPECT_EQ(file.cells, 2);
  EXPECT_EQ(file.points, 4);
  EXPECT_EQ(area_of(file.mesh), 2);
  EXPECT_EQ(file.mesh.vertex_colors[3], (Rgba8{51, 51, 51, 255}));
  EXPECT_EQ(file.mesh.primitive_colors[1], (Rgba8{255, 51, 0, 255}));
  EXPECT_EQ(patches_of(file), Names{"plate 0+2"});

  const Scratch scratch;
  scratch.write("the data.bin", buffer);
  json["buffers"][0]["uri"] = "the%20data.bin";
  EXPECT_EQ(contents_of(read_mesh(scratch.write("a.GLTF", "\xEF\xBB\xBF" + json.dump(2)))),
            contents_of(read_mesh("a.glb", glb())));
  EXPECT_TRUE(mentions(mesh_error("a.gltf", json.dump()), "the data.bin"));
}

TEST_F(Gltf, AppliesNestedTransformsAndKeepsMirroredFacesOutward) {
  json["nodes"][0]["translation"] = {1e7, 0, 5};
  json["nodes"][0]["rotation"] = {0, 0, std::sqrt(0.5), std::sqrt(0.5)};
  json["nodes"][0]["scale"] = {0.01, 3, 1};
  json["nodes"][1]["matrix"] = {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1};
  const MeshFile file = read();
  const Numbers expected{1e7 - 6, 1e7 - 3, -0.02, 0, 5, 5};
  for (std::size_t i = 0; i < 6; ++i) EXPECT_NEAR(bounds_of(file.bounds)[i], expected[i], 1e-8);
  EXPECT_NEAR(area_vector(file.mesh, 0).z, 0.03, 1e-7);
}

TEST_F(Gltf, PlacesAMeshOnceForEachNodeAndInstance) {
  json["nodes"].push_back(Json::parse(R"({"mesh":0,"name":"copies",
      "extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}})"));
  json["nodes"].push_back({{"mesh", 0}, {"name", "in no scene"}});
  json["scenes"][0]["nodes"].push_back(2);
  const MeshFile file = read();
  EXPECT_EQ(patches_of(file), (Names{"plate 0+2", "copies 2+8"}));
  EXPECT_EQ(bounds_of(file.bounds), (Numbers{0, 4, 0, 2, 0, 0}));
}

TEST_F(Gltf, AssemblesEveryMode) {
  primitive().erase("indices");
  const std::vector<Indices> expected{{0, 1, 2, 3},       {0, 1, 2, 3}, {0, 1, 1, 2, 2, 3, 3, 0},
                                      {0, 1, 1, 2, 2, 3}, {0, 1, 2},    {0, 1, 2, 2, 1, 3},
                                      {0, 1, 2, 0, 2, 3}};
  for (std::size_t mode = 0; mode < expected.size(); ++mode) {
    primitive()["mode"] = mode;
    const Mesh mesh = read().mesh;
    EXPECT_EQ((mode == 0  ? mesh.points
               : mode < 4 ? mesh.lines
                          : mesh.triangles)
                  .to_vector(),
              expected[mode])
        << mode;
  }
}

TEST_F(Gltf, ReadsInterleavedQuantisedAndSparseAccessors) {
  const std::size_t view = add_view(binary<std::int8_t>({0, 0, 0, 9, 127, 0, 0, 9,  //
                                                         127, 127, 0, 9, 0, 127, 0, 9}));
  json["bufferViews"][view]["byteStride"] = 4;
  json["accessors"][0].update(
      {{"bufferView", view}, {"componentType", 5120}, {"normalized", true}});
  EXPECT_EQ(bounds_of(read().bounds), (Numbers{0, 1, 0, 1, 0, 0}));
  json["accessors"][0]["sparse"] = {
      {"count", 1},
      {"indices", {{"bufferView", add_view("\2")}, {"componentType", 5121}}},
      {"values", {{"bufferView", add_view(binary<std::int8_t>({0, 0, -128}))}}}};
  EXPECT_EQ(world_point(read().mesh, 2), (Vec3{0, 0, -1}));
}

TEST_F(Gltf, ReadsEmbeddedAndSeparateTextures) {
  const Scratch scratch;
  const Colors texels{{1, 2, 3, 255}, {4, 5, 6, 255}};
  write_picture({2, 1, texels}, scratch.path("a.png"));
  json["images"][0] = {{"bufferView", add_view(read_file(scratch.path("a.png")))},
                       {"mimeType", "image/png"}};
  json["samplers"][0] = {{"wrapS", 33071}};
  json["textures"][0] = {{"source", 0}, {"sampler", 0}};
  json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = Json::parse(
      R"({"index":0,"extensions":{"KHR_texture_transform":{"scale":[1,2],"offset":[0,0.5]}}})");
  const Mesh mesh = read().mesh;
  EXPECT_EQ(mesh.textures.at(0).texels.to_vector(), texels);
  EXPECT_EQ(mesh.triangle_textures.to_vector(), (std::vector{0, 0}));
  EXPECT_EQ(mesh.uvs[2].x, 0.75);  // clamped to the last texel's centre
  EXPECT_EQ(mesh.uvs[2].y, 2.5);

  write_picture({8, 8, Colors(64, {200, 40, 40, 255})}, scratch.path("b.jpg"));
  json["images"][0] = {{"uri", "b.jpg"}};
  const Mesh beside = read_mesh(scratch.write("a.glb", glb(json.dump(), buffer))).mesh;
  EXPECT_NEAR(beside.textures.at(0).texels[9].r, 200, 3);
  EXPECT_TRUE(read().mesh.textures.empty());
  EXPECT_TRUE(mentions(read().caveat, "cannot find its texture b.jpg"));
}

TEST_F(Gltf, RefusesCutAndDamagedFiles) {
  EXPECT_TRUE(survives_every_cut("a.glb", glb()));
  EXPECT_TRUE(mentions(error_with("/accessors/0/count", 3), "uses vertex 3"));
  EXPECT_TRUE(mentions(error_with("/accessors/0/count", 1'000'000'000), "do not fit"));
  EXPECT_TRUE(mentions(error_with("/accessors/2/count", 2), "too short"));
  EXPECT_TRUE(mentions(error_with("/bufferViews/2/byteLength", 49), "past the end"));
  EXPECT_TRUE(mentions(error_with("/nodes/1/children", {0}), "comes twice"));
  EXPECT_TRUE(mentions(error_with("/nodes/1/mesh", 1), "mesh 1"));
  EXPECT_TRUE(mentions(error_with("/meshes/0/primitives/0/material", 7), "material 7"));
  EXPECT_TRUE(mentions(error_with("/meshes/0/primitives/1", {{"mode", 4}}), "not valid"));
  EXPECT_TRUE(mentions(error_with("/extensionsRequired", {"KHR_draco_mesh_compression"}), "draco"));
  EXPECT_TRUE(mentions(mesh_error("a.gltf", std::string(100'000, '[')), "nested"));
}

}  // namespace weft::test
