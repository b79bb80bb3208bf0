#pragma once

#include <functional>
#include <variant>

#include "frame/placed_layer.h"
#include "frame/value_classes.h"
#include "render/annotate/annotations.h"
#include "render/volume/volume.h"
#include "weft/scene.h"

namespace weft {

/// Where a field on cells of any shape lives.
struct CellSpace {
  Bounds bounds;
  std::int64_t cells = 0;
  /// As volume_by_value(). Called only if the layer leaves the look open.
  std::function<std::vector<double>(const ValueRange&, int)> volumes;
};

/// What is known of the field that a volume layer shows.
struct VolumeField {
  std::variant<Grid, CellSpace> space;
  std::string title;
  bool whole_numbers = false;  ///< As scanners store them, and solvers do not.
  ValueRange range;
  std::function<ValueClasses()> classes;  ///< Called only if the layer leaves the look open.
};

struct VolumeLook {
  VolumeStyle style;
  std::optional<Legend> legend;
  Layer chosen;
};

/// Fills in all that the layer leaves open.
[[nodiscard]] VolumeLook volume_look(const PlacedLayer& placed, const VolumeField& field, int rank);

/// Tells the user why nothing of a field shows.
[[nodiscard]] std::string why_clear(const std::string& name, const ValueRange& range);

[[nodiscard]] double step_of(const Layer& layer, const Grid& grid);

}  // namespace weft
