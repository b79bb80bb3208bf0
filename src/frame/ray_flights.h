#pragma once

#include <memory>
#include <optional>

#include "frame/stage.h"

namespace weft {

/// Pictures of a lattice whose rays are merged over a solver's steps, up a binary tree.
class RayFlights {
 public:
  /// So many may be unmerged; start() then waits for them.
  static constexpr std::size_t most_unmerged = 16;

  /// Collective.
  explicit RayFlights(const Session& session);
  ~RayFlights();

  /// Other layers need all ranks together while they are drawn.
  [[nodiscard]] static bool can_carry(const Stage& stage);

  /// Collective. Casts this rank's rays for Renderer::render()'s picture, and keeps nothing of the
  /// stage. The camera is framed.
  void start(Stage& stage, const Scene& scene, const Camera& camera);

  /// Waits for no rank, and sends at most one message to each.
  void step();

  /// Pictures that this rank has started and not yet taken.
  [[nodiscard]] std::size_t in_flight() const;

  /// The oldest, once this rank has done its part in it. It is empty but on rank 0, and valid until
  /// the next is taken. If one rank waits, all must, until none is in flight.
  [[nodiscard]] std::optional<Picture> take(bool wait);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
