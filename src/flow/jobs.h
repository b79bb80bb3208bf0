#pragma once

#include "flow/particle.h"

namespace weft::flow {

/// A hexahedron, prism, pyramid or tetrahedron, with coordinates s, t and u from 0 to 1. Its base
/// is at u = 0. Triangles are flat and quadrilaterals bilinear, so elements meet without a gap and
/// values are continuous.
struct Element {
  static constexpr std::int32_t triangular = 1;  ///< The base is a triangle.
  static constexpr std::int32_t pointed = 2;     ///< The top is a point.
  static constexpr std::int32_t wall = -1;

  /// Bits 0, 1 and 2 of the index are s, t and u. Those that the shape lacks are any valid node.
  std::uint32_t nodes[8];
  /// Beyond s = 0, t = 0, u = 0, s = 1, t = 1 and u = 1: an element, a wall or a portal. A slanted
  /// side counts as the first of those that it stands for.
  std::int32_t links[6];
  std::int32_t shape;
  std::int32_t padding;
};

/// The link for a side whose neighbour is on another rank, and back.
WEFT_INLINE constexpr std::int32_t flip_portal(std::int32_t number) { return -2 - number; }

/// Positions are a whole grid's point indices. A particle's way out has two bits for each axis: it
/// is below, or above, this rank's cells.
struct GridSpace {
  Vec3f last_point;               ///< Of the whole grid.
  Vec3f low_cell, high_cell;      ///< The first and the last whose corners this rank has.
  Vector3<std::int32_t> strides;  ///< Between points; 0 along an axis that has only one.
};

struct CellSpace {
  const Element* elements;
  const Vec3f* nodes;
  const Vec3f* later_nodes;  ///< Null unless the mesh moves.
};

/// Three numbers for each node, at one time or between two.
struct NodeValues {
  const float* first;
  const float* later;  ///< Null if they are steady.
  std::int32_t stride;
  float weight, weight_rate;  ///< Of the later ones: at a particle's time 0, and its change.
};

/// An item is a particle for each lane.
template <class Space>
struct AdvectJob {
  Space space;
  NodeValues velocities;
  Vector3<Vec3f> to_frame;  ///< The rows of the map from a velocity to the change of position.
  Stepping stepping;
  Particle* particles;
  std::int64_t count;
  Trails trails;
};

/// An item is a vertex for each lane.
template <class Space>
struct SampleJob {
  Space space;
  NodeValues values;
  const Vertex* vertices;
  std::int64_t count;
  float* samples;  ///< Gets the first `components` of the three, `values.stride` apart.
  std::int32_t components;
};

/// A point and an element that may hold it.
struct Candidate {
  Vec3f position;
  std::int32_t element;
};

/// An item is a candidate for each lane.
struct MissJob {
  CellSpace space;
  const Candidate* candidates;
  std::int64_t count;
  float* misses;  ///< How far each lies outside, in the element's coordinates; negative inside.
};

/// A miss up to this is rounding.
inline constexpr float negligible_miss = 1e-4F;

}  // namespace weft::flow
