#pragma once

// What a flow layer does where the scene is silent. All of it comes from samples at fixed places,
// so no partition changes it.

#include "flow/domain.h"
#include "weft/scene.h"

namespace weft::flow {

/// Where a flow takes place.
struct Setting {
  Affine box;  ///< Maps the cube from -1 to 1 onto the data's extent. It may flatten it.
  std::optional<int> thin_axis;  ///< Of that cube, if the flow is two-dimensional.
  std::optional<Bounds> body;    ///< What the flow goes round.
};

class Survey {
 public:
  /// Collective.
  Survey(const Snapshot& velocity, const Setting& setting);

  /// Upstream of a body, or else across the flow.
  [[nodiscard]] Seeds seeds(int count) const;
  /// The way to go from those.
  [[nodiscard]] FlowDirection direction() const;
  /// The size of what there is to see from those: the surroundings of the body, or else all.
  [[nodiscard]] double size() const;
  /// That of the brisker parts of the flow; 1 if nothing moves.
  [[nodiscard]] double speed() const { return speed_; }

 private:
  struct Sample {
    Vec3 at;  ///< In the setting's cube.
    Vec3 velocity;
  };

  [[nodiscard]] Seeds upstream() const;
  [[nodiscard]] Seeds in_motion(int count) const;
  [[nodiscard]] Seeds across() const;

  Setting setting_;
  std::vector<Sample> samples_;  // those that move
  Vec3 drift_{};                 // the sum of their velocities, over that of their speeds
  double speed_ = 1;
  double fullness_ = 0;  // the share of the box that takes part in the flow
};

}  // namespace weft::flow
