#pragma once

#include <span>
#include <vector>

#include "composite/canvas.h"
#include "composite/schedule.h"
#include "core/buffer.h"
#include "weft/communicator.h"

namespace weft::composite {

/// A rank that has drawn something.
struct Participant {
  int rank;
  Rect drawn;
};

/// The smallest rectangle around all that they drew.
[[nodiscard]] Rect drawn_by(std::span<const Participant> participants);

/// Bytes that are kept from frame to frame.
class Workspace {
 public:
  /// If it has to grow, it grows to `usual` at least, so that a moving camera does not make it grow
  /// again. Pages that are never touched cost nothing.
  void reserve(std::size_t needed, std::size_t usual);
  [[nodiscard]] std::byte* data() { return bytes_.data(); }

 private:
  Buffer<std::byte> bytes_;
};

/// Runs any schedule with any operator. The transport is Communicator::exchange.
class Executor {
 public:
  explicit Executor(Communicator& ranks) : ranks_(ranks) {}

  /// Collective. Leaves all layers, listed from front to back, merged in rank 0's canvas.
  void run(const Algorithm& algorithm, const Operator& merger, std::span<const Participant> layers,
           const Canvas& canvas);

  /// Collective. Copies `rect` from rank 0's canvas to the others.
  void broadcast(const Rect& rect, const Canvas& canvas);

 private:
  /// A Transfer in ranks and pixels.
  struct Step {
    int round;
    bool sends;
    int rank;
    Rect moved;
    Rect held;     ///< The pixels of the region that hold values before.
    Rect covered;  ///< Those that must afterwards.
    bool in_front;
  };
  static constexpr int gather_round = -1;

  void plan(const Algorithm& algorithm, std::span<const Participant> layers);
  void plan_gather(const Algorithm& algorithm, std::span<const Participant> layers, int me);
  void reserve(const Canvas& canvas);
  void exchange(std::span<const Step> round, const Canvas& canvas);
  void merge(std::span<const Step> round, const Operator& merger, const Canvas& canvas);

  Communicator& ranks_;
  Schedule schedule_;
  std::vector<Step> steps_;
  std::vector<Communicator::Send> sends_;
  std::vector<Communicator::Receive> receives_;
  Workspace outgoing_;
  Workspace incoming_;
};

}  // namespace weft::composite
