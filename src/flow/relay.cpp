#include "flow/relay.h"

#include <algorithm>

#include "core/room.h"
#include "core/trace.h"

namespace weft::flow {

Relay::Relay(Communicator& ranks, Device device, int advecting) : ranks_(ranks), device_(device) {
  const int drawing = ranks.size() - advecting;
  for (int route = 0; route < std::max(drawing, advecting); ++route) {
    const int from = drawing + route % advecting, to = route % drawing;
    if (ranks.rank() == from) outgoing_.push_back({to});
    if (ranks.rank() == to) incoming_.push_back({from});
  }
}

void Relay::pack(const Spot* spots, std::size_t count) {
  ++packed_;
  for (std::size_t i = 0; i < outgoing_.size(); ++i) {
    const std::size_t first = count * i / outgoing_.size(),
                      end = count * (i + 1) / outgoing_.size();
    Route& route = outgoing_[i];
    const std::size_t before = route.spots.size();
    route.spots.resize(route.ends.emplace_back(before + end - first));
    memory::copy(device_ == Device::cuda, route.spots.data() + before, spots + first,
                 (end - first) * sizeof(Spot));
  }
}

void Relay::drop_packed() {
  packed_ = 0;
  for (Route& route : outgoing_) {
    route.ends.clear();
    route.spots.clear();
  }
}

template <class Part>
void Relay::exchange(const Part& part_of) {
  sends_.clear();
  receives_.clear();
  for (Route& route : outgoing_)
    sends_.push_back({route.other_rank, std::as_bytes(std::span(part_of(route)))});
  for (Route& route : incoming_)
    receives_.push_back({route.other_rank, std::as_writable_bytes(std::span(part_of(route)))});
  ranks_.check_in();
  ranks_.exchange(sends_, receives_);
}

void Relay::send() {
  // The wait for slow ranks is no part of the transfer.
  ranks_.check_in();
  const TraceSpan span("send particles");
  for (Route& route : incoming_) route.ends.resize(packed_);
  exchange([](Route & route) -> auto& { return route.ends; });
  for (Route& route : incoming_) route.spots.resize(route.ends.back());
  exchange([](Route & route) -> auto& { return route.spots; });
  drop_packed();
}

std::span<const Spot> Relay::unpack(int step) {
  const auto spots_of = [&](const Route& route) {
    return std::span(route.spots)
        .first(route.ends[step])
        .subspan(step > 0 ? route.ends[step - 1] : 0);
  };
  std::size_t count = 0;
  for (const Route& route : incoming_) count += spots_of(route).size();
  if (count > unpacked_.size()) room_for(unpacked_, device_, count + count / 2);
  Spot* next = unpacked_.data();
  for (const Route& route : incoming_) {
    const std::span<const Spot> spots = spots_of(route);
    memory::copy(device_ == Device::cuda, next, spots.data(), spots.size_bytes());
    next += spots.size();
  }
  return {unpacked_.data(), count};
}

}  // namespace weft::flow
