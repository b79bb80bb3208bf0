#pragma once

#include <span>
#include <vector>

#include "core/buffer.h"
#include "data/spot.h"
#include "weft/communicator.h"

namespace weft::flow {

/// Carries the spots of several steps at a time from the ranks that advect, which are the last, to
/// those that draw. Each of these gets an equal part of what its senders have.
class Relay {
 public:
  Relay(Communicator& ranks, Device device, int advecting);

  /// How many steps wait to be sent. All ranks count them.
  [[nodiscard]] int packed() const { return packed_; }
  /// Adds a step, whose spots lie on the device. Ranks that draw have none.
  void pack(const Spot* spots, std::size_t count);
  void drop_packed();

  /// Collective. The packed steps take the place of those received before.
  void send();
  /// One of the steps received, on the device and valid until the next call.
  [[nodiscard]] std::span<const Spot> unpack(int step);

 private:
  struct Route {
    int other_rank;
    std::vector<std::uint64_t> ends;  ///< Of each step's spots.
    std::vector<Spot> spots;
  };

  template <class Part>
  void exchange(const Part& part_of);

  Communicator& ranks_;
  Device device_;
  int packed_ = 0;
  std::vector<Route> outgoing_, incoming_;
  std::vector<Communicator::Send> sends_;
  std::vector<Communicator::Receive> receives_;
  Buffer<Spot> unpacked_;
};

}  // namespace weft::flow
