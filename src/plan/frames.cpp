#include <algorithm>
#include <bit>

#include "plan/setup.h"

namespace weft::plan {
namespace {

/// Each group holds all the data, and draws its own band of the picture sort-last.
Forecast in_groups(int ranks, int groups, const Drawing& drawing, const Images& images, int samples,
                   const Machine& machine) {
  const int members = ranks / groups;
  Forecast forecast{ranks,
                    groups == 1    ? "sort-last"
                    : members == 1 ? "sort-first"
                                   : "hybrid",
                    groups,
                    drawing.fixed_ms + (drawing.ms_on(members) - drawing.fixed_ms) / groups};
  if (machine.network == Network::free) return forecast;

  Images band = images;
  band.size.height = (images.size.height + groups - 1) / groups;
  Setup inside(members, "auto", band, machine);
  const composite::Cost cost = inside.strategy.cost(inside.freight, machine.rates);
  const composite::Freight bands{.rows = images.size.height,
                                 .gathered_bytes = 4.0 * static_cast<double>(images.size.pixels())};
  const double joining =
      composite::gathering(bands, groups - 1, 1 - 1.0 / groups).seconds(machine.rates);
  forecast.composite_ms = 1000 * (samples * (cost.exchange + cost.gather) + joining);
  return forecast;
}

}  // namespace

double Drawing::ms_on(int ranks) const {
  const double fitting = memories > ranks ? ranks / memories : 1;
  return fixed_ms + fast_ms / ranks * (fitting + slowdown * (1 - fitting));
}

double Drawing::peak_gain(int ranks) const {
  const Drawing just_fitting{1, 0, 1.0 * ranks, slowdown};
  return just_fitting.ms_on(1) / just_fitting.ms_on(ranks);
}

Forecast best_on(int ranks, const Drawing& drawing, const Images& images, int samples,
                 const Machine& machine) {
  // A band of fewer rows is mostly the margin that is drawn around it.
  constexpr int fewest_rows = 16;
  // Copies of the data take memory and time to load, so they have to gain this much.
  constexpr double worthwhile = 1.05;
  Forecast best = in_groups(ranks, 1, drawing, images, samples, machine);
  for (int groups = 2; groups <= std::min(ranks, images.size.height / fewest_rows); ++groups) {
    if (ranks % groups != 0) continue;
    const Forecast other = in_groups(ranks, groups, drawing, images, samples, machine);
    if (worthwhile * other.frame_ms() < best.frame_ms()) best = other;
  }
  return best;
}

Forecast recommended(double target_ms, const Drawing& drawing, const Images& images, int samples,
                     const Machine& machine) {
  Forecast best = best_on(1, drawing, images, samples, machine);
  // 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20 and so on.
  for (int ranks = 2; best.frame_ms() > target_ms && ranks <= most_ranks;
       ranks += std::max(static_cast<int>(std::bit_floor<unsigned>(ranks)) / 4, 1)) {
    const Forecast more = best_on(ranks, drawing, images, samples, machine);
    if (more.frame_ms() <= target_ms || 1.02 * more.frame_ms() < best.frame_ms()) best = more;
  }
  return best;
}

}  // namespace weft::plan
