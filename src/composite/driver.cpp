#include "composite/driver.h"

#include <algorithm>

namespace weft::composite {
namespace {

using Clock = std::chrono::steady_clock;

RankContext context_for(Communicator& ranks, const CompositorOptions& options) {
  Post post(ranks, options.progress == ProgressMode::steps);
  const Sharing sharing =
      post.channel().traits().one_process ? Sharing::threads : Sharing::processes;
  const int threads = options.threads > 0 ? options.threads : ranks.fair_thread_count();
  return {options, std::min(threads, core_count()), std::move(post),
          SegmentPool(sharing, options.shared_bytes)};
}

}  // namespace

Driver::Driver(Communicator& ranks, const CompositorOptions& options)
    : common_(context_for(ranks, options)),
      watch_(common_.post, Seconds(options.time_limit),
             [this](std::vector<int>& awaited) {
               for (Engine& engine : engines_)
                 if (engine.ticket()) engine.list_awaited(awaited);
             }),
      team_(common_.threads) {
  for (int i = 0; i < options.frames_at_once; ++i) engines_.emplace_back(common_, i);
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
      if (!moved) common_.post.channel().rest(watch_.idle());
      return false;
    });
    lock.lock();
  }
}

void Driver::submit(Ticket& ticket) {
  {
    const std::lock_guard lock(mutex_);
    if (breakdown_) {
      ticket.failure = breakdown_;
      ticket.done = true;
      return;
    }
    ticket.number = submitted_++;
    queue_.push_back(&ticket);
    ++unfinished_;
  }
  changed_.notify_all();
}

void Driver::progress() {
  if (thread_.joinable()) return;
  common_.post.begin_call();
  work([](bool moved) { return !moved; });
}

void Driver::wait(const Ticket& ticket, Seconds patience) {
  if (ticket.done) return;
  const auto deadline = Clock::now() + std::min<Seconds>(patience, std::chrono::years(10));
  if (thread_.joinable()) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, deadline, [&] { return ticket.done.load(); });
    return;
  }
  work([&](bool moved) {
    if (ticket.done || Clock::now() > deadline) return true;
    common_.post.begin_call();
    if (!moved) common_.post.channel().rest(watch_.idle());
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
    if (!engine.ticket()) {
      Ticket* next = take_next(i);
      if (!next) continue;
      engine.begin(*next);
      moved = true;
    }
    busy = true;
    moved |= engine.advance();
    if (!engine.finished()) continue;
    // A rank that has given up may have changed pixels that this one was still reading.
    Ticket& ticket = *engine.ticket();
    if (!ticket.failure) watch_.listen();
    engine.end();
    finish(ticket);
  }
  if (busy) watch_.note(moved);
  return moved;
}

// All ranks give a frame to the same engine, whose messages have tags of their own.
Ticket* Driver::take_next(std::size_t engine) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(
      queue_, engine, [&](Ticket* ticket) { return ticket->number % engines_.size(); });
  if (found == queue_.end()) return nullptr;
  Ticket* ticket = *found;
  queue_.erase(found);
  return ticket;
}

void Driver::finish(Ticket& ticket) {
  {
    const std::lock_guard lock(mutex_);
    --unfinished_;
    ticket.done = true;
  }
  changed_.notify_all();
}

void Driver::break_down(const Failure& failure) {
  watch_.give_up(failure.message);
  {
    const std::lock_guard lock(mutex_);
    breakdown_ = {false, failure.message};
    for (Engine& engine : engines_) {
      if (!engine.ticket()) continue;
      queue_.push_back(engine.ticket());
      engine.ledger().close();
    }
    for (Ticket* ticket : std::exchange(queue_, {})) {
      ticket->failure = breakdown_;
      ticket->done = true;
    }
    unfinished_ = 0;
  }
  changed_.notify_all();
}

}  // namespace weft::composite
