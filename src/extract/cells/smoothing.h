#pragma once

#include "data/mesh.h"
#include "extract/cells/normal_sums.h"
#include "weft/communicator.h"

namespace weft {

/// Collective. Gives `mesh` its normals, once the sums of all ranks' rim vertices in each position
/// are added up. `rim` may list a vertex several times.
void finish_normals(Communicator& ranks, Device device, std::vector<std::uint32_t> rim,
                    Buffer<SplitSum<NormalSum>> sums, Mesh& mesh);

}  // namespace weft
