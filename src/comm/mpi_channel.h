#pragma once

#include <mpi.h>

#include <memory>

#include "comm/channel.h"

namespace weft {

/// The channel of this `number`, counted alike on all ranks. Tag 0 stays free.
[[nodiscard]] std::unique_ptr<Channel> open_mpi_channel(MPI_Comm comm, int number, int node);

}  // namespace weft
