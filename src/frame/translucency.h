#pragma once

#include <optional>

#include "data/vicinity.h"
#include "frame/effort.h"
#include "frame/image_merger.h"
#include "frame/volume_layers.h"
#include "render/raster/rasteriser.h"

namespace weft {

/// Blends translucent surfaces and volumes in their true order on any partition, through deep
/// images. The frame is drawn in bands of rows, each as high as lets its fragments fit in a pool.
class Translucency {
 public:
  /// What to draw. `opaque` is optional, and the same on all ranks.
  struct Subject {
    std::span<const Drawable* const> surfaces;
    const View& surface_view;  ///< `view`, perhaps with a smaller window.
    VolumeLayers& volumes;
    const View& view;
    const DepthImage* opaque;
  };

  Translucency(const Session& session, Rasteriser& rasteriser, ImageMerger& merger,
               EffortMeter& meter);

  /// Collective. Rank 0's `image` gets the result.
  void draw(const Subject& subject, BlendImage& image);

 private:
  /// The pixels that one rank may cover.
  struct Footprints {
    Rect surfaces, volumes;
  };

  [[nodiscard]] Rect joined_footprints();
  void find_partners();
  std::size_t fill_pool(const Subject& subject, const Rect& band);
  void share_breaks(const Rect& band);
  [[nodiscard]] std::size_t most_given();

  Communicator& ranks_;
  Device device_;
  Rasteriser& rasteriser_;
  ImageMerger& merger_;
  EffortMeter& meter_;
  std::size_t room_;         // grows only for a band of the least height
  double last_densest_ = 3;  // fragments a pixel, in the last frame's fullest band
  FragmentPool pool_, soundings_;
  Footprints footprints_;
  std::optional<Vicinity> partners_;     // the ranks whose footprints overlap this one's
  std::vector<Footprints> of_partners_;  // by slot
  Buffer<float> slabs_;
};

}  // namespace weft
