#pragma once

#include "io/source.h"

namespace weft {

inline constexpr std::string_view vtk_extensions =
    ".vtk .vti .vtp .vtu .vts .vtr .pvti .pvtp .pvtu .pvts .pvtr .vtm .vtmb .vtpd .vtpc .pvd";

[[nodiscard]] bool has_vtk_extension(const std::string& path);

// These read only the start of the file.
[[nodiscard]] bool holds_vtk_image(const std::string& path);
[[nodiscard]] bool holds_vtk_collection(const std::string& path);

/// For legacy and XML files. What they say they hold decides, not their extension.
[[nodiscard]] Source open_vtk(const DataSpec& spec);

}  // namespace weft
