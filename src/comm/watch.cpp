#include "comm/watch.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"

namespace weft {

using namespace std::chrono_literals;

void Watch::note(bool moved) {
  const Clock::time_point now = Clock::now();
  const Seconds gap = now - std::exchange(noted_, now);
  if (moved) {
    idle_ = {};
    pinged_ = false;
  } else {
    // A caller that was away, say for a time step, has not been waiting.
    idle_ += limit_ > 0s ? std::min(gap, limit_ / 8) : gap;
  }
  if (now - listened_ < 1ms) return;
  listened_ = now;
  listen();
  if (idle_ > 1s)
    if (const std::string failure = post_.channel().failure_elsewhere(); !failure.empty())
      throw Error(failure);
  if (limit_ > 0s && idle_ > limit_ / 2) look_for_missing_ranks();
}

void Watch::listen() {
  while (const std::optional<Signal> signal = post_.channel().next_signal()) {
    switch (signal->kind) {
      case Signal::Kind::ping: post_.channel().signal(Signal::Kind::pong, signal->peer, {}); break;
      case Signal::Kind::pong: std::erase(silent_, signal->peer); break;
      case Signal::Kind::failure: told_ = true; throw Error(signal->text);
    }
  }
}

void Watch::look_for_missing_ranks() {
  if (!std::exchange(pinged_, true)) {
    silent_.clear();
    list_awaited_(silent_);
    std::ranges::sort(silent_);
    silent_.erase(std::unique(silent_.begin(), silent_.end()), silent_.end());
    for (const int rank : silent_) post_.channel().signal(Signal::Kind::ping, rank, {});
  }
  if (idle_ < limit_) return;
  if (silent_.empty()) return note(true);
  const std::size_t named = std::min<std::size_t>(silent_.size(), 8);
  fail(
      "rank {}{} did not answer within the time limit of {} s\n  Every rank must start each frame, "
      "and keep it moving until it is finished.",
      fmt::join(silent_.begin(), silent_.begin() + named, ", rank "),
      named < silent_.size() ? " and others" : "", limit_.count());
}

void Watch::give_up(const std::string& reason) {
  for (int rank = 0; !told_ && rank < post_.size(); ++rank)
    if (rank != post_.rank()) post_.channel().signal(Signal::Kind::failure, rank, reason);
  post_.channel().end_visits();
}

}  // namespace weft
