#include "core/parallel.h"

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <optional>

// TBB is not built with the thread sanitizer, and so neither is this file, which tells the
// sanitizer how a loop orders its threads.
extern "C" [[gnu::weak]] void __tsan_acquire(void* token);
extern "C" [[gnu::weak]] void __tsan_release(void* token);

namespace weft {

void parallel_for(std::int64_t count, std::int64_t grain,
                  const std::function<void(std::int64_t, std::int64_t)>& body) {
  if (count <= 0) return;
  if (count <= grain || thread_count() == 1) return body(0, count);
  using Range = tbb::blocked_range<std::int64_t>;
  char begun = 0;
  char ended = 0;
  const auto piece = [&](const Range& range) {
    if (__tsan_acquire) __tsan_acquire(&begun);
    body(range.begin(), range.end());
    if (__tsan_release) __tsan_release(&ended);
  };
  // Bound to an outer loop, it would return half done as soon as another piece of that had thrown.
  tbb::task_group_context on_its_own(tbb::task_group_context::isolated);
  if (__tsan_release) __tsan_release(&begun);
  tbb::parallel_for(Range(0, count, std::max<std::int64_t>(grain, 1)), piece, on_its_own);
  if (__tsan_acquire) __tsan_acquire(&ended);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

int core_count() { return tbb::info::default_concurrency(); }

int thread_slot() { return std::max(tbb::this_task_arena::current_thread_index(), 0); }

struct ThreadTeam::Arena {
  std::optional<tbb::global_control> limit;
  tbb::task_arena arena;

  explicit Arena(int threads) : arena(threads) {
    // TBB would refuse these with a warning. The setting is the whole process's.
    if (threads > core_count())
      limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }
};

ThreadTeam::ThreadTeam(int threads) : arena_(std::make_unique<Arena>(threads)) {}
ThreadTeam::~ThreadTeam() = default;
void ThreadTeam::run(const std::function<void()>& work) { arena_->arena.execute(work); }

}  // namespace weft
