#pragma once

// Layers with their defaults written out, for LayerReport::chosen. They stay valid layers.

#include "frame/placed_layer.h"
#include "render/volume/volume.h"

namespace weft {

/// `geometry` with the look of `placed`, and with the defaults that are known without reading.
[[nodiscard]] Layer first_choices(const PlacedLayer& placed, const Layer& geometry);

/// Writes a scale as stops and, if the `values` that it is for differ at all, as a range.
void choose_scale(const ColorScale& scale, const ValueRange& values, Coloring& coloring);

/// The opacities of `style` are still without the layer's factor.
[[nodiscard]] Layer volume_choices(const PlacedLayer& placed, const VolumeStyle& style);

}  // namespace weft
