#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace weft {

/// Calls `body(begin, end)` on threads, for pieces of [0, count) of about `grain` items or more.
/// An exception from `body` is rethrown.
void parallel_for(std::int64_t count, std::int64_t grain,
                  const std::function<void(std::int64_t, std::int64_t)>& body);

/// How many threads parallel_for may use here.
[[nodiscard]] int thread_count();

/// How many cores the process may use.
[[nodiscard]] int core_count();

/// The calling thread's number, below thread_count(): an index for scratch memory.
[[nodiscard]] int thread_slot();

/// A fixed number of threads for the parallel loops inside run().
class ThreadTeam {
 public:
  explicit ThreadTeam(int threads);
  ~ThreadTeam();
  void run(const std::function<void()>& work);

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

}  // namespace weft
