#pragma once

#include <span>

#include "composite/announcement.h"
#include "composite/strategy.h"

namespace weft::composite {

/// A rank that has drawn something.
struct Layer {
  int rank;
  Rect drawn;
};

[[nodiscard]] Rect drawn_by(std::span<const Layer> layers);

/// One run of a schedule over some rows of a frame, as all ranks see it. Only a deep image can need
/// more than one.
struct Pass {
  const Request* request;
  Roster roster;
  bool result_is_lent;
  /// Of a deep image: how many fragments all ranks have in each row of the frame.
  std::span<const std::uint64_t> fragments;

  Rect area;
  std::vector<Layer> layers;  ///< From front to back; one at least.
  Rect drawn;
  Strategy strategy;
  RowOrder order;
  int parcel_turns;  ///< No parcel of pixels crosses a multiple of this.

  /// Sets all that follows `fragments`.
  void prepare(const Rect& rows, const CompositorOptions& options, int most_threads);

  [[nodiscard]] Turns turns_of(Region region) const;
  [[nodiscard]] bool crosses(Turns turns, const Rect& rect) const;
  /// The most that these turns take when packed.
  [[nodiscard]] std::size_t packed_bytes(const Form& form, Turns turns, const Rect& rect) const;

 private:
  [[nodiscard]] bool gains_by_nodes() const;
  void find_layers(bool by_node);
  void choose_order(bool interlace, int parcel_rows);
  [[nodiscard]] std::int64_t row_bytes() const;
  [[nodiscard]] std::int64_t parcel_bytes(int threads) const;

  Turns busy_;  ///< What regions are shares of.
};

}  // namespace weft::composite
