#pragma once

#include "flow/relay.h"
#include "frame/particle_source.h"
#include "frame/surface_layer.h"

namespace weft {

/// The particles of one layer, and of the layers that edits and time turn it into. For the thread
/// that draws. Calls are collective unless they are const.
class ParticleStream {
 public:
  /// Unset Layer::steps are one lifetime, but leave live particles to step(). In a film, they also
  /// move through the time from one layer to the next.
  enum class Use { still, film, live };

  /// Without particles, until take().
  ParticleStream(const Session& session, std::shared_ptr<const SurfaceLayer> layer);

  [[nodiscard]] const SurfaceLayer& layer() const { return *layer_; }
  [[nodiscard]] const ParticleSource& source() const { return *layer_->particles(); }
  [[nodiscard]] const Drawable& drawable() const { return *drawable_; }
  [[nodiscard]] std::int64_t steps() const { return shown_; }

  /// Shows a layer of the same habitat. The particles go on where that gives what it asks for, and
  /// else start again.
  void take(std::shared_ptr<const SurfaceLayer> layer, Use use);
  void step();
  /// For the start of a frame: while the others draw, ranks that only advect take a later step.
  void work_ahead();

 private:
  void start_at(std::int64_t step);
  void pass_time(const ParticleSource& earlier);
  void show(std::int64_t step);
  void compute_until(std::int64_t step);
  void compute_and_pack();
  [[nodiscard]] const Spot* spots();
  [[nodiscard]] int steps_ahead() const;

  const Session& session_;
  std::shared_ptr<const SurfaceLayer> layer_;
  std::unique_ptr<Communicator> group_;  // null if all ranks advect
  std::optional<flow::Relay> relay_;
  flow::Pool pool_;
  flow::Flow flow_;
  flow::Rules rules_;
  std::optional<Drawable> drawable_;

  // Counts of steps, the same on all ranks.
  std::int64_t shown_ = 0, computed_ = 0;
  std::int64_t before_received_ = 0, received_ = 0;
  std::int64_t through_time_ = 0;  // those that a film took beyond the layer's own
  bool goes_on_ = false;           // whether the following steps are likely to be wanted
};

}  // namespace weft
