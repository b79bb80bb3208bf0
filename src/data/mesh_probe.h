#pragma once

// Values of a mesh on the host that the ranks share. Results do not depend on how it is shared.

#include <vector>

#include "data/mesh.h"
#include "data/statistics.h"

namespace weft {

struct MeshValues {
  double distance = infinity;  ///< To the nearest primitive, in the mesh's world.
  /// The components of each field: interpolated at the nearest point, or the primitive's own. NaN
  /// if there is no primitive.
  std::vector<std::vector<double>> fields;
};

/// Collective; all ranks get the result.
[[nodiscard]] MeshValues values_near(Communicator& ranks, const Mesh& mesh, const Vec3& position);

/// Collective. Counts one value a primitive: its own, or the mean of its corners'.
[[nodiscard]] std::vector<double> count_primitives(Communicator& ranks, const Mesh& mesh,
                                                   std::size_t field, int component,
                                                   const ValueRange& range, int bins);

}  // namespace weft
