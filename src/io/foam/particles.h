#pragma once

#include <functional>
#include <vector>

#include "io/foam/stored_mesh.h"

namespace weft::foam {

struct Particles {
  std::uint64_t stored_count = 0;
  Selection share;
  std::vector<Vec3> positions;  ///< Of the share.
};

/// Part `part` of `parts` of a cloud's `positions` or `coordinates`. The mesh is asked for only if
/// the file gives places within its cells.
[[nodiscard]] Particles read_particles(Scanner in, int part, int parts,
                                       const std::function<StoredMesh()>& mesh);

}  // namespace weft::foam
