#pragma once

#include <map>
#include <memory>
#include <vector>

#include "frame/moving_cuts.h"
#include "frame/passes.h"

namespace weft {

/// Sort-middle: each rank owns a horizontal band of the picture, and for each frame is sent the
/// primitives that project into it. Calls are collective unless they say otherwise.
class Bands {
 public:
  explicit Bands(const Session& session) : session_(session), device_(session.device) {}

  /// Cuts the view's wanted rows by the times of the track's earlier frames, and sends every
  /// primitive to the owners of the bands that it touches.
  void deal(const Stage& stage, const View& view, std::uint64_t track);

  // Not collective.
  /// What this rank holds or was sent of the same stage, in the order that breaks ties in depth.
  /// Their window's View::area() holds this rank's band, and no row of another.
  [[nodiscard]] Surfaces surfaces(const Stage& stage) const;
  /// A rank's part of the wanted pixels. It may be empty, but not rank 0's.
  [[nodiscard]] Rect window_of(int rank) const;
  /// The first so many ranks may have a band. The picture's height limits them.
  [[nodiscard]] int owners() const { return static_cast<int>(borders_.size()) - 1; }

  /// This rank's band took so long.
  void learn(double milliseconds);

 private:
  /// What the other ranks have sent of one layer.
  struct Guests {
    std::unique_ptr<SurfaceLayer> from_lower, from_higher;
    Buffer<Spot> spots;
    std::unique_ptr<Drawable> spots_drawable;
    std::size_t triangles = 0;  ///< With this rank's own.
  };

  [[nodiscard]] Guests trade(const SurfaceLayer& layer, const View& view) const;
  [[nodiscard]] Guests trade(const ParticleStream& stream, const View& view) const;

  const Session& session_;
  Device device_;
  std::map<std::uint64_t, MovingCuts> tracks_;
  std::uint64_t track_ = 0;
  Extent size_;
  Rect wanted_;
  std::vector<int> borders_;
  std::vector<Guests> guests_;  // for each layer
};

}  // namespace weft
