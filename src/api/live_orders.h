#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <variant>

#include "weft/renderer.h"

namespace weft {

/// What a LiveRenderer's caller has asked of its builder. All ranks get the same orders, each in
/// its own time.
class LiveOrders {
 public:
  struct Revision {
    std::shared_ptr<const Scene> scene;
    std::uint64_t number;
    std::optional<double> next_time;
  };
  using Task = std::function<void(Renderer&)>;
  using Order = std::variant<Revision, Task>;

  void add(Order order);
  void close();

  // The rest are for the builder's thread.

  /// Sleeps until there is an order. Revisions are passed over if all ranks have a later one. Unset
  /// once any rank has closed. Collective.
  [[nodiscard]] std::optional<Order> take(Communicator& ranks);
  [[nodiscard]] bool is_closed();
  /// Of the revisions not yet taken, or null. Waits up to `seconds` for there to be one.
  [[nodiscard]] std::shared_ptr<const Scene> newest_scene(double seconds = 0);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Order> orders_;
  bool closed_ = false;
};

}  // namespace weft
