#pragma once

// The grid formats other than OpenFOAM's and VTK's own text and XML.

#include "io/grids/hdf5_turn.h"
#include "io/source.h"

/// What the plugins that stand on HDF5 define. They take turns at it by the one mutex of `terms`.
extern "C" void weft_open_grid(const std::string& path, weft::grids::Hdf5Terms& terms,
                               weft::Source& source);

namespace weft {

[[nodiscard]] Source open_vtkhdf(const DataSpec& spec);
[[nodiscard]] Source open_exodus(const DataSpec& spec);
[[nodiscard]] Source open_cgns(const DataSpec& spec);
[[nodiscard]] Source open_ensight(const DataSpec& spec);

/// Whether it is named like "a.e.8.3", of a decomposed set, or like the restart "a.e-s002".
[[nodiscard]] bool is_numbered_exodus(const std::string& path);

inline constexpr std::string_view exodus_extensions = ".e .exo .ex2 .exii .exoii .g .gen .par";

}  // namespace weft
