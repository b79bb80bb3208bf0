#pragma once

// The kernels that run in each frame.

#include "render/deep/fragments.h"
#include "render/lamps.h"
#include "render/raster/part.h"
#include "render/soundings.h"

namespace weft::raster {

/// From view space to the screen, where the sample of pixel (i, j) lies at (i, j).
struct Lens {
  bool orthographic;
  float focal, focal_y;
  /// Whole pixels next to the z axis. Places on the screen are measured from here, so that they
  /// round alike in a picture and in any part of it.
  Vec2f origin;
  Vec2f center;  ///< Where the z axis meets the screen, from `origin`.
  float near_z;
  Extent size;
  Lamps lamps;
};

/// A DepthImage's depths; null for none.
struct DepthLimit {
  const float* depth;
  Rect drawn;
};

/// The pixels that each of the frame's clusters may cover, and the range of nearness it may have.
/// A corner is x + 65536 * y.
struct Footprints {
  int count;
  int* first_corners;
  int* end_corners;
  float* nearest;
  float* farthest;
  /// The same corners around each register of clusters.
  int* group_first_corners;
  int* group_end_corners;
};

/// A pixel of a visibility buffer: a nearness above a tag, so that the largest wins.
using Visible = std::uint64_t;

struct Pass {
  const Part* parts;
  int part_count;
  Lens lens;
  DepthLimit in_front;
  Footprints footprints;
  Rect drawn;
  Rgba8* color;
  float* depth;
  /// If there is one, it gets all fragments, unshaded and with their tags as `first`.
  FragmentSink sink;
};

/// A lane takes one of the `count` fragments of the sink from `first` on.
struct ShadeFragmentsJob {
  Pass pass;
  std::int64_t first, count;
  SoundingScale soundings;
  FragmentSink sounding_sink;
};

/// A lane takes a cluster.
struct FootprintsJob {
  Pass pass;
};

// With SIMD, each thread finishes one tile of the screen after another.

struct alignas(64) TileScratch {
  static constexpr Extent largest{256, 128};
  static constexpr int cluster_room = 32768;
  static constexpr int fragment_room = 4096;

  Visible pixels[largest.width * largest.height];
  int found[cluster_room + widest_lanes], sorted[cluster_room];
  std::uint32_t fragment_places[fragment_room], fragment_tags[fragment_room],
      fragment_nearness[fragment_room];
};

/// An item is a thread.
struct TilesJob {
  Pass pass;
  Extent tile;  ///< Multiples of 16.
  int columns, rows;
  std::uint32_t* next_tile;
  TileScratch* scratch;
};

// With one lane, as on a GPU, each thread scatters its element's fragments over the whole screen.

/// An element too large for one thread, to be drawn in square blocks.
struct LargeElement {
  static constexpr int block_side = 32;

  std::uint64_t first_block;  ///< Among the blocks of all.
  Rect box;
  std::uint32_t tag;
};

struct Scatter {
  /// Threads that share a cluster or a block.
  static constexpr int team_size = LargeElement::block_side;
  static constexpr int coarse_side = 8;
  static constexpr int block_count_bits = 40;

  struct Counts {
    std::uint64_t large;  ///< Elements above, and their blocks in the low `block_count_bits`.
    std::uint32_t plain,
        mixed;  ///< Chosen clusters: those of narrow triangles alone, and the rest.
  };

  Pass pass;
  Visible* pixels;
  float* farthest;  ///< The least nearness of each square of `coarse_side` pixels.
  int coarse_width;
  int* plain;
  int* mixed;
  LargeElement* large;
  std::uint32_t large_room;
  Counts* counts;  ///< They start as 0.
  int teams;
};

/// An item is a pixel of `drawn`.
struct ClearJob : Scatter {};
/// An item is a coarse square.
struct FarthestJob : Scatter {};
/// Lists the clusters whose nearness is above `low` and at most `high`. An item is a cluster.
struct ChooseClustersJob : Scatter {
  float low, high;
  bool skip_hidden;
};
/// An item is a member of a team.
struct DrawMixedJob : Scatter {};
/// The same in fewer registers, so that a GPU has more threads to hide its loads behind.
struct DrawPlainJob : Scatter {};
/// An item is a member of a team.
struct DrawLargeJob : Scatter {};
/// An item is a pixel of `drawn`.
struct ShadeJob : Scatter {};

}  // namespace weft::raster
