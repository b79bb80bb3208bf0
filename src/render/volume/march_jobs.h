#pragma once

// What the ray marcher's kernels are given.

#include <cstddef>
#include <cstdint>

#include "core/vec.h"
#include "data/value_type.h"
#include "render/deep/fragments.h"
#include "render/lamps.h"
#include "render/soundings.h"

namespace weft {

inline constexpr int most_volumes = 8;
/// A block of the skip map has 2^block_shift cells a side.
inline constexpr int block_shift = 3;
/// Work is handed out in tiles of this many pixels.
inline constexpr int march_tile_width = 32;
inline constexpr int march_tile_height = 16;
inline constexpr float palette_white = 1023;

struct alignas(8) PaletteEntry {
  float alpha;        ///< Over one step.
  std::uint32_t rgb;  ///< Ten bits each, red lowest; not premultiplied.
};

struct VoxelArray {
  const std::byte* values;
  ValueType type;
  Vec3f low;                        ///< The grid's index of the first point stored.
  Vector3<std::int32_t> last_cell;  ///< Counted from `low`.
  std::int64_t row_bytes, slice_bytes;
  /// Types with more digits than a float are sampled as (stored - wide_bias) * wide_gain.
  double wide_bias, wide_gain;
};

/// A sample's palette coordinate is (sample - bias) * gain + offset, or, unless `warp_gain` is 0,
/// that warped as by a ValueAxis, times `warp_gain`, plus `warp_offset`.
struct PaletteView {
  const PaletteEntry* entries;
  std::int32_t columns, rows;
  float bias, gain, offset;
  float warp_gain, warp_offset;
  float rows_per_slope;
};

struct VolumeView {
  VoxelArray voxels;
  PaletteView palette;
  const float* skip_map;  ///< Null if nothing can be skipped.
  std::int32_t blocks_x, blocks_y;

  Vector3<Vec3f> axes;  ///< With `origin`: from view space to the grid's indices.
  Vec3f origin;
  Vec3f last_point;  ///< Of the whole grid.
  /// From differences between samples to a gradient in view space. Its length, the slope, is 1
  /// where the field starts to count as flat.
  Vector3<Vec3f> gradient_axes;
  bool shade;
  /// Gradients count by (alpha - unlit_alpha) * relief_gain, held between 0 and 1.
  float unlit_alpha, relief_gain;
};

struct DepthPlane {
  const float* depths;  ///< Null if there is none.
  Rect drawn;
};

struct Rays {
  Extent size;
  Rect pixels;
  Vec2f first_pixel;  ///< Its place on the screen, from the z axis, y running down.
  Vec2f pixel_size;   ///< In view units; in perspective, at z = 1.
  bool orthographic;
  float near_z, far_z;
  DepthPlane opaque;  ///< Where they end.
  SoundingScale soundings;
  Lamps lamps;
};

struct RayBundle : Rays {
  float step;  ///< In view units.
  /// The space whose samples this rank takes, in the first volume's indices.
  Vec3f region_low, region_high;
};

/// Images, or else sinks.
struct BlendTarget {
  Rgba16 *image, *soundings;
  Breaks breaks;
  FragmentSink sink, sounding_sink;
};

template <int MostVolumes>
struct BlendJob {
  RayBundle rays;
  VolumeView volumes[MostVolumes];
  int volume_count;
  BlendTarget target;
};

/// Finds the highest palette coordinate along each ray.
struct PeakJob {
  RayBundle rays;
  VolumeView volume;
  float* image;
};

/// Looks peaks up in the palette. An item is a run of pixels of one row.
struct PeakColorJob {
  const PaletteEntry* palette;
  const float* peaks;
  Rgba16* image;
  Rgba16* soundings;  ///< Optional.
  int width;
  Rect pixels;
};

}  // namespace weft
