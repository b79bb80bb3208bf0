#pragma once

// Every surface is traced on faces. A face gives *segments*, each of which belongs to a *group*: a
// cell that is cut, or a face that is shown. A group's segments are chained into loops, and the
// loops are split into triangles. A face is cut once for both its cells, so there are no gaps.
//
// Cell `c` is group `c`, and face `f` is group `cell_count + f`.

#include "extract/cells/normal_sums.h"
#include "extract/cells/views.h"

namespace weft {

/// Where a height is zero: that of a field over a value, or else that of a point over a plane.
struct Level {
  const float* values;
  Vec3f normal;
  float offset;
  float tolerance;  ///< Points this near are on the level.
};

/// A point's place against a level. One that is on it counts as above.
namespace side {
inline constexpr int below = 1, above = 2, on = 4, unknown = 8;
}

/// An item is a run of points.
struct ClassifyPointsJob {
  Level level;
  const Vec3f* positions;
  std::int64_t points, run;
  std::uint8_t* sides;
  std::uint32_t* any_unknown;
};

/// Which faces are shown, of those that have a chosen cell on one side only.
enum class Outline { none, patches, below_level, in_level };

struct Tracing {
  FacesView faces;
  Level level;
  const std::uint8_t* sides;  ///< Null if there is no level: all points are below.
  Outline outline;
  const std::uint8_t* covered;  ///< For each boundary face: it is not to be shown.
  IndexBits groups;
  std::uint64_t* face_bits;      ///< The faces that give segments.
  std::uint64_t* word_segments;  ///< For each of those words: how many, and then where they start.
};

/// Sets the last two arrays. An item is a word of faces.
struct MarkFacesJob {
  static constexpr bool by_crews = true;
  Tracing tracing;
  std::uint32_t* any_shown;  ///< Becomes 1 if some face is a group.
};

/// A segment's end, on the edge between two points. At a point, both are that point.
struct Crossing {
  std::uint32_t under, over;
};

/// One of the places in a group's list of links.
struct Seat {
  std::uint32_t group;  ///< Its number and then its rank, or no_index.
  std::uint32_t place;  ///< From the front, or the complement of that from the back.
};

/// Two of each a segment. It runs forwards in the group of its first seat, backwards in the other.
struct Segments {
  Crossing* ends;
  Seat* seats;
};

/// Writes the segments and notes their groups. An item is some words of faces.
struct TraceFacesJob {
  [[nodiscard]] WEFT_INLINE static constexpr int words_an_item(int lanes) { return lanes * lanes; }

  Tracing tracing;
  Segments segments;
  std::uint32_t* first_rim_end;  ///< The complement of the first end from a boundary face, or 0.
};

/// An item is a stint of seats.
struct TakeSeatsJob {
  Stints stints;
  IndexBits groups;
  Seat* seats;
  SplitSum<std::uint32_t>* taken;  ///< By rank.
};

/// An item is a word of groups.
struct SizeGroupsJob {
  FacesView faces;
  bool curved;
  IndexBits groups;
  const SplitSum<std::uint32_t>* taken;
  std::uint32_t *sizes, *numbers;  ///< By rank.
};

/// Equal ends share the vertex of the first of them, which a hash table finds.
struct EndTable {
  const Crossing* ends;
  std::uint32_t end_count;
  std::uint32_t* slots;  ///< 0, or the complement of an end's index.
  std::uint32_t slot_count;
  std::uint32_t* firsts;  ///< For each end: its slot, and then the first end that equals it.
  IndexBits vertices;     ///< Those first ends.
};

/// An item of either job is a word of ends.
struct EnterEndsJob {
  EndTable table;
};
struct FindFirstEndsJob {
  EndTable table;
};

/// The ends that are vertices. An item of a job over them is a word of ends.
struct VertexEnds {
  const Vec3f* positions;
  Level level;
  const Crossing* ends;
  IndexBits vertices;
  std::int64_t words;
};

/// Interpolates values of points, such as their positions.
struct BlendPointsJob {
  VertexEnds at;
  const float* from;
  int components;
  float* to;
};

/// A segment between two vertices. Spare ones, for bridges to holes, are from 0 to 0.
struct Link {
  std::uint32_t from, to;
};

struct Groups {
  FacesView faces;
  bool curved;  ///< The loops are of an isosurface.
  const std::uint32_t* numbers;
  const std::uint32_t* starts;  ///< In `links`.
  Link* links;
  const Vec3f* vertices;
  /// For each group: how many it gives, and then where they start. The last two are null if all
  /// cells are solid.
  std::uint32_t *triangles, *lines, *points;
};

/// An item is a segment.
struct SeatLinksJob {
  Groups groups;
  const Seat* seats;
  const std::uint32_t* firsts;
  IndexBits vertices;
  std::uint32_t first_vertex;
  std::uint32_t first_rim_end;
  std::uint32_t* rim;  ///< The vertices of the ends from that one on.
};

/// Puts links in order and counts the primitives. An item is a group.
struct ChainLinksJob {
  Groups groups;
};

/// Where one kind of primitive goes.
struct PrimitiveOutput {
  std::uint32_t* indices;
  std::uint32_t* groups;  ///< Each one's group number. Null if not wanted.
};

/// An item is a stint of groups.
struct FillPrimitivesJob {
  Stints stints;
  std::uint32_t first_vertex;
  Groups groups;
  PrimitiveOutput triangles, lines, points;
  std::uint8_t* edge_flags;
  SplitSum<NormalSum>* normal_sums;  ///< Null if not wanted.
};

/// Gives primitives the values of their groups. An item is a primitive.
struct CarryGroupsJob {
  FacesView faces;
  const std::uint32_t* groups;
  const float* of_cells;
  const float* of_boundary;  ///< May be null.
  int components;
  float* to;
};

}  // namespace weft
