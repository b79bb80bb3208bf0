#pragma once

// The kernels of a Pool. There, a particle's id is the number of the step that emitted it.

#include "data/spot.h"
#include "flow/particle.h"

namespace weft::flow {

/// An item is a run of particles.
struct Survivors {
  const Particle* particles;
  std::int64_t count;
  std::int32_t run;
  std::uint32_t number, lifetime;  ///< The step that begins, and the age at which particles go.
  std::uint32_t* starts;           ///< For each run.
};

/// Writes how many each run has.
struct CountSurvivorsJob : Survivors {};
/// Copies them, in order and ready for a step, to the starts.
struct KeepSurvivorsJob : Survivors {
  Particle* kept;
};

/// Maps each particle's position, and makes it look its velocity up again. An item is a particle.
struct ResettleJob {
  Particle* particles;
  Vector3<Vec3f> axes;
  Vec3f origin;
};

/// An item is a place. See Emitters.
struct EmitJob {
  const Particle* places;
  std::uint32_t slots, variants;
  std::uint32_t admitted;  ///< How many of all ranks' slots emit.
  std::uint32_t number;
  float duration;  ///< Of the step, at any moment of which a particle may set out.
  Particle* emitted;
  std::uint32_t* count;
};

/// Copies the particles that are leaving, and ends them. An item is a particle.
struct TakeLeavingJob {
  Particle* particles;
  Particle* leaving;
  std::uint32_t* count;
};

/// An item is a particle.
struct VerticesJob {
  const Particle* particles;
  Vertex* vertices;
};

/// An item is a particle.
struct SpotsJob {
  const Particle* particles;
  const float* samples;  ///< Null for their velocity.
  std::int32_t components;
  std::int32_t component;  ///< Negative for the length.
  Spot* spots;
};

}  // namespace weft::flow
