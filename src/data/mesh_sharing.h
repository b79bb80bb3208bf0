#pragma once

#include <span>
#include <vector>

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

/// Adds a run that lies after the others.
inline void append_run(std::vector<PrimitiveRun>& runs, const PrimitiveRun& run) {
  if (!runs.empty() && runs.back().first + runs.back().count == run.first)
    runs.back().count += run.count;
  else
    runs.push_back(run);
}

/// A copy of some of a host mesh's primitives, with just the vertices that they use, in their old
/// order. The runs ascend.
[[nodiscard]] Mesh part_of(const Mesh& mesh, std::span<const PrimitiveRun> runs);
/// The same without the textures, to which it still refers.
[[nodiscard]] Mesh bare_part_of(const Mesh& mesh, std::span<const PrimitiveRun> runs);

struct TradedParts {
  std::vector<Mesh> parts;  ///< By ascending rank of their givers. Some may be empty.
  std::size_t own = 0;      ///< Which is from this rank.
};

/// Collective. Gives each of the first ranks, this one too, the bare part of a host mesh that
/// `runs` lists for it. Only ranks that have something for each other exchange messages.
[[nodiscard]] TradedParts trade_parts(Communicator& ranks, const Mesh& mesh,
                                      std::span<const std::vector<PrimitiveRun>> runs);

/// Host meshes of one layer as one, without textures. Each kind of primitive keeps its order.
[[nodiscard]] Mesh joined_meshes(std::span<Mesh> parts);

/// A copy on the host, without textures, of a mesh that lies anywhere.
[[nodiscard]] Mesh host_copy_of(const Mesh& mesh);

}  // namespace weft
