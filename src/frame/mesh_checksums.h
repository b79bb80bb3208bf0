#pragma once

#include "io/cell_source.h"
#include "weft/communicator.h"

namespace weft {

/// Collective. Those of all pieces of a time, with each rank looking into its own few. A piece that
/// cannot be read counts as changed, so that the error comes when the step is read.
[[nodiscard]] MeshChecksums checksums_of(Communicator& ranks, CellSource& source, std::size_t time);

}  // namespace weft
