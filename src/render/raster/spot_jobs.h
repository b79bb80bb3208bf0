#pragma once

// Spots are discs of one colour, too many and too short-lived to be sorted into clusters.

#include "data/spot.h"
#include "render/raster/frame_jobs.h"

namespace weft::raster {

/// A drawable's spots in one frame.
struct Spots {
  const Spot* spots;
  std::int64_t count;
  bool by_value;
  float origin, per_unit;  ///< From a value to what the palette takes.
  int layer;
  Paint paint;
  Projection projection;
};

struct SpotPass {
  Pass pass;
  Spots spots;
};

/// Gives the pass's sink their fragments. A lane takes a spot.
struct SpotFragmentsJob : SpotPass {
  SoundingScale soundings;
  FragmentSink sounding_sink;
};

// With SIMD, spots are projected, and then each thread draws whole rows of the pass's image.

/// Four arrays, each a whole number of registers long.
struct ProjectedSpots {
  float *x, *y, *nearness;
  std::int32_t* colors;
};

/// A lane takes a spot.
struct ProjectSpotsJob : SpotPass {
  ProjectedSpots projected;
};
/// An item is a band of `rows`.
struct StampSpotsJob : ProjectSpotsJob {
  int rows;
};

// With one lane, each thread scatters a spot over pixels that hold a nearness above a colour.

struct SpotScatter : SpotPass {
  Visible* pixels;
};
/// From the pass's image, or back. An item is a pixel of `drawn`.
struct CopyPixelsJob : SpotScatter {
  bool back;
};
/// An item is a spot.
struct ScatterSpotsJob : SpotScatter {};

}  // namespace weft::raster
