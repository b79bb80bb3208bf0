#pragma once

#include <memory>

#include "frame/layer_geometry.h"
#include "render/annotate/annotations.h"
#include "render/volume/marcher.h"

namespace weft {

/// A scene's volume layers, ready for the marcher. Those that blend are marched together, in the
/// partition of the largest, so that they may overlap.
class VolumeLayers {
 public:
  /// Takes the volumes among `layers`. Collective.
  VolumeLayers(const Session& session, std::span<const PlacedLayer> layers, LoadedFields& loaded);

  [[nodiscard]] std::span<const Volume* const> blended() const { return blended_; }
  [[nodiscard]] std::span<const Volume* const> peaks() const { return peaks_; }
  [[nodiscard]] const std::vector<Legend>& legends() const { return legends_; }

  /// In the scene. Collective.
  [[nodiscard]] std::vector<Vec3> outline(Communicator& ranks) const;

  // Only if there are blended volumes.
  [[nodiscard]] const MarchRegion& region() const { return region_; }
  [[nodiscard]] std::vector<int> front_to_back(const View& view) const;

 private:
  struct Entry {
    std::unique_ptr<Volume> volume;
    const Field* values;  ///< On the host.
    Affine placement;
    double clear_up_to;
  };

  struct Plan;
  Plan plan(const Session& session, const PlacedLayer& placed);
  const Volume* add(const Session& session, Plan planned, const Brick& brick, LoadedFields& loaded);

  std::vector<Entry> entries_;
  std::vector<const Volume*> blended_;
  std::vector<const Volume*> peaks_;
  std::vector<Legend> legends_;
  const Partition* partition_ = nullptr;
  MarchRegion region_;
};

}  // namespace weft
