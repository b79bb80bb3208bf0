#pragma once

#include <cstdint>

#include "extract/derivative.h"

namespace weft {

/// The arrays of an Incidence.
struct IncidenceArrays {
  const std::uint32_t *starts, *items;
};

/// A mesh, with the faces of each cell.
struct ShapeArrays {
  const Vec3f* positions;
  const std::uint32_t *starts, *points, *owners;
  const std::uint8_t* solid;  ///< Null if all cells are.
  IncidenceArrays cell_faces;
  std::uint32_t cell_count, inner_count;
};

/// The centroids of the cells, then those of the boundary faces. A face gets NaN unless its value
/// in `boundary` is finite.
struct CentroidJob {
  ShapeArrays shapes;
  const float* boundary;
  int components;
  Vec3f *of_cells, *of_faces;
};

/// An item is a cell. Each point has a value of up to three components, which holds at its `place`.
struct DerivativeJob {
  ShapeArrays shapes;
  const float* values;
  const Vec3f* places;
  int components;
  double unit;  ///< The length of a unit of the positions.
  Derivative kind;
  float* result;
};

}  // namespace weft
