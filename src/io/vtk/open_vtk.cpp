#include "io/vtk/open_vtk.h"

#include <algorithm>

#include "core/error.h"
#include "io/series/series.h"
#include "io/volume/file_names.h"
#include "io/vtk/blanking.h"
#include "io/vtk/file_lists.h"
#include "io/vtk/legacy_file.h"
#include "io/vtk/vtk_cells.h"
#include "io/vtk/xml_data_sets.h"
#include "io/vtk/xml_file.h"

namespace weft {
namespace {

std::string type_in(InputFile& file) {
  return is_legacy_vtk(file) ? legacy_vtk_kind(file) : xml_vtk_kind(file);
}

}  // namespace

bool has_vtk_extension(const std::string& path) {
  static const std::vector<std::string_view> extensions = words_of(vtk_extensions);
  return std::ranges::any_of(extensions,
                             [&](std::string_view end) { return has_extension(path, end); });
}

bool holds_vtk_image(const std::string& path) {
  InputFile file(path);
  const std::string type = type_in(file);
  return type == "structured_points" || type.ends_with("ImageData");
}

bool holds_vtk_collection(const std::string& path) {
  InputFile file(path);
  return type_in(file) == "Collection";
}

Source open_vtk(const DataSpec& spec) {
  auto file = std::make_unique<InputFile>(spec.path);
  const std::string type = type_in(*file);
  if (type == "Collection") return open_series(spec, "VTK collection", read_collection);
  const bool parallel_image = type == "PImageData";
  if (lists_files(type) && !parallel_image)
    return open_vtk_cells(type.starts_with('P') ? "parallel VTK XML" : "VTK multiblock",
                          {{}, {leaves_in(spec.path)}});

  if (!parallel_image && vtk_kind_named(type, spec.path) == VtkKind::poly_data)
    return MeshSource([path = spec.path](const Progress&) {
      InputFile mesh(path);
      return read_poly_data(mesh, describe_vtk(mesh));
    });
  VtkDataSet data = parallel_image ? describe_parallel_image(*file) : describe_vtk(*file);
  if (data.kind == VtkKind::image)
    return with_blanking(open_image_data(std::move(file), std::move(data)));
  if (data.pieces.empty()) fail("{} has no points", spec.path);
  return open_vtk_cells(*file, std::move(data));
}

}  // namespace weft
