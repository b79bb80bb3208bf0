#include "comm/thread_channel.h"

#include <atomic>
#include <cassert>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <thread>
#include <vector>

#include "core/buffer.h"
#include "core/gpu.h"

namespace weft {
namespace {

using namespace std::chrono_literals;

/// Messages that wait for their other half, oldest first. They are chained through themselves, so
/// that waiting allocates nothing.
class Queue {
 public:
  void push(Message& message) {
    next(message) = nullptr;
    *end_ = &message;
    end_ = &next(message);
  }

  template <class Test>
  Message* take_first(const Test& test) {
    for (Message** at = &first_; *at; at = &next(**at)) {
      Message* found = *at;
      if (!test(*found)) continue;
      *at = next(*found);
      if (!*at) end_ = at;
      return found;
    }
    return nullptr;
  }

 private:
  static Message*& next(Message& message) { return *reinterpret_cast<Message**>(message.link); }

  Message* first_ = nullptr;
  Message** end_ = &first_;
};

/// What is addressed to one rank.
struct Mailbox {
  std::mutex mutex;
  Queue sends;
  Queue receives;
  std::deque<Signal> signals;

  // Rung whenever something has happened that the rank may be waiting for.
  std::mutex bell_mutex;
  std::condition_variable bell;
  std::atomic<bool> rung = false;

  void ring() {
    if (const std::lock_guard lock(bell_mutex); rung.exchange(true)) return;
    bell.notify_one();
  }
};

}  // namespace

struct ThreadChannels::Hub {
  explicit Hub(int ranks) : boxes(ranks), unopened(ranks) {}

  std::vector<Mailbox> boxes;
  int unopened;
  std::shared_mutex visits;
  std::atomic<bool> closed = false;
};

namespace {

class ThreadChannel final : public Channel {
 public:
  ThreadChannel(ThreadChannels& all, std::shared_ptr<ThreadChannels::Hub> hub, int rank)
      : Channel({.node = 0, .one_process = true, .any_thread = true, .gpu_aware = true}),
        all_(all),
        hub_(std::move(hub)),
        rank_(rank) {}

  ~ThreadChannel() override {
    for (Mailbox& box : hub_->boxes) {
      const std::lock_guard lock(box.mutex);
      while (box.sends.take_first([&](Message& send) { return send.sender == rank_; })) continue;
      while (&box == &mine() && box.receives.take_first([](Message&) { return true; })) continue;
    }
  }

  void send(Message& message) override {
    message.done = false;
    message.sender = rank_;
    Mailbox& box = hub_->boxes[message.peer];
    const std::lock_guard lock(box.mutex);
    if (Message* receive = box.receives.take_first(SameLine(message)))
      deliver(message, *receive);
    else
      box.sends.push(message);
  }

  void receive(Message& message) override {
    message.done = false;
    message.sender = message.peer;
    const std::lock_guard lock(mine().mutex);
    if (Message* send = mine().sends.take_first(SameLine(message)))
      deliver(*send, message);
    else
      mine().receives.push(message);
  }

  bool done(Message& message) override { return std::atomic_ref(message.done); }

  void rest(Seconds idle) override {
    if (mine().rung.exchange(false)) return;
    if (idle < 200us) return std::this_thread::yield();
    std::unique_lock lock(mine().bell_mutex);
    mine().bell.wait_for(lock, 2ms, [&] { return mine().rung.exchange(false); });
  }

  void signal(Signal::Kind kind, int peer, std::string_view text) override {
    Mailbox& box = hub_->boxes[peer];
    const std::lock_guard lock(box.mutex);
    box.signals.push_back({kind, rank_, std::string(text)});
    box.ring();
  }

  std::optional<Signal> next_signal() override {
    const std::lock_guard lock(mine().mutex);
    if (mine().signals.empty()) return {};
    Signal first = std::move(mine().signals.front());
    mine().signals.pop_front();
    return first;
  }

  std::string failure_elsewhere() override { return all_.failure(); }

  std::optional<Visit> visit() override {
    Visit visit(hub_->visits);
    if (hub_->closed) return {};
    return visit;
  }

  void end_visits() override {
    hub_->closed = true;
    const std::lock_guard wait_for_visitors(hub_->visits);
  }

 private:
  struct SameLine {
    explicit SameLine(const Message& message) : sender(message.sender), tag(message.tag) {}
    bool operator()(const Message& other) const {
      return other.sender == sender && other.tag == tag;
    }
    int sender, tag;
  };

  Mailbox& mine() { return hub_->boxes[rank_]; }

  void deliver(Message& send, Message& receive) {
    assert(send.bytes <= receive.bytes);
    const bool involves_gpu = send.on_gpu || receive.on_gpu;
    memory::copy(involves_gpu, receive.data, send.data, send.bytes);
    if (involves_gpu) gpu::finish();
    const int ends[] = {send.sender, send.peer};
    std::atomic_ref(send.done) = true;
    std::atomic_ref(receive.done) = true;
    for (const int rank : ends) hub_->boxes[rank].ring();
  }

  ThreadChannels& all_;
  std::shared_ptr<ThreadChannels::Hub> hub_;
  int rank_;
};

}  // namespace

std::unique_ptr<Channel> ThreadChannels::open(int number, int rank) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Hub>& hub = half_open_[number];
  if (!hub) hub = std::make_shared<Hub>(ranks_);
  auto channel = std::make_unique<ThreadChannel>(*this, hub, rank);
  if (--hub->unopened == 0) half_open_.erase(number);
  return channel;
}

void ThreadChannels::set_failure(std::string text) {
  const std::lock_guard lock(mutex_);
  failure_ = std::move(text);
}

std::string ThreadChannels::failure() {
  const std::lock_guard lock(mutex_);
  return failure_;
}

}  // namespace weft
