#include "api/live_orders.h"

#include <algorithm>

namespace weft {
namespace {

bool is_revision(const LiveOrders::Order& order) {
  return std::holds_alternative<LiveOrders::Revision>(order);
}

}  // namespace

void LiveOrders::add(Order order) {
  const std::lock_guard lock(mutex_);
  orders_.push_back(std::move(order));
  changed_.notify_all();
}

void LiveOrders::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

std::optional<LiveOrders::Order> LiveOrders::take(Communicator& ranks) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return closed_ || !orders_.empty(); });
  const auto mine = static_cast<double>(closed_ ? 0 : orders_.size());
  lock.unlock();
  auto common = static_cast<std::ptrdiff_t>(ranks.reduce(mine, Communicator::Reduction::min));
  if (common == 0) return std::nullopt;

  lock.lock();
  for (; is_revision(orders_.front()) &&
         std::any_of(orders_.begin() + 1, orders_.begin() + common, is_revision);
       --common)
    orders_.pop_front();
  Order order = std::move(orders_.front());
  orders_.pop_front();
  return order;
}

bool LiveOrders::is_closed() {
  const std::lock_guard lock(mutex_);
  return closed_;
}

std::shared_ptr<const Scene> LiveOrders::newest_scene(double seconds) {
  std::unique_lock lock(mutex_);
  if (seconds > 0)
    changed_.wait_for(lock, std::chrono::duration<double>(seconds),
                      [&] { return closed_ || std::ranges::any_of(orders_, is_revision); });
  const auto newest = std::find_if(orders_.rbegin(), orders_.rend(), is_revision);
  return newest == orders_.rend() ? nullptr : std::get<Revision>(*newest).scene;
}

}  // namespace weft
