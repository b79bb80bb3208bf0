// The reference collection's volumes, meshes and grids, through the public interface on several
// ranks.

#include <nlohmann/json.hpp>

#include "extract/derived_fields.h"
#include "frame/field_lookup.h"
#include "frame/library.h"
#include "frame/pictures.h"
#include "io/source.h"
#include "support/meshes.h"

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

void expect_close(std::span<const double> values, const std::vector<double>& expected,
                  double tolerance) {
  ASSERT_EQ(values.size(), expected.size());
  if (values.empty()) return;
  const double largest = std::max(std::ranges::max(expected), -std::ranges::min(expected));
  for (std::size_t i = 0; i < values.size(); ++i)
    EXPECT_NEAR(values[i], expected[i], tolerance * largest);
}

void expect_description(const std::string& path, const json& expected, int rank_count = 3,
                        double tolerance = 1e-6) {
  Description found;
  run_on_threads(rank_count, [&](Communicator& ranks) {
    const Description mine = Renderer(ranks, options_for(fastest_cpu())).describe({path});
    if (ranks.is_root()) found = mine;
  });
  EXPECT_EQ(found.cells, expected["cells"]);
  EXPECT_EQ(found.points, expected["points"]);
  expect_close(found.bounds, expected["bounds"], tolerance);
  expect_close(found.times, expected["times"], tolerance);
  if (expected.contains("patches")) {
    EXPECT_EQ(found.patches.size(), expected["patches"].size());
    for (const std::string& patch : found.patches) EXPECT_TRUE(expected["patches"].contains(patch));
  }
  std::size_t field_count = 0;
  for (const json& wanted : expected["fields"]) field_count += 1 + wanted.count("also_point_range");
  // The reference leaves out the point fields of OpenFOAM cases.
  if (found.format == "OpenFOAM")
    std::erase_if(found.fields, [](const auto& field) { return field.association == "point"; });
  EXPECT_EQ(found.fields.size(), field_count);
  for (const FieldDescription& field : found.fields) {
    SCOPED_TRACE(field.name);
    const json& wanted = expected["fields"].at(field.name);
    const bool second = field.association == "point" && wanted.contains("also_point_range");
    EXPECT_EQ(second ? "cell" : field.association, wanted["association"].get<std::string>());
    EXPECT_EQ(field.components, wanted["components"]);
    expect_close(field.range.value_or(Range{}), wanted[second ? "also_point_range" : "range"],
                 tolerance);
  }
}

double extracted_area(const std::string& path, const Layer& layer, int rank_count = 3) {
  const Scratch scratch;
  const std::string output = scratch.path("layer.vtp");
  run_on_threads(rank_count, [&](Communicator& ranks) {
    Renderer(ranks, options_for(fastest_cpu())).extract(plain_scene({path}, {layer}), output);
  });
  return area_of(std::get<MeshSource>(open_source({output}))([](double) {}).mesh);
}

double area_ratio(const std::string& path, const Layer& layer, double expected) {
  return extracted_area(path, layer) / expected;
}

Layer slice_like(const json& slice) {
  return {.type = LayerType::slice,
          .origin = slice["origin"].get<Triple>(),
          .normal = slice["normal"].get<Triple>()};
}

/// Within the spread of the areas that `expected` lists, widened by `tolerance`.
void expect_area(double area, const json& expected, double tolerance) {
  std::vector<double> areas;
  for (const auto& [key, value] : expected.items())
    if (key.starts_with("area")) areas.push_back(value);
  EXPECT_GE(area, std::ranges::min(areas) * (1 - tolerance));
  EXPECT_LE(area, std::ranges::max(areas) * (1 + tolerance));
}

class CellReference : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Ranks, CellReference, testing::Values(1, 3, 5));

TEST_P(CellReference, HasTheExpectedFactsAndAreas) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  const int ranks = GetParam();
  for (const json& folder : {references_in("openfoam/"), references_in("grids/")})
    for (const auto& [path, expected] : folder.items()) {
      SCOPED_TRACE(path);
      expect_description(path, expected, ranks, 1e-5);
      if (expected.contains("surface_area"))
        expect_area(extracted_area(path, {.type = LayerType::surface}, ranks),
                    {{"area", expected["surface_area"]}}, 1e-3);
      if (expected.contains("slice"))
        expect_area(extracted_area(path, slice_like(expected["slice"]), ranks), expected["slice"],
                    1e-4);
      if (!expected.contains("isosurface")) continue;
      const json& iso = expected["isosurface"];
      const Layer contour{.type = LayerType::isosurface,
                          .field = iso["field"],
                          .values = {iso["value"].get<double>()}};
      expect_area(extracted_area(path, contour, ranks), iso, 1e-4);
    }
}

TEST_P(CellReference, HasTheExpectedLattices) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  const json lattices = references_in("hemelb/");
  EXPECT_FALSE(lattices.empty());
  for (const auto& [path, expected] : lattices.items()) {
    SCOPED_TRACE(path);
    expect_description(path, expected, GetParam());
  }
}

