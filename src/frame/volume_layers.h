#pragma once

#include <variant>

#include "frame/built_layer.h"
#include "render/volume/marcher.h"

namespace weft {

/// A scene's volume layers, ready to be marched. The regular ones that blend are marched together,
/// in the partition of the largest, so that they may overlap.
class VolumeLayers {
 public:
  /// Borrows the volumes among `layers`.
  VolumeLayers(std::span<const BuiltLayer> layers, Device device);

  [[nodiscard]] bool empty() const { return !blends() && peaks_.empty(); }
  [[nodiscard]] bool blends() const { return !blended_.empty() || !blended_cells_.empty(); }
  [[nodiscard]] bool blends_only_bricks() const { return blended_cells_.empty(); }
  [[nodiscard]] std::size_t peak_count() const { return peaks_.size(); }

  // For bricks alone. Here and below, rays end at `opaque` if there is one.
  void march_bricks(const View& view, const DepthImage* opaque, BlendImage& image) const;
  [[nodiscard]] Partition::Order front_to_back(const View& view) const;

  /// Makes the volumes that blend ready for a view. Returns the pixels that this rank may cover.
  [[nodiscard]] Rect look_from(const View& view);
  /// For Breaks::slabs: volumes that are marched apart take turns in thin slabs of depth. Empty if
  /// there is no need.
  [[nodiscard]] std::vector<float> slabs(const View& view) const;
  /// After look_from().
  void march(const View& view, const DepthImage* opaque, const Breaks& breaks,
             FragmentPool& pool) const;

  /// The same for one of blended_layers() alone.
  void march_alone(std::size_t number, const View& view, const DepthImage* opaque,
                   const Breaks& breaks, FragmentPool& pool) const;
  // The layers' numbers in the scene.
  [[nodiscard]] const std::vector<int>& blended_layers() const { return blended_layers_; }
  [[nodiscard]] const std::vector<int>& peak_layers() const { return peak_layers_; }

  /// Returns the palette for color_peaks().
  const PaletteEntry* march_peaks(std::size_t number, const View& view, const DepthImage* opaque,
                                  PeakImage& image);

 private:
  Device device_;
  std::vector<const Volume*> blended_;
  std::vector<CellVolume*> blended_cells_;
  std::vector<int> blended_layers_, peak_layers_;  // those of cells blend first
  Bounds blended_bounds_;                          // in the scene
  std::vector<std::variant<const Volume*, CellVolume*>> peaks_;
  const Partition* partition_ = nullptr;
  MarchRegion region_;
};

}  // namespace weft
