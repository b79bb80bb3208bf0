// Viewers whose frames are drawn at the same time, each by a group of ranks.

#include <algorithm>

#include "serve/hub.h"

namespace weft::serve {

void Hub::draw_for(Client& first, std::vector<ClientId> waiting) {
  const Clock::time_point start = Clock::now();
  std::ranges::stable_sort(waiting, {}, [&](ClientId id) {
    return std::pair(id != first.id, clients_.at(id).drawn_for);
  });
  std::vector<ClientId> viewers = seating_.side_by_side(waiting);
  if (viewers.empty() || !draw_side_by_side(viewers)) {
    viewers = {first.id};
    first.feed.draw(conductor_, sight_of(first), status_.revision);
  }
  const Clock::time_point end = Clock::now();
  for (const ClientId id : viewers) {
    seating_.count_work(id, start, end);
    if (id != first.id) clients_.at(id).drawn_for += end - start;
  }
}

/// Returns false if that failed. Drawn one by one, only the viewer at fault gets the error.
bool Hub::draw_side_by_side(std::span<const ClientId> viewers) {
  struct Order {
    Client& client;
    Sight sight;
    Camera camera;
    std::ptrdiff_t viewings;
  };
  std::vector<Order> orders;
  std::vector<Viewing> viewings;
  std::vector<Shot> shots;
  const Clock::time_point start = Clock::now();
  try {
    for (const ClientId id : viewers) {
      Client& client = clients_.at(id);
      const Sight sight = sight_of(client);
      const Camera camera = conductor_.framed(sight.camera, sight.size);
      const std::vector<Viewing> own = client.feed.ask(sight, status_.revision);
      orders.push_back({client, sight, camera, std::ssize(own)});
      for (Viewing viewing : own) {
        viewing.camera = camera;
        viewing.group = seating_.group_of(id);
        viewings.push_back(viewing);
      }
    }
    shots = conductor_.draw(viewings);
  } catch (const std::exception&) {
    return false;
  }
  auto next = shots.begin();
  for (const Order& order : orders) {
    const Conductor::Drawn drawn{{next, next + order.viewings}, order.camera};
    order.client.feed.take(conductor_, order.sight, status_.revision, drawn, start);
    next += order.viewings;
  }
  return true;
}

}  // namespace weft::serve
