#include "core/parallel.h"

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace weft {

void parallel_for(std::int64_t count, std::int64_t grain,
                  const std::function<void(std::int64_t, std::int64_t)>& body) {
  if (count <= 0) return;
  if (count <= grain || thread_count() == 1) return body(0, count);
  using Range = tbb::blocked_range<std::int64_t>;
  tbb::parallel_for(Range(0, count, std::max<std::int64_t>(grain, 1)),
                    [&](const Range& range) { body(range.begin(), range.end()); });
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

int thread_slot() { return std::max(tbb::this_task_arena::current_thread_index(), 0); }

struct ThreadTeam::Arena {
  // TBB would otherwise refuse, with a warning, more threads than the affinity mask has cores.
  tbb::global_control limit;
  tbb::task_arena arena;

  explicit Arena(int threads)
      : limit(tbb::global_control::max_allowed_parallelism,
              std::max(threads, tbb::info::default_concurrency())),
        arena(threads) {}
};

ThreadTeam::ThreadTeam(int threads) : arena_(std::make_unique<Arena>(threads)) {}
ThreadTeam::~ThreadTeam() = default;
void ThreadTeam::run(const std::function<void()>& work) { arena_->arena.execute(work); }

}  // namespace weft
