#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "comm/segment_pool.h"
#include "composite/request.h"
#include "weft/compositor.h"

/// A frame from its start to the end of its last Composite. It is used again after that.
struct weft::Composite::State {
  composite::Request request;
  std::uint64_t number = 0;
  /// Where this rank's pieces go: Frame::into, or `memory`.
  composite::Raster result{};
  Lease memory;

  /// Set last. From then on, nothing here changes.
  std::atomic<bool> done = false;
  std::optional<Failure> failure;
  std::vector<OutputImage> pieces;
  Rect drawn;
  CompositeStatistics statistics;
};

namespace weft::composite {
using Ticket = Composite::State;
}
