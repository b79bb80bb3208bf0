#pragma once

#include <memory>
#include <vector>

#include "data/grid.h"
#include "render/view.h"
#include "render/volume/march_jobs.h"
#include "render/volume/palette.h"

namespace weft {

class StreamedVoxels;

struct VolumeStyle {
  TransferFunction transfer;
  ValueRange range;  ///< Of the whole field.
  double step = 1;   ///< In the grid's world space, as the transfer function's distances are.
  bool shade = false;
  /// Lighting fades to an even light below this slope. At a slope of 1, the field would run through
  /// the transfer function once across the volume.
  double flat_slope = 0.05;
  /// Matter up to this opacity gets the even light, and so costs no gradients.
  double unlit_opacity = 0;
  bool peaks = false;  ///< Maximum intensity instead of blending.
};

/// One rank's brick of a scalar point field, made ready for marching.
class Volume {
 public:
  /// The field over brick.stored_points() is given on the host and on `device`, where it is
  /// borrowed. `placement` applies after the grid's `to_world`. The grid is not flat.
  /// If `on_device` is not there after all, or `piece_bytes` is given, the host's field is borrowed
  /// and streamed.
  Volume(Device device, const Brick& brick, const Field& on_host, const Field& on_device,
         const Affine& placement, const VolumeStyle& style, std::size_t piece_bytes = 0);

  [[nodiscard]] const Brick& brick() const { return brick_; }
  /// From the grid's indices to the scene.
  [[nodiscard]] const Affine& to_scene() const { return to_scene_; }
  /// In the scene's units.
  [[nodiscard]] double step() const { return step_; }
  /// The indices within which this brick has anything to show.
  [[nodiscard]] const Bounds& shown() const { return shown_; }
  /// False only if one of the brick's cells is clear, and so are those near it.
  [[nodiscard]] bool may_show(const Index3& cell) const;
  [[nodiscard]] const PaletteEntry* palette() const { return palette_.data(); }
  /// Null if its voxels are on the device whole. If not, a view of it has to be narrowed to a part.
  [[nodiscard]] const StreamedVoxels* streamed() const { return streamed_.get(); }

  [[nodiscard]] VolumeView seen_from(const View& view) const;

 private:
  void describe_voxels(const Field& field, const Palette& palette);

  Brick brick_;
  Affine to_scene_;
  double step_;
  Bounds shown_;
  Box blocks_;
  std::vector<bool> clear_blocks_;  // empty if all may show
  double slope_per_gradient_ = 0;   // for a gradient in samples per unit of the scene
  Buffer<PaletteEntry> palette_;
  Buffer<float> skip_map_;
  Buffer<float> narrowed_;  // wide voxels as they are sampled, if there are few
  std::shared_ptr<const StreamedVoxels> streamed_;
  VolumeView fixed_{};  // the part that no camera changes
};

/// The factor by which `map` changes lengths, on average.
[[nodiscard]] double mean_scale(const Affine& map);

}  // namespace weft
