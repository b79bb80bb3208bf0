#include "flow/pool.h"

#include <algorithm>

#include "core/launch.h"
#include "core/room.h"
#include "core/scan.h"
#include "core/trace.h"
#include "flow/pool_jobs.h"

namespace weft::flow {
namespace {

using Reduction = Communicator::Reduction;

constexpr std::int64_t grain = 8192;

std::int32_t run_length(Device device) { return device == Device::cuda ? 1 : 1024; }

/// Coarser than that of lines: a particle is seen for a moment, and there are many.
Stepping stepping_for(float duration) {
  return {.until = duration, .cell_share = 2, .most_halvings = 2, .most_steps = 1000};
}

}  // namespace

void Pool::make_room(std::size_t count) {
  if (count <= capacity()) return;
  const std::size_t room = std::max(count, capacity() + capacity() / 2);
  spare_.ensure(device_, room);
  memory::copy(device_ == Device::cuda, spare_.data(), particles_.data(), size_ * sizeof(Particle));
  std::swap(particles_, spare_);
  spare_.ensure(device_, room);
  starts_.ensure(device_, room / run_length(device_) + 1);
}

void Pool::resettle(const Affine& to_new_frame) {
  const auto& [x, y, z] = to_new_frame.axes;
  launch(device_,
         ResettleJob{particles_.data(),
                     {vector_cast<float>(x), vector_cast<float>(y), vector_cast<float>(z)},
                     vector_cast<float>(to_new_frame.origin)},
         static_cast<std::int64_t>(size_), grain);
}

void Pool::step(std::uint32_t number, const Flow& flow, const Emitters& emitters,
                const Rules& rules) {
  const TraceSpan span("advect");
  const auto all = std::min<std::size_t>(std::size_t{emitters.slots} * rules.lifetime,
                                         rules.most.value_or(INT32_MAX));
  make_room(all / ranks_.size() + emitters.places.size());
  keep_survivors(number, rules.lifetime);
  emit(number, emitters, rules);
  for (std::size_t first = 0;;) {
    const std::size_t end = size_;
    advance(flow, stepping_for(rules.duration), particles_.data() + first, end - first);
    if (!rules.is_partitioned || !trade(*flow.first.domain, first)) return;
    first = end;
  }
}

// Their order stays, so that neighbouring lanes go on reading neighbouring cells.
void Pool::keep_survivors(std::uint32_t number, int lifetime) {
  if (size_ == 0) return;
  const Survivors survivors{particles_.data(),
                            static_cast<std::int64_t>(size_),
                            run_length(device_),
                            number,
                            static_cast<std::uint32_t>(lifetime),
                            starts_.data()};
  launch(device_, CountSurvivorsJob{survivors}, std::ssize(starts_), grain / survivors.run);
  size_ = exclusive_scan(starts_);
  launch(device_, KeepSurvivorsJob{survivors, spare_.data()}, std::ssize(starts_),
         grain / survivors.run);
  std::swap(particles_, spare_);
}

void Pool::emit(std::uint32_t number, const Emitters& emitters, const Rules& rules) {
  double admitted = emitters.slots;
  if (rules.most)
    admitted = std::clamp(*rules.most - ranks_.reduce(static_cast<double>(size_), Reduction::sum),
                          0.0, admitted);
  make_room(size_ + emitters.places.size());
  count_.fill_bytes(0);
  launch(device_,
         EmitJob{emitters.places.data(), emitters.slots, emitters.variants,
                 static_cast<std::uint32_t>(admitted), number, rules.duration,
                 particles_.data() + size_, count_.data()},
         std::ssize(emitters.places), 4 * grain);
  size_ += count_.fetch(0);
}

/// Hands over those from `first` on that are leaving, and appends those that arrive. Returns
/// whether any rank had some.
bool Pool::trade(const Domain& domain, std::size_t first) {
  const bool on_gpu = device_ == Device::cuda;
  count_.fill_bytes(0);
  launch(device_, TakeLeavingJob{particles_.data() + first, spare_.data(), count_.data()},
         static_cast<std::int64_t>(size_ - first), grain);
  leaving_.resize(count_.fetch(0));
  if (ranks_.reduce(static_cast<double>(leaving_.size()), Reduction::max) == 0) return false;
  memory::copy(on_gpu, leaving_.data(), spare_.data(), leaving_.size() * sizeof(Particle));
  const std::vector<Particle> arrived = domain.hand_over(ranks_, leaving_);
  make_room(size_ + arrived.size());
  memory::copy(on_gpu, particles_.data() + size_, arrived.data(),
               arrived.size() * sizeof(Particle));
  size_ += arrived.size();
  return true;
}

std::vector<Particle> Pool::living() const {
  std::vector<Particle> all(size_);
  memory::copy(device_ == Device::cuda, all.data(), particles_.data(), size_ * sizeof(Particle));
  std::erase_if(all, [](const Particle& particle) { return particle.fate != Fate::moving; });
  std::ranges::sort(all, {}, [](const Particle& p) {
    return std::tuple(p.id, p.position.x, p.position.y, p.position.z);
  });
  return all;
}

const Spot* Pool::spots(const Snapshot* field, int component) {
  const auto count = static_cast<std::int64_t>(size_);
  SpotsJob job{particles_.data(), nullptr, 3, component, room_for(spots_, device_, capacity())};
  if (field) {
    job.components = field->values->info.components;
    if (job.components == 1) job.component = 0;
    job.samples = room_for(samples_, device_, capacity() * job.components);
    launch(device_, VerticesJob{job.particles, room_for(vertices_, device_, capacity())}, count,
           grain);
    sample({*field}, vertices_.data(), size_, samples_.data());
  }
  launch(device_, job, count, grain);
  return job.spots;
}

}  // namespace weft::flow
