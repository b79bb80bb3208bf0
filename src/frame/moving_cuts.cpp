#include "frame/moving_cuts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/shares.h"

namespace weft {

std::vector<int> MovingCuts::cut(int begin, int end, int parts, int length, int step) const {
  const Profile profile(costs_);
  const double bins_a_row = static_cast<double>(bin_count) / length;
  // In steps, the first and the last place for an inner border.
  const int lowest = begin / step + 1, highest = (end - 1) / step;
  const int filled = std::clamp(highest - lowest + 2, 1, parts);
  std::vector<int> borders(parts + 1, end);
  borders[0] = begin;
  const double after = profile.sum_before(end * bins_a_row);
  for (int part = 1; part < filled; ++part) {
    // What rounding gave to one run is taken from all the later ones, not from its neighbour.
    const double before = profile.sum_before(borders[part - 1] * bins_a_row);
    const double row =
        profile.place_of(before + (after - before) / (filled - part + 1)) / bins_a_row;
    borders[part] = step * std::clamp(static_cast<int>(std::lround(row / step)),
                                      borders[part - 1] / step + 1, highest - (filled - 1 - part));
  }
  return borders;
}

void MovingCuts::learn(std::span<const int> borders, int length, std::span<const double> times) {
  const Profile profile(costs_);
  const double bins_a_row = static_cast<double>(bin_count) / length;
  const auto cost_of = [&](int begin, int end) {
    return profile.sum_before(end * bins_a_row) - profile.sum_before(begin * bins_a_row);
  };
  double total = 0;
  for (std::size_t run = 0; run < times.size(); ++run)
    if (borders[run] < borders[run + 1]) total += times[run];
  if (!(total > 0)) return;
  // The cost of all runs together stays, so that a window or more samples do not upset the rest.
  const double all = cost_of(borders.front(), borders.back());
  std::vector<double> changes(bin_count);
  for (std::size_t run = 0; run < times.size(); ++run) {
    if (borders[run] == borders[run + 1]) continue;
    const double first = borders[run] * bins_a_row, last = borders[run + 1] * bins_a_row;
    const double expected = cost_of(borders[run], borders[run + 1]);
    const double factor = believed(std::max(times[run] / total, 1e-4) * all / expected);
    // Detail within a run is of earlier frames, and fades.
    constexpr double fading = 0.15;
    for (int bin = static_cast<int>(first); bin < std::min<double>(last, bin_count); ++bin) {
      const double share = std::min<double>(last, bin + 1) - std::max<double>(first, bin);
      const double cost = factor * std::lerp(costs_[bin], expected / (last - first), fading);
      changes[bin] += share * (cost - costs_[bin]);
    }
  }
  std::ranges::transform(costs_, changes, costs_.begin(), std::plus());
  const double mean = std::reduce(costs_.begin(), costs_.end()) / bin_count;
  for (double& cost : costs_) cost = std::max(cost / mean, 1e-4);
}

}  // namespace weft
