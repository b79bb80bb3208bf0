#include "frame/particle_streams.h"

#include <algorithm>

namespace weft {

void ParticleStreams::take(std::span<const BuiltLayer> layers, ParticleStream::Use use) {
  use_ = use;
  const auto source_of = [&](std::size_t layer) {
    return layers[layer].surface ? layers[layer].surface->particles() : nullptr;
  };
  Streams before = std::exchange(streams_, Streams(layers.size()));
  // Layers have no names. One that has moved keeps its source, and one that was edited its place.
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    const auto same = std::ranges::find_if(before, [&](const auto& stream) {
      return stream && &stream->source() == source_of(layer);
    });
    if (same != before.end()) streams_[layer] = std::move(*same);
  }
  before.resize(layers.size());
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    if (!source_of(layer)) continue;
    std::unique_ptr<ParticleStream>& stream = streams_[layer];
    if (!stream && before[layer] && before[layer]->source().habitat == source_of(layer)->habitat)
      stream = std::move(before[layer]);
    before[layer] = nullptr;
    together([&] {
      if (!stream) stream = std::make_unique<ParticleStream>(session_, layers[layer].surface);
      stream->take(layers[layer].surface, use_);
    });
  }
}

void ParticleStreams::step() {
  for (const auto& stream : streams_)
    if (moves(stream.get())) together([&] { stream->step(); });
}

void ParticleStreams::work_ahead() {
  for (const auto& stream : streams_)
    if (stream) stream->work_ahead();
}

std::size_t ParticleStreams::count() const {
  std::size_t count = 0;
  for (const auto& stream : streams_)
    if (stream) count += stream->drawable().spot_count();
  return count;
}

bool ParticleStreams::moves() const {
  return std::ranges::any_of(streams_, [&](const auto& stream) { return moves(stream.get()); });
}

bool ParticleStreams::moves(const ParticleStream* stream) const {
  return stream && (use_ != ParticleStream::Use::live || !stream->layer().chosen().steps);
}

void ParticleStreams::together(const std::function<void()>& work) {
  try {
    session_.ranks.together(work);
  } catch (const Error&) {
    clear();
    throw;
  }
}

}  // namespace weft
