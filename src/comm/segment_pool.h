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

  /// A segment of `bytes` or more, with any contents.
  [[nodiscard]] Lease lease(std::size_t bytes, int gpu, bool to_share = true);

  /// How other ranks reach the memory from `first` to `last`. Its sharing is `none` if they cannot.
  [[nodiscard]] SegmentAddress address_of(const std::byte* first, const std::byte* last, int gpu);

 private:
  struct Slot {
    Lease segment;
    bool to_share = false;
    std::uint64_t last_used = 0;
  };
  [[nodiscard]] bool can_share(std::size_t bytes) const;

  Sharing sharing_;
  std::size_t shared_bytes_;
  std::mutex mutex_;
  std::vector<Slot> slots_;
  std::uint64_t leases_ = 0;
};

}  // namespace weft
