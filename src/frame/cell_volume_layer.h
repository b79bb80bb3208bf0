#pragma once

#include <memory>

#include "frame/placed_layer.h"
#include "render/annotate/annotations.h"
#include "render/cells/cell_volume.h"

namespace weft {

/// A volume layer of cells of any shape.
class CellVolumeLayer {
 public:
  /// Collective.
  CellVolumeLayer(const Session& session, const PlacedLayer& placed);

  [[nodiscard]] CellVolume& volume() { return *volume_; }
  [[nodiscard]] const std::optional<Legend>& legend() const { return legend_; }
  /// Of the cells that show, in the scene. Collective.
  [[nodiscard]] std::vector<Vec3> outline(Communicator& ranks) const;

 private:
  Affine placement_;
  Bounds bounds_;
  std::shared_ptr<const CellMesh> mesh_, mesh_on_device_;
  CellData::Values values_, gradients_;
  std::optional<CellVolume> volume_;
  std::optional<Legend> legend_;
};

}  // namespace weft
