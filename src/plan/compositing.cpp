#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>

#include "core/error.h"
#include "plan/setup.h"
#include "plan/simulation.h"

namespace weft::plan {
namespace {

/// So many transfers take about a second to work out.
constexpr std::int64_t most_counted = 1 << 22;

// What SimGrid does in a minute, with time to spare.
constexpr int most_simulated_ranks = 8192;
constexpr std::int64_t most_simulated_messages = 300'000;
constexpr unsigned simulation_seconds = 60;

Compositing census_of(const Setup& setup) {
  using composite::Transfer;
  Compositing totals{std::string(setup.strategy.algorithm().name)};
  composite::Schedule schedule;
  setup.plan(setup.ranks - 1, schedule);
  // Finding a peer takes a step for each round.
  const std::int64_t effort = 1 + std::ssize(schedule) * (1 + std::min(schedule.size() / 8, 8UL));
  const std::int64_t sample = std::clamp<std::int64_t>(most_counted / effort, 1, setup.ranks);

  // Ranks at even steps could all be alike.
  auto step = static_cast<std::int64_t>(setup.ranks * (std::sqrt(5.0) - 1) / 2);
  while (std::gcd(step, setup.ranks) != 1) ++step;
  double messages = 0, bytes = 0;
  int first_round = INT_MAX, end_round = 0;
  std::int64_t fewest = INT64_MAX, most = 0;
  for (std::int64_t i = 0; i < sample; ++i) {
    setup.plan(static_cast<int>(i * step % setup.ranks), schedule);
    std::int64_t sends = 0;
    for (const Transfer& transfer : schedule) {
      first_round = std::min(first_round, transfer.round);
      end_round = std::max(end_round, transfer.round + 1);
      if (transfer.direction == Transfer::Direction::receive) continue;
      ++sends;
      bytes += static_cast<double>(transfer.region.end - transfer.region.begin) /
               composite::Region::whole * setup.freight.rows *
               setup.freight.bytes_of_row(transfer.layers);
    }
    messages += static_cast<double>(sends);
    fewest = std::min(fewest, sends);
    most = std::max(most, sends);
  }
  const double scale = 1.0 * setup.ranks / static_cast<double>(sample);
  totals.rounds = std::max(end_round - first_round, 0);
  totals.messages = std::llround(scale * messages);
  totals.bytes = std::llround(scale * bytes);
  totals.counted = sample == setup.ranks || fewest == most;
  return totals;
}

}  // namespace

Compositing compositing(int ranks, const std::string& schedule, const Images& images,
                        const Machine& machine, Engine engine) {
  Setup setup(ranks, schedule, images, machine);
  Compositing result = census_of(setup);
  if (machine.network == Network::free) return result;

  composite::Cost cost = setup.strategy.cost(setup.freight, machine.rates);
  if (engine != Engine::latency_bandwidth) {
    const bool optional = engine == Engine::automatic;
    Trial trial{ranks, {}, images, machine, optional ? simulation_seconds : 0};
    schedule.copy(trial.schedule.data(), trial.schedule.size() - 1);
    try {
      if (optional && (ranks > most_simulated_ranks || result.messages > most_simulated_messages))
        fail("SimGrid would take more than a minute");
      cost = simulate(trial);
      result.engine = Engine::simgrid;
    } catch (const Error& error) {
      if (!optional) throw;
      result.why_not_simgrid = error.what();
    }
  }
  result.exchange_ms = 1000 * cost.exchange;
  result.gather_ms = 1000 * cost.gather;
  return result;
}

}  // namespace weft::plan
