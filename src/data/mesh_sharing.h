#pragma once

#include <span>

#include "data/mesh.h"
#include "weft/communicator.h"

namespace weft {

/// Collective. Deals rank 0's mesh out in equal runs of primitives, in rank order, each with just
/// the vertices that it uses. The other ranks pass an empty mesh, and a lone rank keeps its own as
/// it is. The last `spare` ranks get no primitives. All on the host.
[[nodiscard]] Mesh share_out(Communicator& ranks, Mesh whole, int spare = 0);

/// Collective. Rank 0 gets every rank's mesh, in rank order; the others get none. All on the host.
[[nodiscard]] std::vector<Mesh> gather_meshes(Communicator& ranks, Mesh mine);

/// A run of a mesh's primitives.
struct PrimitiveRun {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// A copy of some of a host mesh's primitives, with just the vertices that they use, in their old
/// order. The runs ascend.
[[nodiscard]] Mesh part_of(const Mesh& mesh, std::span<const PrimitiveRun> runs);

}  // namespace weft
