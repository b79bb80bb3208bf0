#pragma once

// Surfaces of one rank's cells, made on `device`, where the cells and fields lie, and left there.
// The ranks' meshes together are the same primitives, bit for bit,
// whatever the partition and the numbering. Planes are in the mesh's world space, and its positions
// are taken to reach about 1.

#include <span>

#include "data/mesh.h"
#include "extract/cells/selection.h"
#include "weft/communicator.h"

namespace weft {

/// To be put on the surface in this order. Point fields are interpolated. Cell fields are flat: a
/// boundary face takes its boundary value if that is known, and all else its cell's.
using CarriedValues = std::span<const CellValues* const>;

/// The faces between chosen cells and anything else, facing outwards, and the chosen polygon, line
/// and vertex cells. With a selection, this is a threshold or a zone.
[[nodiscard]] Mesh cell_boundary(Device device, const ChosenCells& cells, CarriedValues carried);

/// The part of the boundary whose FaceRun::patch is one of `patches`.
[[nodiscard]] Mesh cell_patches(Device device, const ChosenCells& cells,
                                std::span<const int> patches, CarriedValues carried);

/// Polygon cells give lines, or themselves if they lie in the plane. A plane in a face belongs to
/// the cell behind it, or to the one in front if there is none.
[[nodiscard]] Mesh cell_slice(Device device, const ChosenCells& cells, const Vec3& origin,
                              const Vec3& normal, CarriedValues carried);

/// The closed boundary of what lies behind the plane: `normal` points to the side that is removed.
[[nodiscard]] Mesh cell_clip(Device device, const ChosenCells& cells, const Vec3& origin,
                             const Vec3& normal, CarriedValues carried);

/// `field` is a scalar point field. Cells with a non-finite corner are skipped, and polygon cells
/// give lines.
[[nodiscard]] Mesh cell_isosurface(Device device, const ChosenCells& cells, const Field& field,
                                   std::span<const double> values, CarriedValues carried);

/// The same with normals, which are continuous across ranks. It alone is collective.
[[nodiscard]] Mesh smooth_cell_isosurface(Communicator& ranks, Device device,
                                          const ChosenCells& cells, const Field& field,
                                          std::span<const double> values, CarriedValues carried);

}  // namespace weft
