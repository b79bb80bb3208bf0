#pragma once

#include <memory>

#include "frame/volume_look.h"
#include "render/cells/cell_volume.h"

namespace weft {

/// A volume layer of cells of any shape. Drawing changes it, so only one thread may.
class CellVolumeLayer {
 public:
  /// Collective.
  CellVolumeLayer(const Session& session, const PlacedLayer& placed);

  [[nodiscard]] CellVolume& volume() { return *volume_; }
  [[nodiscard]] const VolumeLook& look() const { return look_; }
  /// Of its data, in the scene.
  [[nodiscard]] Bounds bounds() const { return bounds_.transformed(placement_); }
  /// Of the cells that show, in the scene. Collective.
  [[nodiscard]] std::vector<Vec3> outline(Communicator& ranks) const;

 private:
  Affine placement_;
  Bounds bounds_;
  std::shared_ptr<const CellMesh> mesh_, mesh_on_device_;
  CellData::Values values_, gradients_;
  std::optional<CellVolume> volume_;
  VolumeLook look_;
};

}  // namespace weft
