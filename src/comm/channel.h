#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>

namespace weft {

using Seconds = std::chrono::duration<double>;

/// A send or a receive. It and its bytes stay where they are until it is done.
struct Message {
  int peer = 0;
  int tag = 0;
  std::byte* data = nullptr;
  std::size_t bytes = 0;  ///< Below 2 GiB. Of a receive: the most that can come.
  bool on_gpu = false;

  // The channel's own.
  bool done = true;
  int sender = 0;
  alignas(void*) std::byte link[sizeof(void*)]{};
};

/// A word to a rank that may not be listening. The sender does not wait for it.
struct Signal {
  enum class Kind : char { ping, pong, failure };
  Kind kind;
  int peer;
  std::string text;
};

/// Messages that do not block, apart from all other traffic of a Communicator. Those of one tag
/// between two ranks match in order.
class Channel {
 public:
  static constexpr int tags = 32;

  struct Traits {
    int node;          ///< The lowest rank on this one's node.
    bool one_process;  ///< Pointers mean the same to all ranks, and messages end with the channel.
    bool any_thread;   ///< It can be used beside other threads that communicate.
    bool gpu_aware;
  };

  explicit Channel(const Traits& traits) : traits_(traits) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  [[nodiscard]] const Traits& traits() const { return traits_; }

  virtual void send(Message& message) = 0;
  virtual void receive(Message& message) = 0;
  [[nodiscard]] virtual bool done(Message& message) = 0;
  /// Lets others work for a moment, the longer the longer nothing has happened.
  virtual void rest(Seconds idle) = 0;

  /// Failures may all be sent with one text only.
  virtual void signal(Signal::Kind kind, int peer, std::string_view text) = 0;
  [[nodiscard]] virtual std::optional<Signal> next_signal() = 0;
  /// The error of a rank that is waiting in Communicator::together to tell it, if that is known.
  [[nodiscard]] virtual std::string failure_elsewhere() { return {}; }

  /// To be held while touching another rank's memory. There is none once any rank has called
  /// end_visits(), which waits for the visitors, so that it can free what it has lent.
  using Visit = std::shared_lock<std::shared_mutex>;
  [[nodiscard]] virtual std::optional<Visit> visit() { return Visit(); }
  virtual void end_visits() {}

 private:
  Traits traits_;
};

}  // namespace weft
