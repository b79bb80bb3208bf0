#include "comm/segment_pool.h"

#include <algorithm>
#include <utility>

namespace weft {
namespace {

/// Each takes a file descriptor here and a mapping in every neighbour.
constexpr int most_shared_segments = 64;
/// A segment that has been free for so many frames is given back to the system.
constexpr int patience = 64;

/// A small picture that is kept must not hold on to a large one's memory.
bool fits(const Segment& segment, std::size_t bytes) {
  return segment.bytes() >= bytes && segment.bytes() <= 2 * bytes + 4096;
}

}  // namespace

SegmentPool::~SegmentPool() {
  for (const Slot& slot : slots_)
    if (slot.segment) slot.segment->admit_no_more();
}

Lease SegmentPool::lease(std::size_t bytes, int gpu, bool to_share) {
  const std::lock_guard lock(mutex_);
  const auto free_and_alike = [&](const Slot& slot) {
    return slot.segment.use_count() == 1 && slot.segment->address().gpu == gpu &&
           slot.to_share == to_share;
  };
  // What is private for want of room is no longer good enough once there is room.
  const bool would_share = to_share && can_share(bytes);
  auto slot = std::ranges::find_if(slots_, [&](const Slot& other) {
    return free_and_alike(other) && fits(*other.segment, bytes) && !other.segment->inherited() &&
           (other.offered || !would_share);
  });
  if (slot == slots_.end()) {
    slot = std::ranges::find_if(slots_, [&](const Slot& other) {
      return !other.segment || (free_and_alike(other) && other.segment->bytes() <= bytes);
    });
    if (slot == slots_.end()) slot = slots_.emplace(slot);
    slot->segment.reset();
    slot->to_share = to_share;
    slot->offered = to_share && can_share(bytes);
    slot->segment = std::make_shared<Segment>(bytes, gpu, slot->offered ? sharing_ : Sharing::none,
                                              static_cast<int>(slot - slots_.begin()), ++serial_);
  }
  slot->idle_frames = 0;
  return slot->segment;
}

void SegmentPool::note_frame() {
  const std::lock_guard lock(mutex_);
  for (Slot& slot : slots_)
    if (slot.segment.use_count() == 1 && ++slot.idle_frames > patience) slot.segment.reset();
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
