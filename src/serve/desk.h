#pragma once

#include <condition_variable>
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
  /// Returns what has happened, after sleeping until `time` if nothing has.
  [[nodiscard]] std::vector<Event> wait(Clock::time_point time);

 private:
  class Guest;
  void add(Event event, std::size_t bytes);

  std::mutex mutex_;
  std::condition_variable changed_;
  bool woken_ = false;
  std::vector<Event> events_;
  std::map<ClientId, std::size_t> backlogs_;
  ClientId last_client_ = 0;
};

}  // namespace weft::serve
