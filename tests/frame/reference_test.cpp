// The reference collection's volumes and meshes, through the public interface on several ranks.

#include <nlohmann/json.hpp>

#include "frame/pictures.h"
#include "io/source.h"

namespace weft::test {
namespace {

using nlohmann::json;

json references_in(const std::string& folder) {
  const json all = json::parse(read_file(reference_data("expected.json")));
  json found;
  for (const auto& [name, expected] : all.items())
    if (name.starts_with(folder)) found[reference_data(name)] = expected;
  return found;
}

void expect_close(std::span<const double> values, const std::vector<double>& expected) {
  ASSERT_EQ(values.size(), expected.size());
  const double largest = std::max(std::ranges::max(expected), -std::ranges::min(expected));
  for (std::size_t i = 0; i < values.size(); ++i)
    EXPECT_NEAR(values[i], expected[i], 1e-6 * largest);
}

void expect_description(const std::string& path, const json& expected) {
  Description found;
  run_on_threads(3, [&](Communicator& ranks) {
    const Description mine = Renderer(ranks, options_for(fastest_cpu())).describe({path});
    if (ranks.is_root()) found = mine;
  });
  EXPECT_EQ(found.cells, expected["cells"]);
  EXPECT_EQ(found.points, expected["points"]);
  expect_close(found.bounds, expected["bounds"]);
  EXPECT_EQ(found.fields.size(), expected["fields"].size());
  for (const FieldDescription& field : found.fields) {
    const json& wanted = expected["fields"].at(field.name);
    EXPECT_EQ(field.association, wanted["association"].get<std::string>());
    EXPECT_EQ(field.components, wanted["components"]);
    expect_close(field.range.value_or(Range{}), wanted["range"]);
  }
}

/// The area of the layer's extracted geometry, as a share of `expected`.
double area_ratio(const std::string& path, const Layer& layer, double expected) {
  const Scratch scratch;
  const std::string output = scratch.path("layer.vtp");
  run_on_threads(3, [&](Communicator& ranks) {
    Renderer(ranks, options_for(fastest_cpu())).extract(plain_scene({path}, {layer}), output);
  });
  const Mesh mesh = std::get<MeshSource>(open_source({output}))([](double) {}).mesh;
  double area = 0;
  for (std::size_t i = 0; i < mesh.triangles.size(); i += 3) {
    const auto corner = [&](int k) {
      return mesh.to_world.vector(vector_cast<double>(mesh.positions[mesh.triangles[i + k]]));
    };
    area += length(cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
  }
  return area / expected;
}

TEST(Reference, VolumesHaveTheExpectedFactsAndAreas) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  const json volumes = references_in("volumes/");
  ASSERT_FALSE(volumes.empty());
  for (const auto& [path, expected] : volumes.items()) {
    SCOPED_TRACE(path);
    expect_description(path, expected);
    EXPECT_NEAR(area_ratio(path, {.type = LayerType::surface}, expected["surface_area"]), 1, 1e-5);
    const json& slice = expected["slice"];
    const Layer cut{.type = LayerType::slice,
                    .origin = slice["origin"].get<Triple>(),
                    .normal = slice["normal"].get<Triple>()};
    EXPECT_NEAR(area_ratio(path, cut, slice["area"]), 1, 1e-5);
    const json& iso = expected["isosurface"];
    const Layer contour{.type = LayerType::isosurface, .values = {iso["value"].get<double>()}};
    EXPECT_NEAR(area_ratio(path, contour, iso["area"]), 1, 5e-3);
  }
}

TEST(Reference, MeshesHaveTheExpectedFactsAndAreas) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  const json meshes = references_in("meshes/");
  ASSERT_FALSE(meshes.empty());
  for (const auto& [path, expected] : meshes.items()) {
    SCOPED_TRACE(path);
    expect_description(path, expected);
    EXPECT_NEAR(area_ratio(path, {}, expected["surface_area"]), 1, 1e-5);
  }
}

TEST(Reference, DefaultPicturesShowSomethingAndKeepThePromise) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  for (const json& folder : {references_in("volumes/"), references_in("meshes/")})
    for (const auto& [path, expected] : folder.items()) {
      const Scene scene{.data = {path}, .size = {320, 180}, .annotations = false};
      const Image alone = render(scene);
      EXPECT_GT(alone.covered(), 0.02) << path;
      EXPECT_TRUE(same_picture(render(scene, fastest_cpu(), 7), alone)) << path;
    }
}

}  // namespace
}  // namespace weft::test
