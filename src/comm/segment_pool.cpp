#include "comm/segment_pool.h"

#include <utility>

namespace weft {
namespace {

/// Each takes a file descriptor here and a mapping in every neighbour.
constexpr int most_shared_segments = 64;
/// A segment that so many leases have passed over is given back to the system.
constexpr std::uint64_t patience = 64;

}  // namespace

Lease SegmentPool::lease(std::size_t bytes, int gpu, bool to_share) {
  const std::lock_guard lock(mutex_);
  ++leases_;
  Slot* best = nullptr;
  bool best_fits = false;
  for (Slot& slot : slots_) {
    if (slot.segment.use_count() > 1) {
      slot.last_used = leases_;
      continue;
    }
    if (leases_ - slot.last_used > patience) slot.segment.reset();
    const Segment* free = slot.segment.get();
    const bool same_kind = free && free->address().gpu == gpu && slot.to_share == to_share;
    if (same_kind && free->bytes() >= bytes) {
      if (!best_fits || free->bytes() < best->segment->bytes()) best = &slot;
      best_fits = true;
    } else if (!best && (!free || same_kind)) {
      best = &slot;
    }
  }
  if (!best) best = &slots_.emplace_back();
  if (!best_fits) {
    best->segment.reset();
    const Sharing sharing = to_share && can_share(bytes) ? sharing_ : Sharing::none;
    const auto number = static_cast<int>(best - slots_.data());
    best->segment = std::make_shared<Segment>(bytes, gpu, sharing, number, leases_);
    best->to_share = to_share;
  }
  best->last_used = leases_;
  return best->segment;
}

bool SegmentPool::can_share(std::size_t bytes) const {
  int count = 0;
  for (const Slot& slot : slots_) {
    if (!slot.segment || !slot.segment->shared()) continue;
    bytes += slot.segment->bytes();
    ++count;
  }
  return bytes <= shared_bytes_ && count < most_shared_segments;
}

SegmentAddress SegmentPool::address_of(const std::byte* first, const std::byte* last, int gpu) {
  if (sharing_ == Sharing::threads && gpu == no_gpu &&
      std::cmp_less_equal(last - first, shared_bytes_))
    return {.sharing = sharing_, .start = const_cast<std::byte*>(first)};
  const std::lock_guard lock(mutex_);
  for (const Slot& slot : slots_)
    if (const Segment* segment = slot.segment.get();
        segment && segment->data() <= first && last <= segment->data() + segment->bytes())
      return segment->address();
  return {};
}

}  // namespace weft
