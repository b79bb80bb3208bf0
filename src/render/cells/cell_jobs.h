#pragma once

// What the kernels for volumes of cells are given.

#include "render/volume/march_jobs.h"

namespace weft::cells {

// The cells that show are one array of words, so that a ray finds all it needs of a cell in a cache
// line or two. A cell is named by where it starts, and is a Hexahedron or a list of faces. A face
// is the cell beyond it, then its points, anticlockwise from outside.
inline constexpr std::uint32_t no_cell = 0xffffffff;
inline constexpr std::uint32_t ends_face = 1U << 31;  ///< Set in a face's last point.
inline constexpr std::uint32_t ends_cell = 1U << 30;  ///< And in that of a cell's last face.
inline constexpr std::uint32_t point_bits = ends_cell - 1;

/// Faces 0 to 3 are the sides.
struct Hexahedron {
  static constexpr std::uint32_t mark = no_cell - 1;
  static constexpr int bottom = 4, top = 5;

  std::uint32_t kind = mark;
  std::uint32_t points[8];
  std::uint32_t beyond[6];
  std::uint32_t unused;

  /// Which of `points` is the kth of a face.
  [[nodiscard]] WEFT_INLINE static int corner(int face, int k) {
    if (face >= bottom) return face == bottom ? k : 7 - k;
    return (k == 1 || k == 2 ? face : (face + 1) % 4) + k / 2 * 4;
  }
};

struct ViewPoint {
  float x, y;
  float w;  ///< What the perspective divides by.
  float z;
  float value;
};

/// The cells in view space.
struct SeenCells {
  const std::uint32_t* words;
  const ViewPoint* points;
  const Vec3f* slopes;  ///< Gradients as in VolumeView, or null.
  int outwards;         ///< How a face winds around a ray that leaves by it: 1 or -1.
};

/// A door is a face with no cell beyond it, where rays come in. Doors are an array of faces of
/// their own, whose first word is the cell behind. These are the doors that may lie in each square
/// of pixels, by their places in that array.
struct DoorBins {
  static constexpr int side = 8;

  Rect area;  ///< Starts at multiples of `side`.
  const std::uint32_t* doors;
  std::uint32_t* starts;
  std::uint32_t* places;

  [[nodiscard]] WEFT_INLINE int columns() const { return (area.width() + side - 1) / side; }
  [[nodiscard]] WEFT_INLINE int rows() const { return (area.height() + side - 1) / side; }
  [[nodiscard]] WEFT_INLINE int bin_at(int x, int y) const {
    return (y - area.top) / side * columns() + (x - area.left) / side;
  }
};

/// An item is a point.
struct ViewPointsJob {
  const Vec3f* positions;
  const float* values;
  const Vec3f* gradients;  ///< Optional.
  Vec3f eye;               ///< Subtracted first, which keeps close-ups steady.
  Vector3<Vec3f> axes, gradient_axes;
  Vec3f offset;
  bool orthographic;
  ViewPoint* points;
  Vec3f* slopes;
};

/// Without `bins.places` it only counts. Bin i's cursor is start i + 1. An item is a door.
struct BinDoorsJob {
  Rays rays;
  SeenCells cells;
  DoorBins bins;
  const std::uint32_t* door_places;
};

/// Values over which the palette changes so little that one sample stands for any stretch of a ray.
struct alignas(8) Level {
  float low, high;
};

/// Blends rays into fragments, or, if there is an image of peaks, fills that.
struct WalkJob {
  Rays rays;
  SeenCells cells;
  DoorBins bins;
  /// When blending, an entry's `alpha` times `halvings_scale` is how often a view unit halves
  /// light.
  PaletteView palette;
  const Level* levels;
  int level_count;
  float halvings_scale;
  float step;  ///< In view units, or 0.
  bool shade;
  float unlit_alpha, relief_gain;  ///< As in VolumeView.

  Breaks breaks;
  int turn;
  FragmentSink sink, sounding_sink;
  float* peaks;
};

}  // namespace weft::cells
