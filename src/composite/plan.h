#pragma once

#include <limits>
#include <span>
#include <vector>

#include "composite/pass.h"

namespace weft::composite {

/// A Transfer in ranks and rows. Both of its ends work it out alone, and cut it alike into parcels.
struct Route {
  static constexpr int gather = std::numeric_limits<int>::max();
  enum class Way {
    parcels,
    lent,       ///< One parcel says where the sender's image lies.
    delivered,  ///< One parcel says that the sender has written to the receiver's result.
  };

  bool outgoing;
  int peer;
  int round;
  Turns turns;
  Rect drawn;
  Holding holding;
  Way way;
  int first_parcel, end_parcel;
};

/// A step that others wait for.
struct Task {
  int waiting = 0;          ///< For so many other tasks.
  int first_follower = -1;  ///< In Plan's own list.
};

/// One message. An incoming one counts the merges that still need it as `waiting`.
struct Parcel : Task {
  int route;
  Turns turns;
};

/// What a merge reads: a parcel, or else this rank's own pixels.
struct Input {
  int parcel;
  Holding holding;
  Rect drawn;
  int first_layer;
};

struct Merge : Task {
  Turns turns;
  Rect area;
  Holding target;
  bool gathers;
  int first_input, end_input;
};

/// All that one rank does in a pass, and what has to wait for what. A row goes on to its next round
/// as soon as it is through the last, whatever the other rows are doing.
class Plan {
 public:
  std::vector<Route> routes;  ///< By direction and peer, then in the order of their messages.
  std::vector<Parcel> parcels;
  std::vector<Merge> merges;
  std::vector<Turns> kept;  ///< The rows that this rank finishes.
  bool takes_part = false;
  Rect drawn;  ///< By this rank.

  void make(const Pass& pass, int rank);

  /// From front to back.
  [[nodiscard]] std::span<const Input> inputs(const Merge& merge) const {
    return {inputs_.begin() + merge.first_input, inputs_.begin() + merge.end_input};
  }

  /// Notes that a parcel has arrived, or that a merge is done.
  void complete(const Task& task);
  /// The next merge that waits for nothing, or null.
  [[nodiscard]] const Merge* take_ready();

 private:
  struct Follower {
    bool is_merge;
    int index;
    int next;
  };
  struct Arrival {
    const Transfer* transfer;
    int route;
  };

  void plan_round(std::span<const Transfer> round);
  void plan_cell(Turns turns);
  void plan_gather(const Tile& tile);
  void gather_from(int holder, Turns turns, const Tile& tile);
  void sort_routes();

  int add_route(Route route);
  void add_layers(Layers layers, int route, Turns turns);
  void add_input(const Input& input, int route, Turns turns);
  void finish_layers(Layers layers, Turns turns);
  void add_merge(Turns turns, const Rect& area, Holding target, bool gathers);
  void follow(Task& leader, bool is_merge, int index);
  void follow_writers(Turns turns, bool is_merge, int index);
  template <class Visit>
  void for_parcel_turns(Turns turns, const Visit& visit) const;

  [[nodiscard]] Holding holding_of(Layers layers, int holder) const;
  [[nodiscard]] bool writes_result(int rank) const;

  const Pass* pass_ = nullptr;
  int rank_ = 0;
  int me_ = 0;
  std::vector<Input> inputs_;
  int open_inputs_ = 0;  ///< Where those of the next merge begin.
  std::vector<Follower> followers_;
  std::vector<int> ready_;
  std::size_t taken_ = 0;

  Schedule schedule_;
  std::vector<Arrival> arrivals_;
  std::vector<int> cuts_;
  std::vector<int> writers_;  ///< For each turn, the last merge that has written it.
};

}  // namespace weft::composite
