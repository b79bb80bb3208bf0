#pragma once

#include <cstdint>

namespace weft::composite {

/// The most arrays that an image has.
inline constexpr int max_planes = 2;

/// Rows of received pixels, and the rows of an image that they are merged into. An item is a row.
struct MergeRows {
  void* held[max_planes];
  const void* received[max_planes];  ///< Without gaps between rows.
  std::int32_t held_stride;          ///< In pixels.
  std::int32_t width;
  bool received_in_front;
};

/// Planes: depth, then Rgba8.
struct NearestJob : MergeRows {};
/// One plane of Rgba16.
struct OverJob : MergeRows {};
/// One plane of floats.
struct MaximumJob : MergeRows {};

}  // namespace weft::composite
