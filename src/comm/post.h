#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "comm/channel.h"
#include "weft/communicator.h"

namespace weft {

struct Traffic {
  std::int64_t messages = 0;
  std::int64_t bytes = 0;
};

/// One rank's channel, and the rule for how much it may send in one call of its user.
class Post {
 public:
  Post(Communicator& ranks, bool one_message_a_call)
      : channel_(ranks.open_channel()),
        rank_(ranks.rank()),
        size_(ranks.size()),
        last_sent_in_(one_message_a_call ? size_ : 0) {}

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] Channel& channel() { return *channel_; }

  void begin_call() { ++call_; }
  [[nodiscard]] bool may_send(int peer) const {
    return last_sent_in_.empty() || last_sent_in_[peer] != call_;
  }
  void send(Message& message, Traffic& sent) {
    if (!last_sent_in_.empty()) last_sent_in_[message.peer] = call_;
    ++sent.messages;
    sent.bytes += static_cast<std::int64_t>(message.bytes);
    channel_->send(message);
  }
  void receive(Message& message) { channel_->receive(message); }
  [[nodiscard]] bool done(Message& message) { return channel_->done(message); }

 private:
  std::unique_ptr<Channel> channel_;
  int rank_;
  int size_;
  std::uint64_t call_ = 1;
  std::vector<std::uint64_t> last_sent_in_;
};

}  // namespace weft
