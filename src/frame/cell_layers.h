#pragma once

#include "frame/placed_layer.h"

namespace weft {

/// The patches that the patterns name, by their own names or their groups', ascending. Empty stands
/// for the whole boundary.
[[nodiscard]] std::vector<int> patches_named(const std::vector<std::string>& patterns,
                                             const CellData& cells);

/// The zones that are clouds.
[[nodiscard]] std::vector<std::string> clouds_of(const CellHeader& header);

// The rest are collective.

/// The patches of a body that the mesh was refined around, if there is one.
[[nodiscard]] std::vector<int> body_patches(CellData& cells);

/// Of the layer's patches, if it has any, else of its data.
[[nodiscard]] Bounds shown_bounds(const PlacedLayer& placed);

/// Whether the layer shows patches that form a body within a much larger domain.
[[nodiscard]] bool shows_body(const PlacedLayer& placed);

/// Layers that show what matters of some cells, in place of an `automatic` one.
[[nodiscard]] std::vector<PlacedLayer> telling_layers(PlacedLayer placed);

/// The field for a layer that names none: velocity within the flow, and else a measured scalar.
[[nodiscard]] std::optional<std::size_t> telling_cell_field(const PlacedLayer& placed);

}  // namespace weft
