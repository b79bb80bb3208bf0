#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/foam/mesh_share.h"

namespace weft::foam {

/// What the `class` of a field's file says, such as volVectorField.
struct FieldClass {
  enum Holder { cells, cells_only, points, particles } holder = cells;
  ItemType item;
};

/// Empty for what is not drawn, such as fields on faces.
[[nodiscard]] std::optional<FieldClass> field_class_named(std::string_view name);

/// The fields in `folder` of a subdomain, either of the mesh or of a cloud, by their headers.
[[nodiscard]] std::vector<FieldInfo> list_fields(const CaseCopy& copy, int subdomain,
                                                 const std::string& folder, bool of_cloud);

/// The first subdomain's fields in those `regions`, by their paths within the time's folder.
[[nodiscard]] std::set<std::string> field_paths(const CaseCopy& copy, const TimeFolder& time,
                                                const std::vector<std::string>& regions);

/// A share's values. Those of its `boundary_faces` for which the file has none get NaN.
[[nodiscard]] CellValues read_mesh_field(const Document& file, const std::string& case_folder,
                                         const FieldInfo& info, const ShareOrigin& origin,
                                         std::size_t boundary_faces);

}  // namespace weft::foam
