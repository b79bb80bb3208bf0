#include "frame/migration_plan.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "data/shares.h"

namespace weft {
namespace {

double total_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

void add_each(std::vector<double>& sums, std::span<const double> values) {
  std::ranges::transform(sums, values, sums.begin(), std::plus());
}

/// Turns the estimates into milliseconds. What they cannot explain of a rank's time becomes fixed.
void calibrate(std::span<Cargo* const> cargoes, PassTimes& times, bool by_rank) {
  std::vector<double> estimates(times.drawing.size());
  for (const Cargo* cargo : cargoes) add_each(estimates, cargo->costs());
  const double estimated = total_of(estimates);
  if (!(estimated > 0)) return;
  const double overall = total_of(times.drawing) / estimated;
  std::vector<double> factors(estimates.size(), overall);
  for (std::size_t rank = 0; rank < factors.size(); ++rank) {
    const double expected = overall * estimates[rank];
    if (by_rank && expected > 0)
      factors[rank] *= std::clamp(times.drawing[rank] / expected, 0.25, 4.0);
    const double explained = factors[rank] * estimates[rank];
    if (by_rank) times.fixed[rank] += std::max(times.drawing[rank] - explained, 0.0);
    times.drawing[rank] = explained;
  }
  for (Cargo* cargo : cargoes) cargo->correct(factors);
}

}  // namespace

double PassTimes::slowest() const {
  std::vector<double> sums = drawing;
  add_each(sums, fixed);
  return std::ranges::max(sums);
}

double PassTimes::even() const { return PassTimes{shares(total_of(drawing)), fixed}.slowest(); }

std::vector<double> PassTimes::shares(double work) const {
  std::vector<double> shares = shares_of(work, std::span(fixed).first(fixed.size() - spare_ranks));
  shares.resize(fixed.size());
  return shares;
}

std::vector<FrameTime> frame_times(Communicator& ranks, std::span<const Effort> efforts,
                                   int spare_ranks) {
  const int takers = ranks.size() - spare_ranks;
  std::vector<double> sums, peaks;
  for (const auto& [surfaces, bricks, caller] : efforts) {
    sums.insert(sums.end(), {surfaces, bricks, ranks.rank() < takers ? caller : 0});
    peaks.insert(peaks.end(), {surfaces, bricks, caller, surfaces + caller, bricks + caller});
  }
  ranks.reduce(sums, Communicator::Reduction::sum);
  ranks.reduce(peaks, Communicator::Reduction::max);
  std::vector<FrameTime> frames;
  for (std::size_t i = 0; i < efforts.size(); ++i) {
    const double *sum = &sums[3 * i], *peak = &peaks[5 * i];
    // The caller's work counts with the longer pass.
    const int longer = sum[1] > sum[0] ? 1 : 0, shorter = 1 - longer;
    frames.push_back({peak[3 + longer] + peak[shorter],
                      std::max((sum[longer] + sum[2]) / takers, peak[2]) + sum[shorter] / takers});
  }
  return frames;
}

PassPlan plan_pass(std::span<Cargo* const> cargoes, PassTimes times, bool by_rank,
                   double most_bytes) {
  PassPlan stay{.moves = std::vector<bool>(cargoes.size())};
  if (!(total_of(times.drawing) > 0)) return stay;
  calibrate(cargoes, times, by_rank);
  const double before = times.slowest();

  // Layers that cost next to nothing stay.
  PassPlan plan{.before = before};
  double work = 0;
  for (const Cargo* cargo : cargoes) {
    const std::vector<double> costs = cargo->costs();
    plan.moves.push_back(std::ranges::max(costs) > 0.02 * before);
    if (plan.moves.back())
      work += total_of(costs);
    else
      add_each(times.fixed, costs);
  }
  if (!(work > 0)) return stay;

  // Data that is out of sight costs nothing now, but one rank must not get all of it.
  const std::vector<double> shares = times.shares(work);
  for (const double evenness : {0.002, 0.05, 0.15, 0.4}) {
    std::vector<double> bytes(shares.size());
    std::ranges::fill(times.drawing, 0);
    for (std::size_t i = 0; i < cargoes.size(); ++i) {
      if (!plan.moves[i]) continue;
      const Cargo::Plan planned = cargoes[i]->plan(shares, evenness);
      add_each(times.drawing, planned.costs);
      add_each(bytes, planned.bytes);
    }
    plan.after = times.slowest();
    plan.bytes = std::ranges::max(bytes);
    if (plan.bytes <= most_bytes) return plan.after < plan.before ? plan : stay;
  }
  return stay;
}

}  // namespace weft
