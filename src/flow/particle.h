#pragma once

// What advection works on. Kernels include this too.

#include <cstdint>

#include "core/vec.h"

namespace weft::flow {

enum class Fate : std::uint8_t {
  moving,
  leaving,  ///< It needs another rank's part of the field: see Domain::hand_over().
  ended,    ///< At the boundary of the domain, or of the finite values.
};

/// One cache line, which holds all of a Runge-Kutta step in progress. A particle can therefore go
/// on from any stage on any rank, with the same bits as if it had stayed.
struct alignas(16) Particle {
  /// In the domain's frame. It is that of the last whole step, as are `time` and `steps`.
  Vec3f position{};
  float time = 0;               ///< Since its release. It may be set anew between steps.
  Vec3f velocity{};             ///< In the data's units; between steps, at `position`.
  float step = 0;               ///< The time at which this step ends; between steps, one that fits.
  Vec3f sum{};                  ///< Of the stages so far; between steps, what rounding left over.
  std::uint32_t id = 0;         ///< The caller's.
  std::int32_t element = 0;     ///< Where its search starts, or the way out if it is leaving.
  std::int32_t came_from = -1;  ///< The element before, during a search.
  std::uint32_t steps = 0;
  Fate fate = Fate::moving;
  std::uint8_t stage = 0;
  std::uint8_t halvings = 0;  ///< Of its step, near a boundary.
  std::uint8_t hops = 0;      ///< Elements that this search has passed.
};
static_assert(sizeof(Particle) == 64);

/// A particle's place after a step.
struct alignas(16) Vertex {
  Vec3f position;
  float time;
  Vec3f velocity;
  std::int32_t element;
};

/// How far particles go, and in what steps.
struct Stepping {
  float until = 0;  ///< The Particle::time at which they rest.
  float step = 0;   ///< With 0, each is `cell_share` of the time that crossing its cell takes.
  float cell_share = 0.25;
  /// A step that leaves the domain is tried again at half its length, this many times.
  int most_halvings = 10;
  std::int32_t most_steps = INT32_MAX;  ///< In a particle's life.
};

/// Room for the places that particles pass. One that has filled its own rests.
struct Trails {
  Vertex* vertices = nullptr;      ///< `room` for each particle.
  std::int32_t* counts = nullptr;  ///< For each particle: how many it has left there.
  std::int32_t room = INT32_MAX;
};

}  // namespace weft::flow
