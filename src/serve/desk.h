#pragma once

#include <condition_variable>
#include <deque>
#include <map>

#include "serve/messages.h"
#include "serve/outlet.h"

namespace weft::serve {

/// Where the network's thread leaves what clients do, and where the thread that draws sleeps.
class Desk {
 public:
  struct Arrival {
    std::shared_ptr<Outlet> outlet;
    bool may_edit;
  };
  struct Departure {};
  struct Event {
    ClientId client;
    std::variant<Arrival, Departure, Message> what;
  };

  /// For Network.
  [[nodiscard]] std::unique_ptr<Listener> greet(std::shared_ptr<Link> link, bool may_edit);

  /// Ends the next or the present wait().
  void wake();
  /// Whether wait() would not sleep.
  [[nodiscard]] bool has_news();
  /// Returns what has happened, after sleeping until `time` if nothing has. Each client's events
  /// stay in order, and stop at its first question, so that frames are drawn between those.
  [[nodiscard]] std::vector<Event> wait(Clock::time_point time);

 private:
  class Guest;
  /// What waits of one client.
  struct Tray {
    struct Item {
      Event event;
      std::size_t bytes;
    };
    std::deque<Item> items;
    std::size_t bytes = 0;
  };

  /// Returns the bytes of all that waits of that client.
  std::size_t add(Event event, std::size_t bytes);

  std::mutex mutex_;
  std::condition_variable changed_;
  bool woken_ = false;
  std::map<ClientId, Tray> trays_;  // none is empty
  ClientId last_client_ = 0;
};

}  // namespace weft::serve
