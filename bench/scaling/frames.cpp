#include <random>

#include "trials.h"

namespace weft::bench {

nlohmann::json time_link(Communicator& ranks) {
  constexpr std::size_t large = 4 << 20;
  const int me = ranks.rank();
  if (me > 1) return {};
  std::vector<std::byte> out(large), in(large);
  const auto round_trip_ms = [&](std::size_t bytes, int count) {
    const Communicator::Send send{1 - me, std::span(out).first(bytes)};
    const Communicator::Receive receive{1 - me, std::span(in).first(bytes)};
    return median_ms(count, [&] {
      for (const int sender : {0, 1})
        me == sender ? ranks.exchange({&send, 1}, {}) : ranks.exchange({}, {&receive, 1});
    });
  };
  const double latency = round_trip_ms(8, 200) / 2, one_way = round_trip_ms(large, 7) / 2;
  const double both_ways = median_ms(7, [&] {
    ranks.exchange({{{1 - me, out}}}, {{{1 - me, in}}});
  });
  return {{"latency", 1000 * latency},
          {"bandwidth", 1e-6 * large / (one_way - latency)},
          {"copying", 2e-6 * large / both_ways}};
}

nlohmann::json time_frames(Communicator& ranks, const CompositorOptions& options, Extent size,
                           int frames) {
  std::minstd_rand random(ranks.rank() + 1);
  std::vector<Rgba8> colors(size.pixels(), {static_cast<std::uint8_t>(ranks.rank()), 99, 99, 255});
  std::vector<float> depths(size.pixels());
  for (float& depth : depths) depth = std::uniform_real_distribution(0.1F, 0.9F)(random);
  Compositor compositor(ranks, options);
  const auto frame_ms = [&](Destination destination) {
    const Frame frame{.size = size, .destination = destination};
    return median_ms(frames, [&] {
      compositor.composite(frame, PartialImage{{colors.data()}, {depths.data()}});
      ranks.check_in();
    });
  };
  return {{"size", {size.width, size.height}},
          {"gathered_ms", frame_ms(Destination::root)},
          {"distributed_ms", frame_ms(Destination::distributed)}};
}

}  // namespace weft::bench
