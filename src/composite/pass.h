#pragma once

#include <optional>
#include <span>

#include "composite/announcement.h"
#include "composite/strategy.h"

namespace weft::composite {

/// A rank that has drawn something.
struct Layer {
  int rank;
  Rect drawn;
};

/// One run of a schedule over some rows of a frame, as all ranks see it. Only a deep image can need
/// more than one.
struct Pass {
  const Request* request;
  Roster roster;
  const Summary* summary;
  /// Of a deep image: how many fragments all ranks have in each row of the frame.
  std::span<const std::uint64_t> fragments;

  Rect area;
  /// Every rank is a layer, whatever it has drawn, and they need Introductions.
  bool all_take_part;
  Rect drawn;
  Strategy strategy;
  RowOrder order;
  int parcel_turns;  ///< No parcel of pixels crosses a multiple of this.

  /// Sets all that follows `fragments`.
  void prepare(const Rect& rows, const CompositorOptions& options);

  /// One at least, from front to back.
  [[nodiscard]] int layer_count() const { return strategy.participants(); }
  [[nodiscard]] Layer layer(int place) const;
  [[nodiscard]] std::optional<int> place_of(int rank) const;
  [[nodiscard]] Rect drawn_in(Layers layers) const;

  /// Calls `visit(rank, turns)` for each run of rows that one rank finishes, in their order.
  template <class Visit>
  void for_holders(const Visit& visit) const {
    for (std::int64_t at = 0; at < Region::whole;) {
      const auto [holder, region] = strategy.result_at(at);
      const Turns turns = turns_of(region);
      visit(layer(holder).rank, turns);
      at = std::max(region.end, place_of_turn(turns.end));
    }
  }

  [[nodiscard]] Turns turns_of(Region region) const;
  [[nodiscard]] bool crosses(Turns turns, const Rect& rect) const;
  /// The most that these turns take when packed.
  [[nodiscard]] std::size_t packed_bytes(const Form& form, Turns turns, const Rect& rect) const;

 private:
  /// One that lies in the region which has the turn, if there is such a turn.
  [[nodiscard]] std::int64_t place_of_turn(int turn) const;
  [[nodiscard]] bool gains_by_nodes() const;
  void list_layers(bool by_node);
  void choose_order(bool interlace, int parcel_rows);
  [[nodiscard]] std::int64_t row_bytes() const;
  [[nodiscard]] std::int64_t parcel_bytes() const;

  std::vector<Layer> listed_;  ///< Unless all take part.
  Turns busy_;                 ///< What regions are shares of.
};

}  // namespace weft::composite
