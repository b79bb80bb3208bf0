#pragma once

// Tables with an entry per block of cells, which let rays pass over what cannot change a pixel.

#include <vector>

#include "core/geometry.h"
#include "data/box.h"
#include "data/field.h"
#include "render/volume/palette.h"

namespace weft {

/// The lowest and highest value of each block of a brick, NaN left out.
class BlockRanges {
 public:
  /// `field` is a scalar field on the host over `points` points, or empty.
  BlockRanges(const Field& field, const Index3& points);

  [[nodiscard]] const Index3& blocks() const { return blocks_; }

  /// How many blocks lie from each to the nearest that shows, along the longest axis. Empty if all
  /// blocks show.
  [[nodiscard]] std::vector<float> clear_distances(const Palette& palette) const;

  /// The palette coordinate of each block's highest value.
  [[nodiscard]] std::vector<float> peaks(const Palette& palette) const;

 private:
  struct Range {
    double low, high;
  };
  template <class Voxel>
  void measure_row(const Field& field, const Box& points, std::int64_t row);

  Index3 blocks_{0, 0, 0};
  std::vector<Range> ranges_;
};

/// The cells, counted from the first one stored, of the blocks at distance 0 within `part` of all
/// `blocks`.
[[nodiscard]] Bounds shown_blocks(const std::vector<float>& distances, const Index3& blocks,
                                  const Box& part);

}  // namespace weft
