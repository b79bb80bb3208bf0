#pragma once

#include "frame/placed_layer.h"

namespace weft {

/// What colours a layer that is not a volume.
struct LayerPaint {
  std::optional<Vec3> solid;
  std::optional<FieldChoice> field;
  bool own_colors = false;  ///< A mesh's, or the channels of `field`.

  /// Then it gets a layer_color().
  [[nodiscard]] bool is_plain() const { return !solid && !field && !own_colors; }
};

/// Whether paint_of() has to read fields to choose one.
[[nodiscard]] bool picks_field_by_values(const PlacedLayer& placed);

/// Collective.
[[nodiscard]] LayerPaint paint_of(const PlacedLayer& placed, int rank);

/// The values that any layer is made from, then those that colour it, as far as that is known
/// without reading. Throws for a name that the data lacks.
[[nodiscard]] std::vector<FieldChoice> fields_needed(const PlacedLayer& placed);

}  // namespace weft
