#pragma once

#include "frame/volume_look.h"

namespace weft {

/// A volume layer of a regular grid. Several threads may use it.
class BrickLayer {
 public:
  /// `step` replaces that of the look.
  BrickLayer(Device device, const PlacedLayer& placed, const Brick& brick, VolumeLook look,
             double step);
  /// The same layer in another partition. `values` are those of `cells`, on the host.
  BrickLayer(Device device, const BrickLayer& home, Partition partition, int rank, const Box& cells,
             Field values);

  [[nodiscard]] const Volume& volume() const { return volume_; }
  [[nodiscard]] const Field& values_on_host() const { return values_->on_host(); }
  [[nodiscard]] const VolumeLook& look() const { return look_; }
  [[nodiscard]] double step() const { return step_; }
  /// Of its grid, and this rank's part in it. The volume has another brick if it follows a leader.
  [[nodiscard]] const Partition& partition() const { return partition_; }
  [[nodiscard]] const Box& own_cells() const { return own_cells_; }
  /// Of its grid, in the scene.
  [[nodiscard]] Bounds bounds() const {
    return volume_.brick().grid.bounds().transformed(placement_);
  }
  /// Of what shows, in the scene. Collective.
  [[nodiscard]] std::vector<Vec3> outline(Communicator& ranks) const;

 private:
  [[nodiscard]] Volume volume_of(Device device, const Brick& brick) const;

  VolumeLook look_;
  double step_;
  Affine placement_;
  Partition partition_;
  Box own_cells_;
  std::shared_ptr<LoadedField> values_;
  Volume volume_;
};

[[nodiscard]] inline bool coincide(const Grid& a, const Grid& b) {
  return a.points == b.points && a.to_world == b.to_world;
}

struct BrickOrder {
  const PlacedLayer* placed;
  std::shared_ptr<const BrickLayer> earlier;  ///< Of the same values, if there is one.
  bool has_same_look = false;
};

/// Either one maximum-intensity layer, or all that blend. Those share a step and follow the
/// partition of the first of the largest, so that they may overlap. Collective.
[[nodiscard]] std::vector<std::shared_ptr<const BrickLayer>> brick_layers(
    const Session& session, std::span<const BrickOrder> orders);

}  // namespace weft
