#pragma once

#include <mpi.h>

#include <memory>

namespace weft {

/// weft's own copy of a caller's communicator.
struct MpiDuplicate {
  /// Collective.
  explicit MpiDuplicate(MPI_Comm original);
  MpiDuplicate(const MpiDuplicate&) = delete;
  MpiDuplicate& operator=(const MpiDuplicate&) = delete;
  ~MpiDuplicate();

  MPI_Comm comm = MPI_COMM_NULL;
  int node = 0;  ///< The lowest rank on this one's node.
  int rank_on_node = 0;
  int fair_threads = 1;
  int channels = 0;  ///< Opened so far.
};

/// Collective. A duplicate that no rank is using.
///
/// Duplicates live as long as their original and are used again. A rank that gives up tells ranks
/// that may have finished, and such a message would derail whatever took a freed one's place.
[[nodiscard]] std::shared_ptr<MpiDuplicate> free_duplicate_of(MPI_Comm original);

[[nodiscard]] bool mpi_has_ended();

}  // namespace weft
