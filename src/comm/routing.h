#pragma once

// An exchange in which no rank knows who will write to it, without a word from each to all.

#include <algorithm>
#include <span>
#include <type_traits>
#include <vector>

#include "weft/communicator.h"

namespace weft {

template <class Body>
struct Notice {
  int to = 0;
  int from = 0;  ///< Set by route().
  Body body{};
};

/// route() for notices of any one size.
[[nodiscard]] std::vector<std::byte> route_bytes(Communicator& ranks,
                                                 std::span<const std::byte> notices,
                                                 std::size_t notice_bytes);

/// Collective. Returns the notices for this rank by their senders, each one's in its order. They
/// are passed on once for each factor of 16 in the rank count, so they should be small.
template <class Body>
requires std::is_trivially_copyable_v<Body>
[[nodiscard]] std::vector<Notice<Body>> route(Communicator& ranks, std::vector<Notice<Body>> mine) {
  for (Notice<Body>& notice : mine) notice.from = ranks.rank();
  const auto bytes = route_bytes(ranks, std::as_bytes(std::span(mine)), sizeof(Notice<Body>));
  mine.resize(bytes.size() / sizeof(Notice<Body>));
  std::ranges::copy(bytes, std::as_writable_bytes(std::span(mine)).begin());
  return mine;
}

}  // namespace weft
