#include "plan/setup.h"

#include <algorithm>
#include <cmath>

#include "composite/request.h"
#include "core/error.h"

namespace weft::plan {
namespace {

// A colour and a depth, or four channels of 16 bits; and a colour.
constexpr int travelling_pixel = 8, finished_pixel = 4;

void check(int ranks, const Images& images, const Machine& machine) {
  if (ranks < 1 || ranks > most_ranks)
    fail_usage("a plan is for 1 to {} ranks, not {}", most_ranks, ranks);
  if (machine.ranks_per_node < 1) fail_usage("a node has one rank at least");
  composite::check_size(images.size);
  if (!(images.drawn >= 0 && images.drawn <= 1 && images.spread >= 0 && images.spread <= 1))
    fail_usage("the drawn share of a picture, and its spread, are from 0 to 1");
  const auto [latency, bandwidth, overhead, copying, blending] = machine.rates;
  if (!std::isfinite(latency + bandwidth + overhead + copying + blending) ||
      std::min(latency, overhead) < 0 || std::min({bandwidth, copying, blending}) <= 0)
    fail_usage("a machine's rates are above 0, and its delays are not below");
}

}  // namespace

Setup::Setup(int count, const std::string& schedule, const Images& images, const Machine& machine)
    : ranks(count), ranks_per_node(machine.ranks_per_node) {
  check(ranks, images, machine);
  const double pixels = images.drawn * static_cast<double>(images.size.pixels());
  freight = {ranks,
             images.size.height,
             travelling_pixel * pixels,
             finished_pixel * pixels,
             images.spread,
             std::min(ranks_per_node, ranks)};
  const composite::Algorithm* named = composite::algorithm_named(schedule);
  const bool by_node = !named && ranks <= CompositorOptions().listed_ranks;
  strategy.reset(by_node ? 0 : ranks);
  for (int rank = 0; by_node && rank < ranks; ++rank)
    strategy.add_participant(rank % ranks_per_node != 0);
  strategy.choose(named, freight, 0, machine.rates);
}

void Setup::plan(int rank, composite::Schedule& schedule) const {
  schedule.clear();
  strategy.plan(rank, schedule);
}

}  // namespace weft::plan
