#pragma once

// What the kernels for rays through a lattice are given.
//
// Distances along a ray are counted in ticks, from in front of the whole lattice. Where a ray
// crosses a plane between sites depends on that plane alone, and all that it sums up are whole
// numbers. So the parts of a ray add up to the same bits in any order, on any partition.

#include "data/lattice/blocks.h"
#include "render/volume/march_jobs.h"

namespace weft {

/// To the lattice's far end. A sum of bytes, each times its ticks, fits in 31 bits.
inline constexpr float ray_ticks = 8e6f;

/// Rays are kept in quads of 4 by 4, row by row. A quad has a plane of 16 words for each thing that
/// rays hold. A ray that meets no fluid is all zero.
inline constexpr int quad_side = 4;
inline constexpr int rays_a_quad = quad_side * quad_side;
inline constexpr int most_ray_fields = 2;

struct RayLayout {
  int values = 0;  ///< How many are taken at the first site.
  int colors = 0;  ///< How many are summed along the ray.

  static constexpr int length = 0;  ///< In fluid, in ticks.
  static constexpr int entry =
      1;  ///< The ticks to the first site. Up to the colours, all is of that.
  static constexpr int normal = 2;
  [[nodiscard]] WEFT_INLINE static int value(int number) { return 3 + number; }
  /// Red, green and blue times their weights, then the weights.
  [[nodiscard]] WEFT_INLINE int color(int number) const { return value(values) + 4 * number; }
  [[nodiscard]] WEFT_INLINE int words_a_quad() const { return color(colors) * rays_a_quad; }
};

/// The quads of `area`, whose edges are multiples of their side.
template <class Word>
struct Quads {
  Word* words;
  Rect area;
  RayLayout layout;

  /// The pixel's word in its first plane.
  [[nodiscard]] WEFT_INLINE Word* at(int x, int y) const {
    const std::int64_t row = (y - area.top) / quad_side, column = (x - area.left) / quad_side;
    return words + (row * (area.width() / quad_side) + column) * layout.words_a_quad() +
           (y % quad_side * quad_side + x % quad_side);
  }
};

/// Tick 0 is at `front` from the eye, in view units. The same on all ranks.
struct TickScale {
  float front, unit;
};

/// A scalar for each site: one component of a field, or its magnitude.
struct SiteScalars {
  const float* values;  ///< Null if there are none.
  int components, component;
};

inline constexpr int site_palette_size = 1024;
/// A site's colour is a word: red lowest, then green, blue and a weight of 1. Without a value it is
/// 0, and where there is no site it is negative.
inline constexpr std::int32_t site_has_value = 1 << 24;

/// A value's entry is (value - low) * gain, of its logarithm to base 2 if `log`.
struct SitePalette {
  const std::int32_t* entries;
  float low, gain;
  bool log;
};

/// Colours the sites of blocks. The lanes are slots.
struct PaintSitesJob {
  const std::int32_t* slots;
  SiteScalars scalars;  ///< Without any, all sites have the value 0.
  SitePalette palette;
  std::int32_t* colors;
};

/// Blocks are listed for tiles of so many pixels a side.
inline constexpr int ray_tile_side = 16;

struct SeenBlock {
  Vec3f low, high;
  std::int32_t first_slot;
  Rect pixels;
};

/// An item is a packet, and those of one tile follow each other.
struct CastLatticeJob {
  Rays rays;
  TickScale ticks;
  Vector3<Vec3f> axes;  ///< With `origin`: from view space to the lattice's.
  Vec3f origin;
  float fog;

  const SeenBlock* blocks;
  const std::uint32_t* tile_starts;  ///< In `tile_blocks`, and the end of the last.
  const std::uint32_t* tile_blocks;

  const std::int32_t *slots, *normals;
  SiteScalars values[most_ray_fields];
  const std::int32_t* colors[most_ray_fields];  ///< For each slot.
  Quads<std::int32_t> quads;
};

/// Where a ray's colour comes from.
enum class RayTint { summed_color, first_value, length, entry };

/// Turns merged rays into colours. Items are those of casting.
struct ShowRaysJob {
  Rays rays;
  TickScale ticks;
  Quads<const std::int32_t> quads;
  RayTint tint;
  SitePalette palette;  ///< Of ticks, for a length or an entry.
  bool shade;
  Vector3<Vec3f> normal_axes;  ///< From the lattice's space to that of the view.
  float fog;
  float opacity;  ///< It is further multiplied by 1 - 2^(-ticks in fluid * density).
  float density;
  Rgba16 *image, *soundings;
};

}  // namespace weft
