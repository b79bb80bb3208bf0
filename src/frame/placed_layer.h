#pragma once

#include "frame/library.h"
#include "weft/scene.h"

namespace weft {

/// A scene's layer with its data open, and its type no longer `automatic`.
struct PlacedLayer {
  Layer layer;
  Dataset data;
  Affine placement;
};

enum class Purpose { drawing, extraction };

/// Ascending, over all the scene's data. Collective.
[[nodiscard]] std::vector<double> times_of(Library& library, const Scene& scene);

/// The time that the scene, or step `step` of a whole series, stands for, if its data has times.
[[nodiscard]] std::optional<double> time_of(Library& library, const Scene& scene, std::size_t step);

/// Opens the scene's data at `time`. Collective.
[[nodiscard]] std::vector<PlacedLayer> place_layers(Library& library, const Scene& scene,
                                                    std::optional<double> time, Purpose purpose);

}  // namespace weft
