#pragma once

#include "data/cell_mesh.h"
#include "image/partial_image.h"
#include "render/cells/linked_cells.h"
#include "render/deep/fragment_pool.h"
#include "render/volume/volume.h"

namespace weft {

/// What a CellVolume borrows. The pointers are usable on its device, and have an entry a point.
struct CellArrays {
  const Vec3f* positions;
  const float* values;
  const Vec3f* gradients;      ///< In the mesh's world. Null unless the style needs them.
  double steepest = infinity;  ///< The longest gradient of all ranks.
};

/// One rank's cells of a scalar point field, made ready for rays.
class CellVolume {
 public:
  /// `mesh` and `values` are on the host, and not kept. `placement` applies after the mesh's
  /// `to_world`. `size` is the diagonal of all ranks' cells. A step of 0 is none.
  CellVolume(Device device, const CellMesh& mesh, std::span<const float> values,
             const CellArrays& arrays, const Affine& placement, double size,
             const VolumeStyle& style);

  /// For each point, whether it is part of a cell that shows.
  [[nodiscard]] std::span<const std::uint8_t> shown_points() const { return linked_.used; }
  [[nodiscard]] bool empty() const { return linked_.doors.empty(); }
  [[nodiscard]] const PaletteEntry* palette() const { return palette_.data(); }

  /// Makes ready for a view. Returns the pixels that may be covered.
  Rect look_from(const View& view);

  /// Gives the pool a fragment for each stretch of a ray that lies in these cells, between two
  /// breaks and in front of `opaque`, if there is one. The pool's area starts at multiples of 16.
  void march(const DepthImage* opaque, const Breaks& breaks, int turn, FragmentPool& pool) const;

  /// Finds the highest value on each ray, as a coordinate in the palette.
  void march_peaks(const DepthImage* opaque, PeakImage& image) const;

 private:
  void transform_points();
  void bin_doors(const Rect& area);

  Device device_;
  CellArrays arrays_;
  Affine placement_, to_scene_;
  // In the scene's units.
  double step_, unit_distance_;
  double slope_per_gradient_ = 0;
  Bounds shown_;  // in the frame of the positions
  Buffer<PaletteEntry> palette_;
  Buffer<cells::Level> levels_;
  cells::LinkedCells linked_;

  View view_;
  Buffer<cells::ViewPoint> points_;
  Buffer<Vec3f> slopes_;
  Buffer<std::uint32_t> bin_starts_, bin_places_;
  cells::WalkJob walk_{};
};

}  // namespace weft
