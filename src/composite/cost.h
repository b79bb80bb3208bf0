#pragma once

// What a schedule costs where links are never shared. "auto" chooses by it, and `weft plan`
// predicts with it.

#include <span>

#include "composite/schedule.h"
#include "weft/rates.h"

namespace weft::composite {

/// The pixels of a frame that is to be composited.
struct Freight {
  int layers = 1;
  int rows = 1;               ///< They are never split.
  double bytes = 0;           ///< Of all layers merged, in the form in which layers travel.
  double gathered_bytes = 0;  ///< Of the finished picture; 0 if it stays where it is.
  /// A share x of the layers, merged, takes x to this power of `bytes`.
  double spread = 0;
  int per_node = 1;  ///< So many in a row share their memory, and a link.

  [[nodiscard]] double bytes_of_row(Layers merged) const;
  [[nodiscard]] int rows_in(Region region) const;
};

/// What one participant moves in a round.
struct Stint {
  double messages = 0;                         ///< Sent and received.
  double sent = 0, received = 0, blended = 0;  ///< The first two, through the network.

  /// Of its processor's time.
  [[nodiscard]] double work(const Rates& rates) const;
  [[nodiscard]] double seconds(const Rates& rates) const;
};

/// The transfers of `schedule`'s first round.
[[nodiscard]] std::span<const Transfer> first_round(std::span<const Transfer> schedule);

/// What the owner of the picture does to get it from `holders` others, who have `share` of it.
[[nodiscard]] Stint gathering(const Freight& freight, int holders, double share);

struct Cost {
  double exchange = 0, gather = 0;  ///< Seconds.
};

/// The picture goes to the first participant if `to_first`, else to any. `scratch` is overwritten.
[[nodiscard]] Cost cost_of(const Algorithm& algorithm, const Freight& freight, bool to_first,
                           const Rates& rates, Schedule& scratch);

/// Of those whose schedules are short. With equal arguments, all ranks get the same.
[[nodiscard]] const Algorithm& cheapest_algorithm(const Freight& freight, bool to_first,
                                                  const Rates& rates, Schedule& scratch);

}  // namespace weft::composite
