#pragma once

#include "frame/placed_layer.h"
#include "frame/value_classes.h"

namespace weft {

/// Whether the layer is made from the values of a field, which is then shown_field().
[[nodiscard]] bool shows_field(const Layer& layer);
[[nodiscard]] bool shows_vectors(const Layer& layer);

/// The field that an isosurface, volume, threshold or glyph layer shows.
[[nodiscard]] FieldChoice shown_field(const PlacedLayer& placed);

// Not for meshes. Collective.
[[nodiscard]] Measure measure_of(const Dataset& data, const FieldChoice& choice);
[[nodiscard]] ValueClasses classes_of(const Dataset& data, const FieldChoice& choice);

/// A point in the layer's plane.
[[nodiscard]] Vec3 origin_of(const PlacedLayer& placed);

/// Those given, or a telling one. Collective.
[[nodiscard]] std::vector<double> isovalues(const Session& session, const PlacedLayer& placed);

/// This rank's part of a surface, slice or isosurface of a grid: on the session's device, or
/// on the host if the values do not fit there. Collective.
[[nodiscard]] Mesh grid_geometry(const Session& session, const PlacedLayer& placed,
                                 std::span<const FieldChoice> carried, LoadedFields& loaded);

/// This rank's part of a slice or contour of a mesh, on the host, with all the mesh's fields.
[[nodiscard]] Mesh mesh_lines(const Session& session, const PlacedLayer& placed);

/// Tells the user why layer `number`, counted from 0, came out empty, if it did. Collective.
void note_if_empty(const Session& session, const PlacedLayer& placed, std::size_t number,
                   const Mesh& mine);

}  // namespace weft
