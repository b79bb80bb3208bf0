#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "comm/post.h"

namespace weft {

/// Keeps a rank from waiting for ever. After half the time limit it pings the ranks it waits for,
/// and at the limit it names those that have not answered. A rank that answers is waiting too, so
/// the one that waits for the missing rank itself finds it, and tells all others.
class Watch {
 public:
  using ListAwaited = std::function<void(std::vector<int>&)>;

  Watch(Post& post, Seconds limit, ListAwaited list_awaited)
      : post_(post), limit_(limit), list_awaited_(std::move(list_awaited)) {}

  /// Call it after each try to get on with unfinished work. Throws if that cannot succeed.
  void note(bool moved);
  /// Throws the error of a rank that has given up, if one has.
  void listen();
  /// How long nothing has moved.
  [[nodiscard]] Seconds idle() const { return idle_; }

  /// Ends all work on the channel, and tells the other ranks why, unless one of them told this.
  void give_up(const std::string& reason);

 private:
  using Clock = std::chrono::steady_clock;

  void look_for_missing_ranks();

  Post& post_;
  Seconds limit_;
  ListAwaited list_awaited_;
  Clock::time_point noted_ = Clock::now();
  Clock::time_point listened_ = noted_;
  Seconds idle_{};
  bool pinged_ = false;
  std::vector<int> silent_;
  bool told_ = false;
};

}  // namespace weft
