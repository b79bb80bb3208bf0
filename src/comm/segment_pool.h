#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "comm/segment.h"

namespace weft {

/// A segment is lent out as long as a copy of this lives.
using Lease = std::shared_ptr<const Segment>;

/// One rank's segments, which are used again and again. Any thread may call it.
class SegmentPool {
 public:
  /// Past `shared_bytes` in all, new segments are private.
  SegmentPool(Sharing sharing, std::size_t shared_bytes)
      : sharing_(shared_bytes > 0 ? sharing : Sharing::none), shared_bytes_(shared_bytes) {}
  /// Leases outlive it.
  ~SegmentPool();

  /// A segment of `bytes` or more, with any contents.
  [[nodiscard]] Lease lease(std::size_t bytes, int gpu, bool to_share = true);

  /// Lets segments that nobody has asked for grow old.
  void note_frame();

  /// How other ranks reach the memory from `first` to `last`. Its sharing is `none` if they cannot.
  [[nodiscard]] SegmentAddress address_of(const std::byte* first, const std::byte* last, int gpu);

 private:
  struct Slot {
    std::shared_ptr<Segment> segment;
    bool to_share = false;
    bool offered = false;  ///< To the system for sharing, which may have refused.
    int idle_frames = 0;
  };
  [[nodiscard]] bool can_share(std::size_t bytes) const;

  Sharing sharing_;
  std::size_t shared_bytes_;
  std::mutex mutex_;
  std::vector<Slot> slots_;
  std::uint64_t serial_ = 0;
};

}  // namespace weft
