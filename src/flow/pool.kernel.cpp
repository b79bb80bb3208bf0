#include "core/kernel.h"
#include "flow/pool_jobs.h"

namespace weft::WEFT_TARGET {
namespace {

using flow::Fate;
using flow::Particle;

template <class Use>
WEFT_KERNEL void for_each_survivor(const flow::Survivors& job, std::int64_t item, const Use& use) {
  const std::int64_t end = min((item + 1) * job.run, job.count);
  for (std::int64_t i = item * job.run; i < end; ++i) {
    const Particle& particle = job.particles[i];
    if (particle.fate == Fate::moving && job.number - particle.id < job.lifetime) use(particle);
  }
}

WEFT_KERNEL std::uint32_t scrambled(std::uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352dU;
  bits = (bits ^ bits >> 15) * 0x846ca68bU;
  return bits ^ bits >> 16;
}

}  // namespace

template <>
WEFT_KERNEL void run(const flow::CountSurvivorsJob& job, std::int64_t item) {
  std::uint32_t count = 0;
  for_each_survivor(job, item, [&](const Particle&) WEFT_LAMBDA { ++count; });
  job.starts[item] = count;
}
WEFT_EXPORT_JOB(flow::CountSurvivorsJob);

template <>
WEFT_KERNEL void run(const flow::KeepSurvivorsJob& job, std::int64_t item) {
  Particle* next = job.kept + job.starts[item];
  for_each_survivor(job, item, [&](const Particle& particle) WEFT_LAMBDA {
    *next = particle;
    next->time = 0;
    next->steps = 0;
    ++next;
  });
}
WEFT_EXPORT_JOB(flow::KeepSurvivorsJob);

template <>
WEFT_KERNEL void run(const flow::ResettleJob& job, std::int64_t item) {
  Particle& particle = job.particles[item];
  const Vec3f at = particle.position;
  particle.position = job.axes.x * at.x + job.axes.y * at.y + job.axes.z * at.z + job.origin;
  particle.stage = 0;
}
WEFT_EXPORT_JOB(flow::ResettleJob);

template <>
WEFT_KERNEL void run(const flow::EmitJob& job, std::int64_t item) {
  Particle particle = job.places[item];
  const std::uint32_t slot = particle.id / job.variants, of_step = scrambled(job.number);
  // Every so many slots are admitted, from one that changes with the step.
  const std::uint64_t turn = (std::uint64_t{slot} + of_step) % job.slots;
  if (turn * job.admitted % job.slots >= job.admitted) return;
  const std::uint32_t dice = scrambled(of_step + slot);
  if ((dice >> 16) % job.variants != particle.id % job.variants) return;
  particle.id = job.number;
  particle.time = job.duration * static_cast<float>(dice & 0xffff) * 0x1p-16F;
  job.emitted[atomic_add(job.count, 1U)] = particle;
}
WEFT_EXPORT_JOB(flow::EmitJob);

template <>
WEFT_KERNEL void run(const flow::TakeLeavingJob& job, std::int64_t item) {
  Particle& particle = job.particles[item];
  if (particle.fate != Fate::leaving) return;
  job.leaving[atomic_add(job.count, 1U)] = particle;
  particle.fate = Fate::ended;
}
WEFT_EXPORT_JOB(flow::TakeLeavingJob);

template <>
WEFT_KERNEL void run(const flow::VerticesJob& job, std::int64_t item) {
  const Particle& particle = job.particles[item];
  job.vertices[item] = {particle.position, 0, particle.velocity,
                        particle.fate == Fate::moving ? particle.element : 0};
}
WEFT_EXPORT_JOB(flow::VerticesJob);

template <>
WEFT_KERNEL void run(const flow::SpotsJob& job, std::int64_t item) {
  const Particle& particle = job.particles[item];
  const auto component = [&](int k) WEFT_LAMBDA {
    return job.samples ? job.samples[item * job.components + k] : particle.velocity[k];
  };
  float squares = 0;
  for (int k = 0; k < job.components; ++k) squares = fma(component(k), component(k), squares);
  Spot spot{particle.position, job.component < 0 ? sqrt(squares) : component(job.component)};
  if (particle.fate != Fate::moving) spot.position.x = bit_cast<float>(0x7fc00000);
  job.spots[item] = spot;
}
WEFT_EXPORT_JOB(flow::SpotsJob);

}  // namespace weft::WEFT_TARGET
