#include "core/parallel.h"

#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>
#include <thread>

#include "core/tasks.h"

namespace weft::test {
namespace {

TEST(ParallelLoops, FinishInsideAnotherWhoseOtherTaskHasThrown) {
  constexpr int items = 1000;
  std::atomic<bool> started = false, thrown = false;
  std::atomic<int> done = 0;
  const auto task = [&](std::size_t number) {
    if (number == 0) {
      started.wait(false);
      thrown = true;
      thrown.notify_all();
      throw std::runtime_error("damaged");
    }
    started = true;
    started.notify_all();
    thrown.wait(false);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));  // for the exception to be caught
    for_each_task(items, [&](std::size_t) { ++done; });
  };
  ThreadTeam(2).run([&] { EXPECT_THROW(for_each_task(2, task), std::runtime_error); });
  EXPECT_EQ(done, items);
}

}  // namespace
}  // namespace weft::test