/// Plain means of cell fields, and of point fields unless ranks have copies of points.
void expect_means(Communicator& ranks, CellData& cells, const json& fields) {
  for (const auto& [name, wanted] : fields.items()) {
    if (wanted["association"] == "point" && ranks.size() > 1) continue;
    const auto stored = cells.values({require_field(cells.fields(), name, "")}, Device::scalar);
    const Field scalars = scalar_of(stored->values, magnitude);
    std::array<double, 2> sum{};
    for (const float value : std::span(scalars.as<float>(), scalars.elements()))
      if (std::isfinite(value)) sum = {sum[0] + value, sum[1] + 1};
    ranks.reduce(sum, Communicator::Reduction::sum);
    const Range range = wanted["range"];
    EXPECT_NEAR(sum[0] / sum[1], wanted["mean"], 1e-5 * std::max(range[1], -range[0])) << name;
  }
}

void expect_step(Communicator& ranks, CellData& cells, const json& expected) {
  EXPECT_EQ(cells.facts().cells, expected.value("cells", cells.facts().cells));
  expect_means(ranks, cells, expected.value("fields", json::object()));
  if (expected.contains("patches")) {
    for (std::size_t patch = 0; const PatchInfo& info : cells.header().patches)
      EXPECT_EQ(cells.survey().patches[patch++].faces, expected["patches"].at(info.name)["faces"]);
  }
  if (expected.contains("volume")) {
    const auto [x, y, z] = cells.facts().bounds.extent();
    EXPECT_NEAR(cells.survey().fullness * x * y * z / expected["volume"].get<double>(), 1, 1e-4);
  }
  if (expected.contains("mean_point") && ranks.size() == 1) {
    const auto mesh = cells.mesh(Device::scalar);
    Vec3 sum{0, 0, 0};
    for (const Vec3f& position : mesh->positions.span()) sum = sum + vector_cast<double>(position);
    const Vec3 mean = mesh->to_world.point(sum / static_cast<double>(mesh->positions.size()));
    expect_close(to_array(mean), expected["mean_point"], 1e-5);
  }
}

TEST_P(CellReference, HasTheExpectedValuesAtEachTime) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  for (const json& folder : {references_in("openfoam/"), references_in("grids/")})
    for (const auto& entry : folder.items())
      run_on_threads(GetParam(), [&](Communicator& ranks) {
        SCOPED_TRACE(entry.key());
        const json& expected = entry.value();
        Session session{ranks};
        Library library(session);
        const auto cells = library.open_cells({entry.key()}, {}).cells;
        cells->go_to(expected["times"].empty() ? 0 : expected["times"].back().get<double>(), false);
        expect_step(ranks, *cells, expected);
        for (const json& step : expected.value("per_time", json::array())) {
          cells->go_to(step["time"], false);
          expect_step(ranks, *cells, step);
        }
      });
}

TEST(Reference, LayersOfCellsKeepThePromise) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  const Layer bike{.type = LayerType::surface, .interpolate = true, .patches = {"motorBikeGroup"}};
  const Triple origin{0.5, 0, 0.5}, normal{0, -1, 0};
  const std::vector<Layer> others{
      {.type = LayerType::slice,
       .color = {.field = "vorticity(U)"},
       .origin = origin,
       .normal = normal},
      {.type = LayerType::isosurface, .color = {.field = "U"}, .field = "Q(U)", .values = {500}},
      {.type = LayerType::clip, .origin = origin, .normal = normal},
      {.type = LayerType::threshold, .field = "p", .between = {-300, -60}},
      {.type = LayerType::glyphs, .origin = origin, .normal = normal, .on_plane = true}};
  for (const Layer& other : others) {
    Scene scene = plain_scene({reference_data("openfoam/motorBike")}, {bike, other});
    scene.camera = {.position = Triple{-2, -4, 2}, .look_at = Triple{1, 0, 0.5}};
    const Image alone = render(scene);
    EXPECT_GT(alone.covered(), 0.02);
    EXPECT_TRUE(same_picture(render(scene, fastest_cpu(), 5), alone))
        << static_cast<int>(other.type);
  }
}

TEST(Reference, AMisspeltPatchGetsNearNames) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  const Scene scene = plain_scene({reference_data("openfoam/motorBike")}, {{.patches = {"inlte"}}});
  EXPECT_TRUE(mentions(error_of([&] { (void)render(scene, fastest_cpu(), 2); }), "mean 'inlet'"));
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
    EXPECT_NEAR(area_ratio(path, slice_like(slice), slice["area"]), 1, 1e-5);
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
  for (const json& folder : {references_in("volumes/"), references_in("meshes/"),
                             references_in("openfoam/"), references_in("grids/")})
    for (const auto& [path, expected] : folder.items()) {
      const Scene scene{.data = {path}, .size = {320, 180}, .annotations = false};
      const Image alone = render(scene);
      EXPECT_GT(alone.covered(), 0.02) << path;
      EXPECT_TRUE(same_picture(render(scene, fastest_cpu(), 7), alone)) << path;
    }
}

}  // namespace
}  // namespace weft::test
