#include "frame/particle_stream.h"

#include <algorithm>

namespace weft {
namespace {

constexpr int usual_steps_ahead = 2;

std::unique_ptr<Communicator> advecting_group(Communicator& ranks, const ParticleSource& source) {
  return source.habitat.advecting_ranks > 0 ? ranks.split(source.is_advected_by(ranks)) : nullptr;
}

int component_of(const SurfaceLayer& layer) {
  return layer.style().by_field ? layer.style().by_field->component : magnitude;
}

}  // namespace

ParticleStream::ParticleStream(const Session& session, std::shared_ptr<const SurfaceLayer> layer)
    : session_(session),
      layer_(std::move(layer)),
      group_(advecting_group(session.ranks, source())),
      pool_(group_ ? *group_ : session.ranks, session.device) {
  if (group_) relay_.emplace(session.ranks, session.device, source().habitat.advecting_ranks);
}

void ParticleStream::take(std::shared_ptr<const SurfaceLayer> layer, Use use) {
  const std::shared_ptr<const SurfaceLayer> before = std::exchange(layer_, std::move(layer));
  const ParticleSource &earlier = *before->particles(), &now = source();
  drawable_.emplace(session_.device, now.room, layer_->placement() * now.to_world, layer_->style());
  flow_ = {now.velocity};
  rules_ = now.rules;

  const bool same_layer = earlier.layer == now.layer;
  if (use == Use::film && same_layer && now.time > earlier.time) return pass_time(earlier);
  if (earlier.velocity.values != now.velocity.values)
    pool_.resettle(earlier.to_world == now.to_world ? Affine{}
                                                    : now.to_world.inverse() * earlier.to_world);
  const std::optional<int> asked = layer_->chosen().steps;
  goes_on_ = use == Use::live && !asked;
  if (goes_on_) return show(shown_);

  // What was received cannot be coloured anew.
  const bool is_outdated =
      !same_layer || earlier.time != now.time ||
      (relay_ && (&earlier != &now || component_of(*before) != component_of(*layer_)));
  const std::int64_t steps = asked.value_or(rules_.lifetime);
  if (is_outdated || steps + through_time_ < shown_ || now.first_step_for(steps) > shown_)
    start_at(now.first_step_for(steps));
  else
    goes_on_ = use != Use::live && steps == shown_ + 1;
  show(steps + through_time_);
}

void ParticleStream::start_at(std::int64_t step) {
  pool_.clear();
  if (relay_) relay_->drop_packed();
  shown_ = computed_ = before_received_ = received_ = step;
  through_time_ = 0;
}

/// Equal steps fill the time between two frames. Those over a lifetime ago would leave no trace.
void ParticleStream::pass_time(const ParticleSource& earlier) {
  const ParticleSource& now = source();
  const double span = now.time - earlier.time;
  const double steps = std::max(std::round(span / rules_.duration), 1.0);
  const double taken = std::min<double>(steps, rules_.lifetime);
  rules_.duration = static_cast<float>(span / steps);
  if (earlier.to_world == now.to_world)
    flow_ = {earlier.velocity, now.velocity, now.time - taken * rules_.duration};
  else
    pool_.resettle(now.to_world.inverse() * earlier.to_world);
  if (taken < steps) pool_.clear();
  goes_on_ = false;
  through_time_ += std::llround(taken);
  show(shown_ + std::llround(taken));
  flow_ = {now.velocity};
  rules_ = now.rules;
}

void ParticleStream::step() {
  goes_on_ = true;
  show(shown_ + 1);
}

void ParticleStream::work_ahead() {
  if (relay_ && goes_on_ && relay_->packed() < steps_ahead()) compute_and_pack();
}

void ParticleStream::show(std::int64_t step) {
  shown_ = step;
  if (!relay_) {
    compute_until(step);
    return drawable_->show({spots(), pool_.size()});
  }
  if (step > received_) {
    if (step > computed_) {
      relay_->drop_packed();
      compute_until(step - 1);
    }
    while (relay_->packed() < (goes_on_ ? steps_ahead() : 1)) compute_and_pack();
    before_received_ = computed_ - relay_->packed();
    received_ = computed_;
    relay_->send();
  }
  if (step > before_received_)
    drawable_->show(relay_->unpack(static_cast<int>(step - before_received_ - 1)));
}

void ParticleStream::compute_until(std::int64_t step) {
  const std::int64_t first = std::exchange(computed_, step);
  const auto compute = [&] {
    for (std::int64_t number = first; number < step; ++number) {
      pool_.step(static_cast<std::uint32_t>(number), flow_, source().emitters, rules_);
      flow_.release += rules_.duration;
      if (step - first > 1)
        session_.announce("moving particles", static_cast<double>(number + 1 - first) /
                                                  static_cast<double>(step - first));
    }
  };
  if (!group_)
    compute();
  else if (source().is_advected_by(session_.ranks))
    group_->together_as_group(std::ref(compute));
}

void ParticleStream::compute_and_pack() {
  compute_until(computed_ + 1);
  relay_->pack(spots(), pool_.size());
}

const Spot* ParticleStream::spots() {
  const auto& carried = source().carried;
  const bool by_other_field = layer_->style().by_field && !carried.empty() && carried[0];
  return pool_.spots(by_other_field ? &*carried[0] : nullptr, component_of(*layer_));
}

int ParticleStream::steps_ahead() const {
  return source().layer.steps_ahead.value_or(usual_steps_ahead);
}

}  // namespace weft
