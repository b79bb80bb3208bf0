#include "composite/cost.h"

#include <algorithm>
#include <cmath>

namespace weft::composite {
namespace {

// A round lasts as long as it does for those whose regions hold a row, however few they are.
Stint busiest_stint(std::span<const Transfer> round, int me, const Freight& freight) {
  Stint stint;
  double sends = 0, sent_rows = 0;
  for (const Transfer& transfer : round) {
    const double rows = static_cast<double>(transfer.region.end - transfer.region.begin) *
                        freight.rows / Region::whole;
    const bool apart = transfer.peer / freight.per_node != me / freight.per_node;
    if (transfer.direction == Transfer::Direction::send) {
      ++sends;
      sent_rows += rows;
      if (apart) stint.sent += rows * freight.bytes_of_row(transfer.layers);
    } else {
      ++stint.messages;
      const double bytes = std::max(rows, 1.0) * freight.bytes_of_row(transfer.layers);
      stint.blended += bytes;
      if (apart) stint.received += bytes;
    }
  }
  stint.messages += std::min(sends, std::ceil(sent_rows));
  return stint;
}

}  // namespace

double Freight::bytes_of_row(Layers merged) const {
  return bytes / rows * (spread > 0 ? std::pow(1.0 * merged.count() / layers, spread) : 1);
}

int Freight::rows_in(Region region) const {
  return static_cast<int>(region.end * rows / Region::whole - region.begin * rows / Region::whole);
}

double Stint::work(const Rates& rates) const {
  return messages * rates.overhead + (sent + received) / rates.copying + blended / rates.blending;
}

double Stint::seconds(const Rates& rates) const {
  if (messages == 0) return 0;
  return rates.latency + std::max(work(rates), std::max(sent, received) / rates.bandwidth);
}

std::span<const Transfer> first_round(std::span<const Transfer> schedule) {
  const auto is_later = [&](const Transfer& next) { return next.round != schedule[0].round; };
  return {schedule.begin(), std::ranges::find_if(schedule, is_later)};
}

Stint gathering(const Freight& freight, int holders, double share) {
  if (freight.gathered_bytes == 0) return {};
  return {static_cast<double>(std::min(holders, freight.rows)), 0, share * freight.gathered_bytes};
}

Cost cost_of(const Algorithm& algorithm, const Freight& freight, bool to_first, const Rates& rates,
             Schedule& scratch) {
  const int count = freight.layers;
  Rates shared = rates;
  shared.bandwidth /= freight.per_node;
  Cost cost;
  // The busiest is the root of a tree, a member of the largest subgroup, or the middle of a line.
  for (const int participant : {0, count / 2}) {
    scratch.clear();
    algorithm.plan(count, participant, scratch);
    double seconds = 0;
    for (std::span<const Transfer> rest = scratch; !rest.empty();) {
      const std::span<const Transfer> round = first_round(rest);
      seconds += busiest_stint(round, participant, freight).seconds(shared);
      rest = rest.subspan(round.size());
    }
    cost.exchange = std::max(cost.exchange, seconds);
  }
  const Region first = algorithm.result(count, 0);
  const double share = static_cast<double>(first.end - first.begin) / Region::whole;
  const auto holders = static_cast<int>(std::lround(1 / share));
  cost.gather = (holders == 1 && !to_first ? gathering(freight, 1, 1)
                                           : gathering(freight, holders - 1, 1 - share))
                    .seconds(rates);
  return cost;
}

const Algorithm& cheapest_algorithm(const Freight& freight, bool to_first, const Rates& rates,
                                    Schedule& scratch) {
  const Algorithm* cheapest = algorithms().data();
  double least = HUGE_VAL;
  for (const Algorithm& algorithm : algorithms()) {
    if (!algorithm.is_short(freight.layers)) continue;
    const Cost cost = cost_of(algorithm, freight, to_first, rates, scratch);
    if (cost.exchange + cost.gather >= least) continue;
    least = cost.exchange + cost.gather;
    cheapest = &algorithm;
  }
  return *cheapest;
}

}  // namespace weft::composite
