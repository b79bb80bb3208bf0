#pragma once

// Translucent fragments as kernels see them.
//
// A surface's fragment has its own depth and a negative `first`. A volume's has the depth of the
// last break in front of it, exactly, and its `first` places it between that break and the next.
// So no order rests on two ranks, or two kernels, rounding alike.

#include <cstdint>

#include "image/pixels.h"

namespace weft {

struct LooseFragment {
  std::uint16_t x, y;
  Fragment fragment;
};

/// Where fragments are put, in any order. Those beyond `room` are only counted.
struct FragmentSink {
  LooseFragment* fragments;  ///< Null for no sink.
  std::uint64_t* used;
  std::uint64_t room;
};

/// The depths at which rays end one fragment and start another.
struct Breaks {
  /// The translucent surfaces of all ranks, sorted, as in a DeepImage. Null for none.
  const std::uint32_t* starts;
  const Fragment* surfaces;
  Rect area;
  /// The same for all pixels, ascending and ending with `empty_depth`. Null for none.
  const float* slabs;
};

/// Between two breaks, volumes are blended by their turn, which is the top of `first`.
inline constexpr int turn_shift = 28;

/// Sorts fragments by pixel, in two passes. An item is a fragment.
struct GroupFragmentsJob {
  const LooseFragment* loose;
  Rect area;
  bool skips_clear;
  std::uint32_t* starts;  ///< Of each pixel. The first pass counts its fragments here.
  std::uint32_t* turns;   ///< Of each fragment, among those of its pixel.
  Fragment* grouped;      ///< Null in the first pass.
};

/// Sorts each pixel's fragments by depth. An item is a pixel.
struct SortFragmentsJob {
  const std::uint32_t* starts;
  Fragment* fragments;
};

}  // namespace weft
