#pragma once

#include "data/spot.h"
#include "flow/domain.h"

namespace weft::flow {

/// Where particles start. In a step each slot emits one, from any of its variants.
struct Emitters {
  /// Those that this rank serves, on the device. An id is `slot * variants + variant`.
  Buffer<Particle> places;
  std::uint32_t slots = 0;  ///< Of all ranks.
  std::uint32_t variants = 1;
};

/// What holds in a step, alike on all ranks.
struct Rules {
  float duration = 0;
  int lifetime = 1;
  std::optional<int> most;      ///< Particles on all ranks together.
  bool is_partitioned = false;  ///< If not, each rank has the whole field.
};

/// One rank's live particles, on its device. They depend on the numbers of the steps taken, and not
/// on the ranks. Memory is taken only when a rank has more of them than it ever had room for.
class Pool {
 public:
  /// `ranks` are those that advect, in the order of a partitioned domain's.
  Pool(Communicator& ranks, Device device) : ranks_(ranks), device_(device), count_(device, 1) {}

  void clear() { size_ = 0; }
  /// For a field that has changed at a stroke. `to_new_frame` maps the positions.
  void resettle(const Affine& to_new_frame);
  /// Drops the old, emits the new and moves all. Collective.
  void step(std::uint32_t number, const Flow& flow, const Emitters& emitters, const Rules& rules);

  /// With those that ended in the last step.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t capacity() const { return particles_.size(); }
  /// On the host, by their ids: the steps that emitted them.
  [[nodiscard]] std::vector<Particle> living() const;

  /// size() of them, on the device and valid until the next call. Their values are a component of
  /// `field`, or of the velocity if that is null.
  [[nodiscard]] const Spot* spots(const Snapshot* field, int component);

 private:
  void make_room(std::size_t count);
  void keep_survivors(std::uint32_t number, int lifetime);
  void emit(std::uint32_t number, const Emitters& emitters, const Rules& rules);
  [[nodiscard]] bool trade(const Domain& domain, std::size_t first);

  Communicator& ranks_;
  Device device_;
  std::size_t size_ = 0;
  Buffer<Particle> particles_, spare_;
  Buffer<std::uint32_t> starts_, count_;
  std::vector<Particle> leaving_;
  Buffer<Vertex> vertices_;
  Buffer<float> samples_;
  Buffer<Spot> spots_;
};

}  // namespace weft::flow
