#pragma once

#include "frame/built_layer.h"
#include "frame/particle_stream.h"

namespace weft {

/// The particles of one stage after another. Calls are collective unless they are const; a failure
/// leaves no particles.
class ParticleStreams {
 public:
  explicit ParticleStreams(const Session& session) : session_(session) {}

  /// Shows the particles of these layers, in place of those before.
  void take(std::span<const BuiltLayer> layers, ParticleStream::Use use);
  /// Takes a step. Live layers whose `steps` are set stay as they are.
  void step();
  /// See ParticleStream::work_ahead().
  void work_ahead();
  void clear() { streams_.clear(); }

  /// Whether step() would move any.
  [[nodiscard]] bool moves() const;
  /// How many this rank draws.
  [[nodiscard]] std::size_t count() const;
  /// Null for a layer without particles.
  [[nodiscard]] const ParticleStream* of(std::size_t layer) const {
    return layer < streams_.size() ? streams_[layer].get() : nullptr;
  }

 private:
  using Streams = std::vector<std::unique_ptr<ParticleStream>>;

  [[nodiscard]] bool moves(const ParticleStream* stream) const;
  void together(const std::function<void()>& work);

  const Session& session_;
  ParticleStream::Use use_ = ParticleStream::Use::still;
  Streams streams_;  // for each layer
};

}  // namespace weft
