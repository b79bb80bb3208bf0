#include "serve/desk.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "serve/limits.h"
#include "serve/replies.h"

namespace weft::serve {
namespace {

/// A request that takes the ranks' time, and is of use only to its author.
bool is_question(const Desk::Event& event) {
  const auto* heard = std::get_if<Message>(&event.what);
  return heard && heard->id && !std::holds_alternative<message::Edit>(heard->body);
}

}  // namespace

class Desk::Guest final : public Listener {
 public:
  Guest(Desk& desk, ClientId id, std::shared_ptr<Link> link, bool may_edit)
      : desk_(desk), id_(id), outlet_(std::make_shared<Outlet>(std::move(link))) {
    desk_.add({id_, Arrival{outlet_, may_edit}}, 0);
  }
  Guest(const Guest&) = delete;
  Guest& operator=(const Guest&) = delete;
  ~Guest() override { desk_.add({id_, Departure{}}, 0); }

  // Acknowledgements keep bytes flowing, and are timed, so they do not wait for a frame to end.
  void hear(std::string_view text) override {
    Message heard = parse_message(text);
    if (const auto* received = std::get_if<message::Received>(&heard.body))
      outlet_->received(received->bytes);
    else if (const auto* shown = std::get_if<message::Shown>(&heard.body))
      outlet_->shown(shown->frame, Outlet::Duration(shown->decode_ms / 1000));
    else if (std::holds_alternative<message::Ping>(heard.body))
      outlet_->say(reply::done(*heard.id));
    else if (desk_.add({id_, std::move(heard)}, sizeof(Event) + text.size()) >
             limits::backlog_bytes)
      fail("messages come faster than they can be handled");
    desk_.wake();
  }

 private:
  Desk& desk_;
  ClientId id_;
  std::shared_ptr<Outlet> outlet_;
};

std::unique_ptr<Listener> Desk::greet(std::shared_ptr<Link> link, bool may_edit) {
  return std::make_unique<Guest>(*this, ++last_client_, std::move(link), may_edit);
}

std::size_t Desk::add(Event event, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  Tray& tray = trays_[event.client];
  if (std::holds_alternative<Departure>(event.what))
    std::erase_if(tray.items, [](const Tray::Item& item) { return is_question(item.event); });
  tray.items.push_back({std::move(event), bytes});
  changed_.notify_one();
  return tray.bytes += bytes;
}

void Desk::wake() {
  const std::lock_guard lock(mutex_);
  woken_ = true;
  changed_.notify_one();
}

bool Desk::has_news() {
  const std::lock_guard lock(mutex_);
  return woken_ || !trays_.empty();
}

std::vector<Desk::Event> Desk::wait(Clock::time_point time) {
  std::unique_lock lock(mutex_);
  // Before glibc 2.30 a far time overflows, and the wait then spins with the mutex held.
  if (const auto now = Clock::now(); time > now)
    changed_.wait_until(lock, std::min(time, now + std::chrono::hours(1)),
                        [&] { return woken_ || !trays_.empty(); });
  woken_ = false;
  std::vector<Event> events;
  for (auto& [client, tray] : trays_) {
    do {
      events.push_back(std::move(tray.items.front().event));
      tray.bytes -= tray.items.front().bytes;
      tray.items.pop_front();
    } while (!tray.items.empty() && !is_question(events.back()));
  }
  std::erase_if(trays_, [](const auto& entry) { return entry.second.items.empty(); });
  return events;
}

}  // namespace weft::serve
