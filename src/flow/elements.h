#pragma once

#include "data/incidence.h"
#include "flow/jobs.h"

namespace weft::flow {

/// The side of an element that lies in a face. A face of over four corners is a fan of triangles,
/// whose elements follow this one in the order of the face's edges.
struct Side {
  std::int32_t element : 29 = Element::wall;
  std::uint32_t number : 3 = 0;
};

[[nodiscard]] inline int sides_in_face(std::size_t corners) {
  return corners > 4 ? static_cast<int>(corners) : 1;
}

/// The solid cells of a mesh as linked elements. A hexahedron, prism, pyramid or tetrahedron is
/// one. Any other cell is a pyramid or tetrahedra on each face, with their apex in its middle.
///
/// The order of an element's nodes goes by their positions, so that its arithmetic does not depend
/// on how points and faces are numbered. The numbers of elements and nodes go by the faces alone.
struct Elements {
  Buffer<Element> elements;
  Buffer<std::uint32_t> first_of_cells;  ///< And the end of the last.
  /// The nodes that follow the mesh's points: each is the mean of these points.
  Incidence middles;
  std::vector<Side> boundary;  ///< For each boundary face.
};

/// On the host. All boundary faces are walls.
[[nodiscard]] Elements elements_of(const CellMesh& mesh);

/// Sets `width` numbers for each of the middles, after those of the `points`.
void fill_middles(const Incidence& middles, std::size_t points, std::size_t width, float* values);

}  // namespace weft::flow
