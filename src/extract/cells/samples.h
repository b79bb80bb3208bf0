#pragma once

#include "extract/cells/surfaces.h"

namespace weft {

/// Values at some positions, on the host.
struct Samples {
  static constexpr int nowhere = -1;
  std::vector<int> ranks;     ///< For each position: the one rank that holds it, or `nowhere`.
  std::vector<Field> fields;  ///< For each position, as float32; NaN where no cell is.
};

/// Point fields are interpolated, and cell fields have the value of the cell. Positions are in
/// world space; those on the outer boundary count as inside.
/// Collective: all ranks pass the same positions and get the same result.
[[nodiscard]] Samples sample_cells(Communicator& ranks, Device device, const ChosenCells& cells,
                                   std::span<const Vec3> positions, CarriedValues fields);

}  // namespace weft
