#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "frame/placed_layer.h"
#include "render/annotate/annotations.h"

namespace weft {

class RaySubject;

/// A layer of rays through a lattice, ready to be cast by any thread.
struct RayLayer {
  std::shared_ptr<const RaySubject> subject;
  std::optional<Legend> legend;
  Layer chosen;

  /// In the scene. Collective.
  [[nodiscard]] std::vector<Vec3> outline(Communicator& ranks) const;
};

/// Collective.
[[nodiscard]] RayLayer ray_layer(const Session& session, const PlacedLayer& placed);

}  // namespace weft
