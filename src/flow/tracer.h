#pragma once

#include <functional>

#include "core/fresh_memory.h"
#include "flow/domain.h"

namespace weft::flow {

/// Vertices of one line that follow each other.
struct Stretch {
  std::uint32_t seed;
  std::uint32_t first_step;  ///< The seed itself is at 0.
  std::uint32_t count;
  std::uint32_t offset;  ///< Of its first vertex.
};

/// On the host.
struct Stretches {
  std::vector<Stretch> list;
  Buffer<Vertex> vertices;
  std::vector<Buffer<float>> fields;  ///< Their components at each vertex.
};

/// Follows particles from their seeds, across ranks, and keeps the places that they pass on this
/// one.
class Tracer {
 public:
  /// Collective. `stepping.until` is not used.
  Tracer(const Domain& domain, std::span<const Vec3> seeds, const Stepping& stepping);

  /// Collective. Goes on until the particles' time is `until`, and samples the `carried` fields,
  /// which lie in the flow's domain. Returns whether any particle is left.
  bool run(const Flow& flow, std::span<const Flow> carried, float until,
           const std::function<void(double)>& progress);

  /// How many of this rank's particles were stopped by `most_steps`.
  [[nodiscard]] std::size_t cut_short() const { return cut_short_; }
  [[nodiscard]] std::vector<Stretches> take() { return std::move(passed_); }

 private:
  void record(const Flow& flow, std::span<const Flow> carried, std::vector<Particle>& particles);

  Stepping stepping_;
  std::vector<Particle> resting_;
  std::size_t cut_short_ = 0;
  FreshMemory memory_{Device::scalar};
  Buffer<Vertex> trails_;
  std::vector<Stretches> passed_;
};

}  // namespace weft::flow
