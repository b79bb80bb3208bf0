#include "flow/tracer.h"

#include <algorithm>

#include "core/parallel.h"

namespace weft::flow {
namespace {

/// Vertices that one launch may leave: what a CPU's cache holds, or what keeps a GPU busy.
std::size_t trail_room(Device device) { return device == Device::cuda ? 1 << 24 : 1 << 17; }

}  // namespace

Tracer::Tracer(const Domain& domain, std::span<const Vec3> seeds, const Stepping& stepping)
    : stepping_(stepping), resting_(domain.place(seeds)) {}

bool Tracer::run(const Flow& flow, std::span<const Flow> carried, float until,
                 const std::function<void(double)>& progress) {
  const Domain& domain = *flow.first.domain;
  Communicator& ranks = domain.ranks();
  stepping_.until = until;
  std::vector<Particle> moving = std::exchange(resting_, {});
  for (;;) {
    record(flow, carried, moving);
    std::vector<Particle> leaving;
    float earliest = until;
    std::erase_if(moving, [&](const Particle& particle) {
      if (particle.fate == Fate::ended) return true;
      earliest = std::min(earliest, particle.time);
      if (particle.fate == Fate::leaving)
        leaving.push_back(particle);
      else if (particle.time >= until)
        resting_.push_back(particle);
      else if (std::cmp_greater_equal(particle.steps, stepping_.most_steps))
        ++cut_short_;
      else
        return false;
      return true;
    });
    std::array<double, 4> news{static_cast<double>(leaving.size()),
                               static_cast<double>(moving.size()),
                               static_cast<double>(resting_.size()), -earliest};
    ranks.reduce(news, Communicator::Reduction::max);
    const auto [most_leaving, most_moving, most_resting, minus_earliest] = news;
    if (most_leaving + most_moving == 0) return most_resting > 0;
    if (most_leaving > 0)
      std::ranges::copy(domain.hand_over(ranks, leaving), std::back_inserter(moving));
    progress(-minus_earliest);
  }
}

void Tracer::record(const Flow& flow, std::span<const Flow> carried,
                    std::vector<Particle>& particles) {
  constexpr std::size_t least_room = 32, most_room = 1024;
  const Device device = flow.first.domain->device();
  const std::size_t batch = trail_room(device) / least_room;
  for (std::size_t first = 0; first < particles.size(); first += batch) {
    const auto some =
        std::span(particles).subspan(first, std::min(batch, particles.size() - first));
    const std::size_t room = std::min(trail_room(device) / some.size(), most_room);
    if (trails_.size() < room * some.size())
      trails_ = FreshMemory(device).buffer<Vertex>(room * some.size());
    Buffer<Particle> pool(device, some);
    Buffer<std::int32_t> counts(device, some.size());
    advance(flow, stepping_, pool.data(), pool.size(),
            {trails_.data(), counts.data(), static_cast<std::int32_t>(room)});
    pool.move_to(Device::scalar);
    counts.move_to(Device::scalar);
    std::ranges::copy(pool.span(), some.begin());

    const Buffer<Vertex> fetched =
        trails_.on_gpu() ? trails_.copy_to(Device::scalar) : Buffer<Vertex>();
    const Vertex* trails = trails_.on_gpu() ? fetched.data() : trails_.data();
    Stretches& made = passed_.emplace_back();
    std::uint32_t total = 0;
    for (std::size_t i = 0; i < some.size(); ++i) {
      const std::uint32_t count = counts[i];
      made.list.push_back({some[i].id, some[i].steps + 1 - count, count, total});
      total += count;
    }
    made.vertices = memory_.buffer<Vertex>(total);
    parallel_for(std::ssize(some), 64, [&](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i)
        std::copy_n(trails + i * room, made.list[i].count,
                    made.vertices.data() + made.list[i].offset);
    });
    std::erase_if(made.list, [](const Stretch& stretch) { return stretch.count == 0; });

    if (carried.empty()) continue;
    made.vertices.move_to(device);
    for (const Flow& field : carried)
      made.fields.emplace_back(values_at(field, made.vertices)).move_to(Device::scalar);
    made.vertices.move_to(Device::scalar);
  }
}

}  // namespace weft::flow
