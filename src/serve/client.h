#pragma once

#include <atomic>

#include "core/error.h"
#include "serve/feed.h"

namespace weft::serve {

struct Client {
  /// Answers that other threads owe the client.
  struct Owed {
    std::atomic<int> requests = 0, pictures = 0;
  };

  Client(ClientId number, const Desk::Arrival& arrival, Desk& desk)
      : id(number),
        name("Viewer " + std::to_string(number)),
        may_edit(arrival.may_edit),
        outlet(arrival.outlet),
        feed(*outlet, desk, number) {}

  void require_editor() const {
    if (!may_edit) fail("this link is for viewing only");
  }

  ClientId id;
  std::string name;
  bool may_edit;
  std::shared_ptr<Outlet> outlet;
  std::shared_ptr<Owed> owed = std::make_shared<Owed>();
  Manner manner;
  std::optional<message::View> view;
  std::optional<ClientId> follows;
  Clock::duration drawn_for{};  ///< Whoever has had least is served first.
  Feed feed;
};

}  // namespace weft::serve
