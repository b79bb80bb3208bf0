#include "composite/driver.h"

#include <algorithm>

namespace weft::composite {
namespace {

using Clock = std::chrono::steady_clock;

Workshop workshop_for(Communicator& ranks, const CompositorOptions& options) {
  Post post(ranks, options.progress == ProgressMode::steps);
  const Sharing sharing =
      post.channel().traits().one_process ? Sharing::threads : Sharing::processes;
  const int threads = options.threads > 0 ? options.threads : ranks.fair_thread_count();
  return {options, std::min(threads, core_count()), std::move(post),
          SegmentPool(sharing, options.shared_bytes)};
}

}  // namespace

Driver::Driver(Communicator& ranks, const CompositorOptions& options)
    : shop_(workshop_for(ranks, options)),
      watch_(shop_.post, Seconds(options.time_limit),
             [this](std::vector<int>& awaited) {
               for (Engine& engine : engines_)
                 if (engine.order()) engine.list_awaited(awaited);
             }),
      team_(shop_.threads) {
  for (int i = 0; i < options.frames_at_once; ++i) engines_.emplace_back(shop_, i);
}

Driver::~Driver() { stop_thread(); }

void Driver::start_thread() {
  thread_ = std::thread([this] { run_thread(); });
}

void Driver::stop_thread() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Driver::run_thread() {
  for (std::unique_lock lock(mutex_); !stopping_;) {
    changed_.wait(lock, [&] { return stopping_ || unfinished_ > 0; });
    lock.unlock();
    work([&](bool moved) {
      if (const std::lock_guard guard(mutex_); unfinished_ == 0) return true;
      if (!moved) shop_.post.channel().rest(watch_.idle());
      return false;
    });
    lock.lock();
  }
}

void Driver::submit(Order& order) {
  {
    const std::lock_guard lock(mutex_);
    if (breakdown_) {
      order.failure = breakdown_;
      order.done = true;
      return;
    }
    order.number = submitted_++;
    queue_.push_back(&order);
    ++unfinished_;
  }
  changed_.notify_all();
}

void Driver::progress() {
  if (thread_.joinable()) return;
  shop_.post.begin_call();
  work([](bool moved) { return !moved; });
}

void Driver::wait(const Order& order, Seconds patience) {
  if (order.done) return;
  const auto deadline = Clock::now() + std::min<Seconds>(patience, std::chrono::years(10));
  if (thread_.joinable()) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, deadline, [&] { return order.done.load(); });
    return;
  }
  work([&](bool moved) {
    if (order.done || Clock::now() > deadline) return true;
    shop_.post.begin_call();
    if (!moved) shop_.post.channel().rest(watch_.idle());
    return false;
  });
}

template <class Enough>
void Driver::work(const Enough& enough) {
  if (breakdown_) return;
  for (Engine& engine : engines_) engine.ledger().resume();
  try {
    team_.run([&] {
      while (!enough(advance_all())) continue;
    });
  } catch (...) {
    break_down(describe(std::current_exception()));
  }
  for (Engine& engine : engines_) engine.ledger().pause();
}

bool Driver::advance_all() {
  bool moved = false;
  bool busy = false;
  for (std::size_t i = 0; i < engines_.size(); ++i) {
    Engine& engine = engines_[i];
    if (!engine.order()) {
      Order* next = take_next(i);
      if (!next) continue;
      engine.begin(*next);
      moved = true;
    }
    busy = true;
    moved |= engine.advance();
    if (!engine.finished()) continue;
    // A rank that has given up may have changed pixels that this one was still reading.
    Order& order = *engine.order();
    if (!order.failure) watch_.listen();
    engine.end();
    finish(order);
  }
  if (busy) watch_.note(moved);
  return moved;
}

// All ranks give a frame to the same engine, whose messages have tags of their own.
Order* Driver::take_next(std::size_t engine) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(
      queue_, engine, [&](Order* order) { return order->number % engines_.size(); });
  if (found == queue_.end()) return nullptr;
  Order* order = *found;
  queue_.erase(found);
  return order;
}

void Driver::finish(Order& order) {
  {
    const std::lock_guard lock(mutex_);
    --unfinished_;
    order.done = true;
  }
  changed_.notify_all();
}

void Driver::break_down(const Failure& failure) {
  watch_.give_up(failure.message);
  {
    const std::lock_guard lock(mutex_);
    breakdown_ = {false, failure.message};
    for (Engine& engine : engines_) {
      if (!engine.order()) continue;
      queue_.push_back(engine.order());
      engine.ledger().close();
    }
    for (Order* order : std::exchange(queue_, {})) {
      order->failure = breakdown_;
      order->done = true;
    }
    unfinished_ = 0;
  }
  changed_.notify_all();
}

}  // namespace weft::composite
