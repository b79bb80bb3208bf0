#include "io/vtk/open_vtk.h"

#include "core/error.h"
#include "io/vtk/blanking.h"
#include "io/vtk/legacy_file.h"
#include "io/vtk/xml_data_sets.h"
#include "io/vtk/xml_file.h"

namespace weft {
namespace {

struct Kind {
  std::string_view legacy, xml, description;
};

constexpr Kind unread_kinds[]{
    {"unstructured_grid", "UnstructuredGrid", "an unstructured grid"},
    {"structured_grid", "StructuredGrid", "a curvilinear (structured) grid"},
    {"rectilinear_grid", "RectilinearGrid", "a rectilinear grid"},
    {"field", "Table", "arrays without geometry"},
};

[[noreturn]] void fail_unread(const std::string& path, const std::string& kind) {
  std::string description = "a data set of the kind " + excerpt(kind);
  for (const Kind& unread : unread_kinds)
    if (kind == unread.legacy || kind == unread.xml) description = unread.description;
  fail(
      "cannot read {}: it holds {}, which is not supported yet\n"
      "  Of VTK's data sets, weft reads image data (structured points) and polydata.",
      path, description);
}

}  // namespace

Source open_vtk(const DataSpec& spec) {
  auto file = std::make_unique<InputFile>(spec.path);
  const bool legacy = is_legacy_vtk(*file);
  const std::string kind = legacy ? legacy_vtk_kind(*file) : xml_vtk_kind(*file);
  if (kind == (legacy ? "structured_points" : "ImageData")) {
    VtkDataSet image = legacy ? describe_legacy_vtk(*file) : describe_xml_image(*file);
    return with_blanking(open_image_data(std::move(file), std::move(image)));
  }
  if (kind != (legacy ? "polydata" : "PolyData")) fail_unread(spec.path, kind);
  return MeshSource([path = spec.path, legacy](const Progress&) {
    InputFile mesh(path);
    return read_poly_data(mesh, legacy ? describe_legacy_vtk(mesh) : describe_xml_poly_data(mesh));
  });
}

}  // namespace weft
