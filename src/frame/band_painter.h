#pragma once

#include <memory>

#include "frame/bands.h"
#include "frame/gallery.h"

namespace weft {

/// Sort-middle for surfaces alone, where nothing needs compositing: each rank finishes its band,
/// with all its samples, as a group of its own.
class BandPainter {
 public:
  /// Waiting for other ranks counts as the merger's time.
  BandPainter(const Session& session, Bands& bands, ImageMerger& merger);

  /// Collective, once the bands are dealt. Rank 0's canvas gets the whole view. Returns the
  /// triangles that this rank had.
  std::int64_t paint(Stage& stage, const View& view, const Sampling& sampling, FrameCanvas& canvas,
                     double caller_ms);

 private:
  void collect(const View& view);

  Bands& bands_;
  ImageMerger& merger_;
  std::unique_ptr<Communicator> alone_;
  Session session_;
  Passes passes_;
  Gallery gallery_;
};

}  // namespace weft
