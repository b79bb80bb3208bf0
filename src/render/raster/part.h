#pragma once

// A drawable as kernels see it.

#include <cstdint>

#include "core/vec.h"
#include "weft/picture.h"

namespace weft::raster {

/// Things of one shape that one of a mesh's index arrays describes.
struct Elements {
  enum class Shape { triangle, triangle_edge, line, dot };

  Shape shape;
  int count;
  const Vec3f* positions;
  const std::uint32_t* indices;
  const std::uint8_t* edge_flags;
  /// Element `e` belongs to primitive `first_primitive + e / per_primitive` of the mesh.
  int first_primitive, per_primitive;
};

/// Elements that lie close together, so that they can be culled together.
struct Clusters {
  static constexpr int mean_size = 64;

  int count;
  const int* order;    ///< The elements, cluster by cluster.
  const int* starts;   ///< Where each cluster begins in `order`, and where the last ends.
  const float* boxes;  ///< Six arrays of `count`: centres' x, y and z, then half extents.
};

struct Palette {
  struct Stop {
    float position;
    Vec3f color;
  };
  static constexpr int bin_count = 4096;
  static constexpr int channel_bits = 10;
  /// In place of a bin's colour where one cannot stand for all of it.
  static constexpr int uneven = -1;

  const int* bins;  ///< Equal parts of the scale, and one for its end. Red is lowest.
  const Stop* stops;
  int stop_count;
  /// Zero on a linear scale, where a value is its position. Else that is 0.5 + log2(value) * this.
  float per_octave;
};

struct TextureView {
  int width, height;
  const Rgba8* texels;
};

/// What gives fragments their colour. Unused arrays are null.
struct Paint {
  Vec3f color;
  float opacity;
  bool lit;
  const Vec3f* normals;

  const float* values;  ///< See Palette::per_octave.
  bool values_per_primitive;
  Palette palette;

  const Rgba8* vertex_colors;
  const Rgba8* primitive_colors;
  const Vec2f* uvs;
  const std::int32_t* triangle_textures;
  const TextureView* textures;
  int texture_count;

  bool edges;
  Vec3f edge_color;
  float radius;  ///< Of lines, dots and edges, in pixels.
};

/// The function `scale * x + offset`.
struct Linear {
  float scale, offset;
};

/// From a mesh's positions to view space and nearness.
struct Projection {
  /// Subtracted first, which is exact for the vertices near it and keeps close-ups steady.
  Vec3f eye;
  Vector3<Vec3f> rows;
  Vec3f offset;
  Vector3<Vec3f> normal_rows;
  Linear nearness;   ///< Of 1 / z in perspective, else of z; with the part's bias.
  Linear back_bias;  ///< Of nearness, for triangles that face away.
  bool mirrored;
};

/// The elements of one shape of one drawable, in one frame.
struct Part {
  Elements elements;
  Clusters clusters;
  Paint paint;
  Projection projection;
  /// Element `e` has the tag `first_tag - e`. Of equally near fragments the highest tag wins.
  std::uint32_t first_tag;
  /// Among the frame's clusters; a multiple of `widest_lanes`.
  int first_cluster;
};

inline constexpr int widest_lanes = 16;
inline constexpr std::uint32_t no_tag = 0xffffffff;

}  // namespace weft::raster
