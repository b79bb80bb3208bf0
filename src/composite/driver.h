#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "comm/watch.h"
#include "composite/engine.h"
#include "core/parallel.h"

namespace weft::composite {

/// Hands frames to the engines and keeps those going, from the caller's calls or from a thread.
class Driver {
 public:
  Driver(Communicator& ranks, const CompositorOptions& options);
  ~Driver();

  [[nodiscard]] RankContext& common() { return common_; }
  /// Whether a frame has failed half way, which may have left messages under way.
  [[nodiscard]] bool broken() const { return breakdown_.has_value(); }

  void start_thread();
  void stop_thread();

  /// It is borrowed until it is done.
  void submit(Ticket& ticket);
  void progress();
  /// Returns when `ticket` is done, or after about `patience`.
  void wait(const Ticket& ticket, Seconds patience);

 private:
  /// Moves frames along until `enough(moved)` says so.
  template <class Enough>
  void work(const Enough& enough);
  bool advance_all();
  [[nodiscard]] Ticket* take_next(std::size_t engine);
  void finish(Ticket& ticket);
  void break_down(const Failure& failure);
  void run_thread();

  // The engines' memory must outlive the channel, which may be using it.
  std::deque<Engine> engines_;
  RankContext common_;
  Watch watch_;
  ThreadTeam team_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Ticket*> queue_;
  std::uint64_t submitted_ = 0;
  std::size_t unfinished_ = 0;
  std::optional<Failure> breakdown_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace weft::composite
