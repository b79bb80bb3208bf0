// First, since weft/weft.h declares weft_mpi_ranks() only after <mpi.h>.
#include "weft/mpi.h"

#include <algorithm>

#include "c/boundary.h"

using namespace weft;
using namespace weft::c;

weft_status weft_mpi_ranks(MPI_Comm communicator, weft_ranks** ranks, weft_error* error) {
  return guarded(ranks, error, [&] {
    auto joined = mpi_ranks(communicator);
    joined->together([&] { required(ranks, "ranks"); });
    *ranks = new weft_ranks{std::move(joined)};
  });
}

weft_status weft_join_launched_ranks(bool any_thread, weft_ranks** ranks, weft_error* error) {
  return guarded(ranks, error, [&] {
    auto joined = join_launched_ranks(any_thread);
    joined->together([&] { required(ranks, "ranks"); });
    *ranks = new weft_ranks{std::move(joined)};
  });
}

weft_status weft_thread_ranks(int count, weft_ranks* ranks[], weft_error* error) {
  return guarded(error, [&] {
    std::fill_n(&required(ranks, "ranks"), count, nullptr);
    std::vector<std::unique_ptr<weft_ranks>> made;
    for (auto& rank : thread_ranks(count))
      made.push_back(std::make_unique<weft_ranks>(weft_ranks{std::move(rank)}));
    std::ranges::transform(made, ranks, [](auto& rank) { return rank.release(); });
  });
}

weft_status weft_run_on_threads(int count, weft_status (*work)(weft_ranks*, void*, weft_error*),
                                void* context, weft_error* error) {
  return guarded(error, [&] {
    required(work, "work");
    run_on_threads(count, [&](Communicator& me) {
      weft_ranks borrowed{{std::shared_ptr<void>(), &me}};
      weft_error why{"a thread's work failed"};
      const weft_status status = work(&borrowed, context, &why);
      if (status == WEFT_WRONG_USAGE) throw UsageError(why.text);
      if (status != WEFT_OK) throw Error(why.text);
    });
  });
}

int weft_rank(const weft_ranks* ranks) { return ranks ? ranks->communicator->rank() : -1; }

int weft_rank_count(const weft_ranks* ranks) { return ranks ? ranks->communicator->size() : 0; }

int weft_rank_on_node(const weft_ranks* ranks) {
  return ranks ? ranks->communicator->rank_on_node() : -1;
}

void weft_ranks_free(weft_ranks* ranks) { delete ranks; }
