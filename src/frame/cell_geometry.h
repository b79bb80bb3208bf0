#pragma once

#include "frame/placed_layer.h"

namespace weft {

/// Whether the layer shows cell fields by their averages at the points.
[[nodiscard]] bool is_interpolated(const Layer& layer);

/// A field of its cells, as the layer shows it. Collective.
[[nodiscard]] CellData::Values values_for(const PlacedLayer& placed, const FieldChoice& choice,
                                          Device device);

/// This rank's part of a layer of cells, on the session's device. For drawing, curved surfaces get
/// normals. Collective.
[[nodiscard]] Mesh cell_geometry(const Session& session, const PlacedLayer& placed,
                                 std::span<const FieldChoice> carried, Purpose purpose);

}  // namespace weft
