#pragma once

#include <functional>

#include "frame/value_classes.h"
#include "render/volume/volume.h"
#include "weft/scene.h"

namespace weft {

/// What is known of the field that a volume layer shows.
struct VolumeField {
  Grid grid;
  std::string title;
  bool whole_numbers = false;  ///< As scanners store them, and solvers do not.
  ValueRange range;
  std::function<ValueClasses()> classes;  ///< Called only if the layer leaves the look open.
};

/// Fills in all that `layer` leaves open. `solid` is its one colour, if it has that.
[[nodiscard]] VolumeStyle volume_style(const Layer& layer, const VolumeField& field,
                                       const std::optional<Vec3>& solid);

[[nodiscard]] double step_of(const Layer& layer, const Grid& grid);

}  // namespace weft
