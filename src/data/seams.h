#pragma once

// Where parts meet, on one rank or on several. Two faces meet if they are of one region and have
// the same corners. The functions are collective, and work on the host.

#include "data/cell_parts.h"
#include "data/vicinity.h"

namespace weft {

[[nodiscard]] Vicinity vicinity_of(Communicator& ranks, const CellMesh& mesh,
                                   std::span<const CellPart> parts);

/// The same for both sides of a seam.
[[nodiscard]] std::uint64_t key_of_face(const CellMesh& mesh, std::uint32_t face,
                                        std::uint64_t scope);

/// Calls `use(part, run, face)` for each boundary face.
template <class Use>
void for_each_boundary_face(const CellFaces& faces, std::span<const CellPart> parts,
                            const Use& use) {
  std::size_t part = 0;
  for (const FaceRun& run : faces.boundary)
    for (std::uint32_t face = run.begin; face < run.end; ++face) {
      while (face >= parts[part].boundary.end) ++part;
      use(part, run, face);
    }
}

/// Turns into seams the unnamed faces, in parts that hide seams, that meet another piece's. If
/// `cells_were_dropped`, a seam that meets no other becomes unnamed. Faces move only within such
/// runs.
void find_seams(Communicator& ranks, CellMesh& mesh, std::span<const CellPart> parts,
                bool cells_were_dropped);

/// For each boundary face: 1 if it is a seam, and the cell beyond it is `marked`.
[[nodiscard]] Buffer<std::uint8_t> marked_beyond_seams(Communicator& ranks, const CellMesh& mesh,
                                                       std::span<const CellPart> parts,
                                                       std::span<const std::uint8_t> marked);

}  // namespace weft
