// Walls of model windows, which know only what they are sent.

#include "serve/frame_lock.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <random>

namespace weft::serve {
namespace {

using namespace std::chrono_literals;
using Number = FrameLock::Number;
using Time = FrameLock::Time;

constexpr auto tick = 10ms;

/// It handles one message at a time, in order, and takes `delay` over each frame.
struct ModelWindow {
  enum class Kind { frame, swap, blank };
  std::chrono::milliseconds delay{};
  bool silent = false;
  bool stuck = false;  ///< It gives signs of life, but does nothing.
  std::deque<std::pair<Kind, Number>> inbox;
  Time busy_until;
  std::vector<Number> decoded;
  Number shows = 0;
  bool is_dropped = false;  ///< The order to go blank is in its inbox.
  int drops = 0;
};

struct ModelWall {
  FrameLock lock;
  std::map<FrameLock::Window, ModelWindow> windows;
  FrameLock::Window last_window = 0;
  Time now = Time() + 1h;
  bool moving = true;

  ModelWindow& open(std::chrono::milliseconds delay) {
    lock.join(++last_window);
    return windows[last_window] = {delay};
  }

  void close(FrameLock::Window window) {
    lock.leave(window);
    windows.erase(window);
  }

  void pass_orders_on() {
    using enum ModelWindow::Kind;
    for (const auto& [kind, number, shown] : lock.orders(now)) {
      ModelWindow& window = windows.at(number);
      const bool drops = kind == FrameLock::Order::Kind::blank;
      window.inbox.emplace_back(drops ? blank : swap, shown);
      window.is_dropped |= drops;
      window.drops += drops;
    }
    EXPECT_GT(lock.deadline(), now);
  }

  void work(FrameLock::Window number, ModelWindow& window) {
    if (window.silent) return;
    lock.heard(number, now);
    if (window.stuck || window.inbox.empty()) {
      window.busy_until = now + window.delay;
      return;
    }
    const auto [kind, frame] = window.inbox.front();
    if (kind == ModelWindow::Kind::frame) {
      if (now < window.busy_until) return;
      window.busy_until = now + window.delay;
      window.decoded.push_back(frame);
      lock.ready(number, frame, now);
    } else if (kind == ModelWindow::Kind::swap) {
      EXPECT_EQ(std::ranges::count(window.decoded, frame), 1);
      EXPECT_TRUE(window.shows == 0 || frame == window.shows + 1) << "a frame was skipped";
      window.shows = frame;
      lock.swapped(number, frame, now);
    } else {
      window.shows = 0;
      window.is_dropped = false;
    }
    window.inbox.pop_front();
  }

  /// A window may be one behind another only while its order to swap is on the way.
  void expect_one_frame() const {
    Number latest = 0;
    for (const auto& [number, window] : windows) latest = std::max(latest, window.shows);
    for (const auto& [number, window] : windows) {
      EXPECT_LE(window.inbox.size(), FrameLock::depth + 2) << "frames pile up";
      if (window.shows == 0 || window.is_dropped || window.shows == latest) continue;
      EXPECT_EQ(window.shows + 1, latest);
      EXPECT_EQ(std::ranges::count(window.inbox, std::pair(ModelWindow::Kind::swap, latest)), 1);
    }
  }

  /// Returns the number of new frames.
  Number run(std::chrono::milliseconds time) {
    const Number before = lock.newest();
    for (const Time end = now + time; now < end && !testing::Test::HasFailure(); now += tick) {
      const auto takers = moving ? lock.takers() : lock.latecomers();
      if (moving && !takers.empty()) lock.issue();
      for (const FrameLock::Window taker : takers) {
        lock.give(taker, now);
        windows.at(taker).inbox.emplace_back(ModelWindow::Kind::frame, lock.newest());
      }
      pass_orders_on();
      for (auto& [number, window] : windows) {
        work(number, window);
        pass_orders_on();
        expect_one_frame();
      }
    }
    return lock.newest() - before;
  }
};

TEST(FrameLocks, ShowOneFrameWhateverWindowsDoAndEndWithAllOnTheNewest) {
  for (unsigned seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 dice(seed);
    ModelWall wall;
    for (int event = 0; event < 30; ++event) {
      if (wall.windows.size() < 2 || dice() % 6 == 0) wall.open(tick * (dice() % 30));
      auto& [number, window] = *std::next(wall.windows.begin(), dice() % wall.windows.size());
      switch (dice() % 6) {
        case 0: wall.close(number); break;
        case 1: window.silent = !window.silent; break;
        case 2: window.stuck = !window.stuck; break;
        case 3: wall.moving = !wall.moving; break;
        case 4:
          for (const Number nonsense : {Number{-1}, Number{0}, wall.lock.newest() + 1}) {
            wall.lock.ready(number, nonsense, wall.now);
            wall.lock.swapped(number, nonsense, wall.now);
          }
          break;
        default: break;
      }
      wall.run(tick * (dice() % 4 == 0 ? dice() % 400 : dice() % 20));
    }
    for (auto& [number, window] : wall.windows) window.silent = window.stuck = false;
    wall.moving = false;
    EXPECT_EQ(wall.run(5s), 0);
    for (const auto& [number, window] : wall.windows) EXPECT_EQ(window.shows, wall.lock.newest());
  }
}

TEST(FrameLocks, GoAtThePaceOfTheSlowestWindowWithoutDroppingIt) {
  ModelWall wall;
  const ModelWindow& quick = wall.open(0ms);
  EXPECT_GT(wall.run(1s), 40);
  const ModelWindow& slow = wall.open(3s);
  EXPECT_GT(wall.run(2s), 80) << "it is not waited for before its first answer";
  wall.run(5s);
  EXPECT_EQ(wall.run(30s), 10);
  EXPECT_NEAR(slow.shows, quick.shows, 1);
  EXPECT_EQ(slow.drops, 0);
  wall.close(2);
  EXPECT_GT(wall.run(1s), 40);
}

TEST(FrameLocks, WaitOnceForAWindowThatStopsAndTakeItBack) {
  for (const auto fault : {&ModelWindow::silent, &ModelWindow::stuck}) {
    ModelWall wall;
    const ModelWindow& sound = wall.open(0ms);
    ModelWindow& faulty = wall.open(0ms);
    const Number pace = wall.run(1s);
    faulty.*fault = true;
    const auto patience = faulty.silent ? FrameLock::longest_silence : FrameLock::longest_wait;
    EXPECT_LE(wall.run(patience - 5 * tick), FrameLock::depth);
    wall.run(10 * tick);
    EXPECT_GE(wall.run(20s), 19 * pace);
    faulty.*fault = false;
    wall.run(1s);
    EXPECT_NEAR(faulty.shows, sound.shows, 1);
    EXPECT_EQ(faulty.drops, 1);
    EXPECT_EQ(sound.drops, 0);
  }
}

}  // namespace
}  // namespace weft::serve
