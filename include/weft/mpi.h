#pragma once

#include <mpi.h>

#include <memory>

#include "weft/communicator.h"

namespace weft {

/// Collective, and waits for all ranks as MPI's own collectives do. The ranks of an
/// intracommunicator, which is duplicated. The caller starts and finalises MPI.
[[nodiscard]] std::unique_ptr<Communicator> mpi_ranks(MPI_Comm communicator);

}  // namespace weft
