#include "api/live_bulletin.h"

#include <cmath>

#include "core/bytes.h"

namespace weft {
namespace {

constexpr double least_progress = 0.02;

}  // namespace

void LiveBulletin::tell() const {
  if (on_change_) on_change_();
}

void LiveBulletin::post(Communicator& ranks, Edition edition) {
  // Either all ranks get it, or none does.
  ranks.check_in();
  std::unique_lock lock(mutex_);
  editions_.push_back(std::move(edition));
  lock.unlock();
  ranks.check_in();
  if (!ranks.is_root()) return;
  lock.lock();
  ++common_;
  lock.unlock();
  tell();
}

void LiveBulletin::post_progress(std::string_view task, double fraction) {
  if (fraction >= 1) task = {}, fraction = 0;
  std::unique_lock lock(mutex_);
  if (task == task_ && std::abs(fraction - fraction_) < least_progress) return;
  task_ = task;
  fraction_ = fraction;
  lock.unlock();
  tell();
}

void LiveBulletin::post_note(std::string_view text) {
  std::unique_lock lock(mutex_);
  notes_.emplace_back(text);
  lock.unlock();
  tell();
}

std::optional<Edition> LiveBulletin::take(Communicator& ranks) {
  std::unique_lock lock(mutex_);
  std::size_t count = std::exchange(common_, 0);
  lock.unlock();
  ranks.broadcast(bytes_of(count));
  if (count == 0) return std::nullopt;
  lock.lock();
  Edition edition = std::move(editions_[count - 1]);
  editions_.erase(editions_.begin(), editions_.begin() + static_cast<std::ptrdiff_t>(count));
  return edition;
}

void LiveBulletin::take_news(Status& status) {
  const std::lock_guard lock(mutex_);
  status.task = task_;
  status.fraction = fraction_;
  status.notes = std::exchange(notes_, {});
}

}  // namespace weft
