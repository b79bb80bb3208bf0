// A program of its own, because it replaces the allocator.

#include <malloc.h>

#include <atomic>
#include <barrier>
#include <cerrno>
#include <new>

#include "on_threads.h"
#include "submission.h"

namespace {
std::atomic<int> allocations;
}

#ifndef WEFT_SANITIZED  // A sanitizer needs its own allocator.
extern "C" int posix_memalign(void** memory, std::size_t alignment, std::size_t bytes) noexcept {
  ++allocations;
  *memory = memalign(alignment, bytes);
  return *memory ? 0 : ENOMEM;
}

// The other forms of new call these two, and the standard delete calls free().
[[gnu::noinline]] void* operator new(std::size_t bytes, std::align_val_t alignment) {
  void* memory = nullptr;
  if (posix_memalign(&memory, static_cast<std::size_t>(alignment), bytes)) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  return operator new (bytes, std::align_val_t{alignof(std::max_align_t)});
}
#endif

namespace weft::test {
namespace {

/// The allocations of all threads in the frames that follow the first of each engine.
int steady_allocations(const Trial& trial) {
  const Shot& shot = trial.shots[0];
  std::vector<int> marks;
  marks.reserve(2);
  std::barrier mark(shot.ranks(), [&]() noexcept { marks.push_back(allocations); });
  on_each_rank(shot.ranks(), [&](Communicator& ranks) {
    Compositor compositor(ranks, trial.options[ranks.rank()]);
    const Submission mine(shot, ranks.rank(), compositor);
    for (int i = 0; i < trial.options[0].frames_at_once; ++i) mine.composite(compositor);
    mark.arrive_and_wait();
    for (int frame = 0; frame < 4; ++frame) mine.composite(compositor);
    mark.arrive_and_wait();
  });
  return marks.at(1) - marks.at(0);
}

class SteadyFrames : public testing::Test {
  void SetUp() override {
#ifdef WEFT_SANITIZED
    GTEST_SKIP() << "the sanitizer owns the allocator";
#endif
  }
};

TEST_F(SteadyFrames, AreWatchedByACounterThatWorks) {
  const int before = allocations;
  const Buffer<int> buffer(10);
  EXPECT_EQ(allocations, before + 1);
  EXPECT_FALSE(compositor_names().empty());
  EXPECT_GT(allocations, before + 1);
}

TEST_F(SteadyFrames, AllocateNothing) {
  int seed = 40'000'000;
  for (const std::string& schedule : compositor_names())
    for (Transport transport : host_transports) {
      ++seed;
      Trial trial = random_trial(
          seed, {schedule, all_operators[seed % 5], transport, 1 + seed % 6, Extent{129, 65}});
      trial.shots.resize(1);
      // A result that overwrote the image would make the next frame a different one.
      for (Part& part : trial.shots[0].parts)
        if (part.into == Into::own_image) part.into = Into::other_arrays;
      ASSERT_EQ(steady_allocations(trial), 0) << trial;
    }
}

}  // namespace
}  // namespace weft::test
