#pragma once

// What the kernels of all grid surfaces share.

#include <cstddef>
#include <cstdint>

#include "data/box.h"
#include "data/value_type.h"
#include "extract/cell_cases.h"

namespace weft {

/// How much each item of a job makes; after the prefix sums, where its share starts. There is one
/// more entry than items.
struct Shares {
  std::uint64_t* vertices;
  std::uint64_t* primitives;
};

/// The arrays of a mesh in the making, and where one sheet of it starts.
struct SheetOutput {
  std::uint32_t first_vertex;
  std::uint64_t first_primitive;
  Vec3f* positions;
  Vec3f* normals;  ///< Null if not wanted, like the two below.
  std::uint8_t* edge_flags;
  std::int64_t* cells;  ///< Each primitive's cell, as an offset in `stored_cells`.
  std::uint32_t* indices;
  Box stored_cells;
};

/// Interpolates a point field at vertices that lie on the grid's edges. An item is a vertex.
struct CarryPointsJob {
  const std::byte* from;
  ValueType type;
  int components;
  Box stored;
  const Vec3f* positions;
  std::byte* to;  ///< Of the blended type.
};

/// An item is a primitive.
struct CarryCellsJob {
  const std::byte* from;
  std::int64_t bytes_each;
  const std::int64_t* cells;
  std::byte* to;
};

}  // namespace weft
