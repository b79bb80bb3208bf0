#pragma once

#include "frame/placed_layer.h"
#include "frame/value_classes.h"

namespace weft {

/// The field that an isosurface, volume, threshold or glyph layer shows.
[[nodiscard]] FieldChoice shown_field(const PlacedLayer& placed);

/// Not for meshes. Collective.
[[nodiscard]] ValueClasses classes_of(const Dataset& data, const FieldChoice& choice);

/// A point in the layer's plane.
[[nodiscard]] Vec3 origin_of(const PlacedLayer& placed);

/// Those given, or a telling one. Not for meshes. Collective.
[[nodiscard]] std::vector<double> isovalues(const Session& session, const PlacedLayer& placed);

/// Values that a layer was built from. Holding them spares the next layer the reading.
using LoadedFields = std::vector<std::shared_ptr<LoadedField>>;

/// This rank's part of a surface, slice or isosurface of a grid, on `device`. Collective.
[[nodiscard]] Mesh grid_geometry(const Session& session, const PlacedLayer& placed,
                                 std::span<const FieldChoice> carried, LoadedFields& loaded);

/// This rank's part of a slice or contour of a mesh, on the host, with all the mesh's fields.
[[nodiscard]] Mesh mesh_lines(const PlacedLayer& placed);

/// Tells the user why layer `number`, counted from 0, came out empty, if it did. Collective.
void note_if_empty(const Session& session, const PlacedLayer& placed, std::size_t number,
                   const Mesh& mine);

}  // namespace weft
