#pragma once

#include "frame/camera.h"
#include "frame/placed_layer.h"

namespace weft {

/// What is known of a stage before its layers are built.
struct Setting {
  Subject subject;
  std::optional<double> time;
  Device device = Device::scalar;
  bool moves = false;             ///< Some data has other bounds at other steps of a film.
  bool shaped_by_values = false;  ///< What shows of some layer may differ at other times.
};

/// Hidden layers count only if all are. Collective.
[[nodiscard]] Setting setting_of(const Plan& plan, Device device);

}  // namespace weft
