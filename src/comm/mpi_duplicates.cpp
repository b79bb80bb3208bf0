#include "comm/mpi_duplicates.h"

#include <algorithm>
#include <thread>
#include <vector>

#include "comm/cores.h"

namespace weft {
namespace {

using Duplicates = std::vector<std::shared_ptr<MpiDuplicate>>;

Duplicates& duplicates_of(MPI_Comm original) {
  static const int key = [] {
    const auto forget = [](MPI_Comm, int, void* duplicates, void*) {
      delete static_cast<Duplicates*>(duplicates);
      return MPI_SUCCESS;
    };
    int made = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &made, nullptr);
    return made;
  }();
  Duplicates* duplicates = nullptr;
  int found = 0;
  MPI_Comm_get_attr(original, key, &duplicates, &found);
  if (!found) MPI_Comm_set_attr(original, key, duplicates = new Duplicates);
  return *duplicates;
}

}  // namespace

MpiDuplicate::MpiDuplicate(MPI_Comm original) {
  MPI_Comm_dup(original, &comm);
  // No call of weft's checks its result, and mpi4py's communicators return errors.
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(comm, &node);

  MPI_Comm neighbours = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, node, MPI_INFO_NULL, &neighbours);
  int count = 0;
  MPI_Comm_rank(neighbours, &rank_on_node);
  MPI_Comm_size(neighbours, &count);
  const CoreSet mine = allowed_cores();
  std::vector<CoreSet> all(count);
  MPI_Allgather(&mine, sizeof mine, MPI_BYTE, all.data(), sizeof mine, MPI_BYTE, neighbours);
  fair_threads = fair_share(all, rank_on_node);
  MPI_Bcast(&node, 1, MPI_INT, 0, neighbours);
  MPI_Comm_free(&neighbours);
}

MpiDuplicate::~MpiDuplicate() {
  if (!mpi_has_ended()) MPI_Comm_free(&comm);
}

std::shared_ptr<MpiDuplicate> free_duplicate_of(MPI_Comm original) {
  Duplicates& duplicates = duplicates_of(original);
  // A rank that went missing has opened fewer channels than the others.
  struct Use {
    int holders, channels;
  };
  std::vector<Use> uses;
  for (const auto& duplicate : duplicates) {
    const auto holders = static_cast<int>(duplicate.use_count());
    uses.push_back({holders, holders == 1 ? duplicate->channels : 0});
  }
  MPI_Request request = MPI_REQUEST_NULL;
  if (!uses.empty())
    MPI_Iallreduce(MPI_IN_PLACE, uses.data(), static_cast<int>(2 * uses.size()), MPI_INT, MPI_MAX,
                   original, &request);
  // A blocking call would spin, which is very slow where ranks share a core.
  for (int done = 0; !done; std::this_thread::yield()) MPI_Test(&request, &done, MPI_STATUS_IGNORE);

  if (const auto unused = std::ranges::find(uses, 1, &Use::holders); unused != uses.end()) {
    const auto& duplicate = duplicates[unused - uses.begin()];
    duplicate->channels = unused->channels;
    return duplicate;
  }
  return duplicates.emplace_back(std::make_shared<MpiDuplicate>(original));
}

bool mpi_has_ended() {
  int ended = 0;
  MPI_Finalized(&ended);
  return ended;
}

}  // namespace weft
