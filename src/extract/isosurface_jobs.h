#pragma once

// An isosurface is found on one bit a point. A *tile* is 8 x 8 points of a plane, held in a word as
// bit `8 * x + y`, and a *block* is a stack of 8 tiles. A point stands for the cell and the three
// edges that start at it. Only the blocks that the surface passes through are worked on, block by
// block, which keeps runs of triangles compact.

#include "data/threshold.h"
#include "extract/surface_jobs.h"

namespace weft {

inline constexpr int tile_width = 8;
inline constexpr int block_depth = 8;

using Count3 = Vector3<std::int32_t>;

/// A brick's scalar field.
struct Voxels {
  const std::byte* values;
  ValueType type;
  Box stored;
  Box corners;  ///< Of the brick's cells. Tiles count from here.
};

/// All the brick's tiles, x running fastest, then y, then z. Bits past the brick mean nothing.
struct PointBits {
  Count3 points, cells, blocks;
  std::uint64_t* above;
  std::uint64_t* not_finite;  ///< Null if there are no such points.
};

/// Sets the bits. An item is a stretch of a row of tiles.
struct ClassifyJob {
  Voxels voxels;
  Threshold threshold;
  PointBits bits;
  std::int32_t stretch, stretches_a_row;  ///< The first is in points: a whole row, or 4.
  std::uint32_t* any_not_finite;
};

/// Sets each block's entry to 1 if the surface may pass through it, else to 0.
struct MarkBlocksJob {
  PointBits bits;
  std::uint32_t* marks;
};

struct ActiveBlocks {
  const std::uint32_t* slots;  ///< The prefix sum of the marks: each block's place in the list.
  Count3* list;
};

/// An item is a block.
struct ListBlocksJob {
  PointBits bits;
  ActiveBlocks active;
};

/// A tile's edges that hold a vertex, by axis. Its vertices are numbered in this order.
struct CutEdges {
  std::uint64_t along[3];
};

/// The tiles of the active blocks, which are the items of the next two jobs.
struct ActiveTiles {
  PointBits bits;
  ActiveBlocks blocks;
  const CellCases* cases;
  CutEdges* edges;
  Shares shares;
};

struct CountTilesJob {
  ActiveTiles tiles;
};

/// Where the vertex on each edge of each cell of a tile is found.
struct EdgeOwners {
  struct Owner {
    /// Edge `e` of the whole tile, taken as a cell, stands for the cut edges along `e`'s axis of
    /// the tile at `e`'s first corner.
    std::uint8_t tile_edge;
    std::uint8_t later_bits;  ///< How many of that word's bits come after this edge's.
  };
  Owner of[tile_width * tile_width][16];
};

/// Stands in for a vertex's position until that is known.
struct VertexEdge {
  std::int32_t x_and_axis;  ///< 4 * x + axis.
  std::int32_t y, z;
};

/// Writes the primitives, and a VertexEdge for each vertex.
struct FillTilesJob {
  ActiveTiles tiles;
  const EdgeOwners* owners;
  Index3 first_point;
  SheetOutput output;
};

/// Turns each VertexEdge into a position and a normal. An item is a run of vertices.
struct PlaceVerticesJob {
  Voxels voxels;
  Threshold threshold;
  double past_pivot;  ///< The isovalue, as stored, less the threshold's pivot.
  std::int64_t vertices, run;
  Vec3f* positions;
  Vec3f* normals;  ///< May be null.
};

}  // namespace weft
