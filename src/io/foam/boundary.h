#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/foam/case_copy.h"

namespace weft::foam {

struct BoundaryPatch {
  std::string name;
  std::string type;
  /// With those that OpenFOAM adds by type, such as "wall".
  std::vector<std::string> groups;
  /// The patch that its faces have in the undecomposed mesh; empty for a seam.
  std::string whole_name;
  std::uint64_t start = 0, size = 0;

  /// Whether the mesh, and not a field, decides what happens there.
  [[nodiscard]] bool is_constraint() const;
  /// Its faces are also those of a wall, and a cell that had both would not be closed.
  [[nodiscard]] bool repeats_another() const { return type == "cyclicACMI"; }
};

[[nodiscard]] std::vector<BoundaryPatch> read_boundary(const CaseCopy& copy, int subdomain,
                                                       const MeshFolders& mesh);

}  // namespace weft::foam
