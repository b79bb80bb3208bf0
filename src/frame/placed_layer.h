#pragma once

#include "frame/library.h"
#include "weft/scene.h"

namespace weft {

/// A scene's layer with its data open, and its type no longer `automatic`.
struct PlacedLayer {
  Layer layer;
  Dataset data;
  Affine placement;
  std::vector<int> patches;  ///< Of cells: the chosen ones, or none for the whole boundary.
  DataSpec spec;             ///< That `data` was opened by.
};

/// A scene's layers at one time.
struct Plan {
  std::vector<PlacedLayer> layers;
  std::optional<double> time;
};

enum class Purpose { drawing, extraction };

/// Ascending, over all the scene's data. Collective.
[[nodiscard]] std::vector<double> times_of(Library& library, const Scene& scene);

/// The time that the scene, or step `step` of a whole series, stands for, if its data has times.
[[nodiscard]] std::optional<double> time_of(Library& library, const Scene& scene, std::size_t step);

/// Opens the data at the scene's `time`, with those of `fields` that are derived on offer. A
/// regular grid or a mesh is taken as cells if there are any. Collective.
[[nodiscard]] Dataset open_for_fields(Library& library, const Scene& scene,
                                      std::optional<double> time,
                                      std::span<const std::string> fields);

/// Opens the scene's data at `time`. Collective.
[[nodiscard]] std::vector<PlacedLayer> place_layers(Library& library, const Scene& scene,
                                                    std::optional<double> time, Purpose purpose);

}  // namespace weft
