#include <nlohmann/json.hpp>

#include "meshes.h"

namespace weft::test {
namespace {

void expect_ranges(const std::vector<Field>& fields, const nlohmann::json& expected) {
  EXPECT_EQ(fields.size(), expected.size());
  for (const Field& field : fields) {
    SCOPED_TRACE(field.info.name);
    const nlohmann::json& reference = expected.at(field.info.name);
    const int width = field.info.components;
    EXPECT_EQ(width, reference["components"]);
    EXPECT_EQ(field.info.association == Association::cell ? "cell" : "point",
              reference["association"].get<std::string>());
    Numbers values = numbers_of(field);
    for (std::size_t i = 0; width == 3 && i < field.elements(); ++i)
      values[i] = std::hypot(values[3 * i], values[3 * i + 1], values[3 * i + 2]);
    values.resize(field.elements());
    const double low = reference["range"][0], high = reference["range"][1];
    EXPECT_NEAR(std::ranges::min(values), low, 1e-6 * high);
    EXPECT_NEAR(std::ranges::max(values), high, 1e-6 * high);
  }
}

void expect_size(std::int64_t cells, std::int64_t points, const Bounds& bounds,
                 const nlohmann::json& expected) {
  EXPECT_EQ(cells, expected["cells"]);
  EXPECT_EQ(points, expected["points"]);
  for (std::size_t i = 0; i < 6; ++i)
    EXPECT_NEAR(bounds_of(bounds)[i], expected["bounds"][i], 1e-6 * length(bounds.extent()));
}

}  // namespace

TEST(ReferenceMeshes, HaveTheExpectedSizeAreaAndFields) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  const auto all = nlohmann::json::parse(read_file(reference_data("expected.json")));
  for (const std::string name : {"hull.ply", "42400-IDGH.stl", "flange.stl", "propellerTip.obj",
                                 "disk_out_ref_surface.vtp"}) {
    SCOPED_TRACE(name);
    const nlohmann::json& expected = all.at("meshes/" + name);
    const MeshFile file = read_mesh(reference_data("meshes/" + name));
    expect_size(file.cells, file.points, file.bounds, expected);
    EXPECT_NEAR(area_of(file.mesh) / expected["surface_area"].get<double>(), 1, 1e-6);
    expect_ranges(file.mesh.fields, expected["fields"]);
  }
}

TEST(ReferenceVtkImages, HaveTheExpectedSizeAndFields) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  const auto all = nlohmann::json::parse(read_file(reference_data("expected.json")));
  for (const char* name : {"volumes/ironProt.vtk", "volumes/hydrogen.vti", "grids/carotid.vtk"}) {
    SCOPED_TRACE(name);
    const auto source = open_volume({reference_data(name)});
    const Grid& grid = source->header().grid;
    expect_size(grid.cell_box().count(), grid.point_box().count(), grid.bounds(), all.at(name));
    std::vector<Field> fields;
    for (const FieldInfo& info : source->header().fields) {
      Buffer<std::byte> values(grid.point_box().count() * info.bytes_per_element());
      source->read(fields.size(), 0, grid.point_box(), values.span(), {});
      fields.push_back({info, std::move(values)});
    }
    expect_ranges(fields, all.at(name)["fields"]);
  }
}

}  // namespace weft::test
