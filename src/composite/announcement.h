#pragma once

// What the ranks tell each other before any pixel moves.

#include <array>
#include <span>

#include "composite/lent.h"
#include "composite/request.h"
#include "weft/compositor.h"

namespace weft::composite {

/// One rank's own. Its partners get it in each frame, and so do all others if there are few.
struct Presence {
  Rect drawn;
  int node;
  int gpu;
  bool reaches_node;  ///< It shares memory, and can open that of the others on its node.
  bool lends_image;
};

/// That of a range of ranks, and in the end of all.
struct Summary {
  /// What must be the same on all ranks, as the lowest of them has it.
  std::array<std::uint64_t, 15> terms;
  int lowest_rank;

  Rect drawn;
  int most_threads;
  bool any_gpu;
  bool wants_probe;  ///< A rank does not know yet whether it reaches its node.
  Lent result;       ///< Of a frame with one tile.

  /// Why the frame cannot go ahead, if there is any text.
  std::array<char, 400> objection;
  bool wrong_usage;

  [[nodiscard]] static Summary of(const CompositorOptions& options, const Request& request,
                                  int rank, int ranks);
  /// An Assembly::Combine.
  static void combine(std::span<std::byte> lower, std::span<const std::byte> higher);

  [[nodiscard]] bool objects() const { return objection.front() != 0; }
};

/// All ranks' presences. Past CompositorOptions::listed_ranks, `drawn` and `lends_image` hold only
/// for those that have been introduced.
struct Roster {
  std::span<const Presence> ranks;
  int ranks_per_node;

  [[nodiscard]] bool same_node(int a, int b) const {
    return ranks[a].node == ranks[b].node &&
           (ranks_per_node <= 0 || a / ranks_per_node == b / ranks_per_node);
  }
  [[nodiscard]] bool same_memory(int a, int b) const {
    return same_node(a, b) && (ranks[a].gpu == no_gpu) == (ranks[b].gpu == no_gpu);
  }
  /// Whether the two can use each other's shared memory.
  [[nodiscard]] bool near(int a, int b) const {
    return same_memory(a, b) && ranks[a].reaches_node && ranks[b].reaches_node;
  }
};

}  // namespace weft::composite
