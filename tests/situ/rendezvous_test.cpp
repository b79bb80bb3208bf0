#include "comm/rendezvous.h"

#include <atomic>
#include <random>
#include <thread>

#include "support/support.h"

namespace weft::test {
namespace {

using Wish = Rendezvous::Wish;

TEST(Rendezvous, BringsRanksThatWaitForTheirNeighboursToOneStep) {
  run_on_threads(4, [](Communicator& ranks) {
    const auto solver = ranks.duplicate();
    const int next = (ranks.rank() + 1) % 4, last = (ranks.rank() + 3) % 4;
    std::mt19937 random(ranks.rank());
    Rendezvous rendezvous(ranks);
    for (int step = 0, meetings = 0, wanted_from = 0; meetings < 6; ++step) {
      solver->exchange({{{next, {}}}}, {{{last, {}}}});
      if (random() % 16 == 0)
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 900));
      if (!rendezvous.step(step >= wanted_from ? Wish::meet
                           : meetings % 3      ? Wish::apart
                                               : Wish::near))
        continue;
      EXPECT_EQ(ranks.all_gather(step), std::vector(4, step));
      ++meetings;
      wanted_from = step + 5;
    }
  });
}

TEST(Rendezvous, LetsRanksRunAheadAndEndApart) {
  for (const int sleeper : {0, 1}) {
    std::atomic<int> done = 0;
    run_on_threads(3, [&](Communicator& ranks) {
      Rendezvous rendezvous(ranks);
      while (ranks.rank() == sleeper && done < 2) std::this_thread::yield();
      // Once the others have ended, no wish can bring them back.
      const Wish wish = done == 2 ? Wish::meet : Wish::apart;
      for (int step = 0; step < 1000 + ranks.rank(); ++step) EXPECT_FALSE(rendezvous.step(wish));
      ++done;
    });
  }
}

}  // namespace
}  // namespace weft::test
