#pragma once

#include "frame/placed_layer.h"

namespace weft {

/// Which fields of a lattice stand for what. Nothing is read to find them.
struct RayFields {
  /// What the layer shows; `automatic` only if that is one colour.
  RayQuantity quantity = RayQuantity::automatic;
  std::optional<FieldChoice> velocity, pressure, stress;

  /// That of `quantity`, if it takes one.
  [[nodiscard]] const std::optional<FieldChoice>& shown() const;
};

/// Throws if the data lacks what the layer names.
[[nodiscard]] RayFields ray_fields(const PlacedLayer& placed);

}  // namespace weft
