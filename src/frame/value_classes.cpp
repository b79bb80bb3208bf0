#include "frame/value_classes.h"

#include <algorithm>
#include <numeric>

namespace weft {
namespace {

constexpr int bin_count = 1024;

/// A histogram as running sums.
class Counts {
 public:
  explicit Counts(Histogram histogram) : histogram_(std::move(histogram)), before_(bin_count + 1) {
    std::partial_sum(histogram_.counts.begin(), histogram_.counts.end(), before_.begin() + 1);
  }

  [[nodiscard]] double value_at(double bin) const {
    return std::lerp(histogram_.low, histogram_.high, bin / bin_count);
  }
  [[nodiscard]] double between(int first, int end) const { return before_[end] - before_[first]; }

  /// The bin in which `fraction` of the counts from `first` to `end` is reached.
  [[nodiscard]] int quantile(int first, int end, double fraction) const {
    const double wanted = before_[first] + fraction * between(first, end);
    const auto after = std::upper_bound(before_.begin() + first, before_.begin() + end, wanted);
    return std::clamp(static_cast<int>(after - before_.begin()) - 1, 0, bin_count - 1);
  }

  [[nodiscard]] int mode(int first) const {
    const auto& counts = histogram_.counts;
    return static_cast<int>(std::max_element(counts.begin() + first, counts.end()) -
                            counts.begin());
  }

  /// Otsu's threshold: the first bin of the upper class, where the classes' means are farthest
  /// apart for their sizes. In a run of empty bin_count, the middle.
  [[nodiscard]] int threshold(int first, int end) const {
    double moment = 0;
    for (int bin = first; bin < end; ++bin) moment += bin * histogram_.counts[bin];
    double lower_moment = 0;
    double best = 0;
    int best_first = (first + end) / 2;
    int best_last = best_first;
    for (int bin = first + 1; bin < end; ++bin) {
      lower_moment += (bin - 1) * histogram_.counts[bin - 1];
      const double lower = between(first, bin);
      const double upper = between(bin, end);
      if (lower == 0 || upper == 0) continue;
      const double gap = (moment - lower_moment) / upper - lower_moment / lower;
      const double score = lower * upper * gap * gap;
      if (score > best) best_first = bin;
      if (score >= best) best_last = bin;
      best = std::max(best, score);
    }
    return (best_first + best_last) / 2;
  }

 private:
  Histogram histogram_;
  std::vector<double> before_;
};

/// Looks closer while a few outliers squeeze all other values into a few bin_count.
Counts without_outliers(Counts counts, const Measure& measure) {
  for (int look = 0; look < 4; ++look) {
    const int first = counts.quantile(0, bin_count, 1e-4);
    const int end = counts.quantile(0, bin_count, 1 - 1e-4) + 1;
    const ValueRange bulk{counts.value_at(first), counts.value_at(end)};
    if (end - first > bin_count / 16 || !(bulk.low < bulk.high)) break;
    Counts closer(measure(bulk, bin_count));
    // If the bulk is one value, the outliers are all there is to see.
    const int mode = closer.mode(0);
    if (closer.between(mode, mode + 1) > (1 - 1e-4) * closer.between(0, bin_count)) break;
    counts = std::move(closer);
  }
  return counts;
}

/// CT scanners fill the corners of a slice with one value far below that of air.
int first_real_bin(const Counts& counts) {
  const int next = counts.quantile(1, bin_count, 1e-4);
  return counts.value_at(next) < 0 && next > bin_count / 16 ? next : 0;
}

/// Labels form plateaus. So does a smooth field in few levels, but it climbs one level at a time.
bool holds_labels(const Histogram& histogram) {
  const bool two_values = histogram.second_lowest >= histogram.high;
  const bool plateaus = histogram.repeats > histogram.steps + histogram.jumps;
  return histogram.low == 0 && (two_values || (plateaus && histogram.jumps > histogram.steps));
}

/// Leaves out a lowest or highest value that lies far from all the others.
ValueRange without_fill(const Histogram& all) {
  const auto apart = [](double gap, double rest) { return rest > 0 && gap > 8 * rest; };
  if (apart(all.second_lowest - all.low, all.high - all.second_lowest))
    return {all.second_lowest, all.high};
  if (apart(all.high - all.second_highest, all.second_highest - all.low))
    return {all.low, all.second_highest};
  return {all.low, all.high};
}

}  // namespace

ValueClasses classify_values(const ValueRange& range, const Measure& measure) {
  if (range.empty()) return {};
  if (range.low == range.high) return {range.low, range.low, range.high};
  const Histogram all = measure(range, bin_count);
  if (holds_labels(all)) {
    const double total = std::accumulate(all.counts.begin(), all.counts.end(), 0.0);
    return {.high = range.high,
            .rises = true,
            .faint = range.lowest_positive,
            .faint_fraction = (all.repeats + all.steps + all.jumps) / total,
            .labels = true};
  }
  const ValueRange valid = without_fill(all);
  const bool filled = valid.low > range.low || valid.high < range.high;
  const Counts counts = without_outliers(Counts(filled ? measure(valid, bin_count) : all), measure);
  const int first = first_real_bin(counts);
  const int low = counts.quantile(first, bin_count, 1e-3);
  const int faint = counts.threshold(first, bin_count);
  const int top = counts.quantile(faint, bin_count, 0.998) + 1;
  const int mode = counts.mode(first);

  ValueClasses classes{.low = counts.value_at(low), .high = counts.value_at(top)};
  // The histogram may have missed values a little beyond those it saw.
  const double margin = (valid.high - valid.low) / 2;
  if (valid.low > range.low) classes.valid_from = valid.low - margin;
  if (valid.high < range.high) classes.valid_to = valid.high + margin;
  classes.rises = mode - low < (top - low) / 8 + 1;
  if (!classes.rises) {
    classes.background = counts.value_at(counts.quantile(first, bin_count, 0.5) + 0.5);
    // The tails count, however small a share of the volume they are.
    classes.low = counts.value_at(counts.quantile(first, std::max(faint, first + 1), 0.002));
    return classes;
  }
  const int dense = counts.threshold(faint, top);
  const double total = counts.between(0, bin_count);
  classes.background = counts.value_at(mode + 1);
  classes.faint = counts.value_at(faint);
  classes.dense = counts.value_at(dense);
  classes.faint_fraction = counts.between(faint, bin_count) / total;
  return classes;
}

double telling_value(const ValueClasses& classes) {
  if (classes.rises) return classes.labels ? classes.faint / 2 : classes.faint;
  const bool upwards = classes.high - classes.background >= classes.background - classes.low;
  return std::lerp(classes.background, upwards ? classes.high : classes.low, 0.4);
}

double vortex_value(double highest, const Measure& measure) {
  // A free stream's rounding errors are left out.
  const double lowest = 1e-6 * highest;
  const Counts coarse(measure({lowest, highest}, bin_count));
  const double below = 0.75 * coarse.between(0, bin_count);
  const double above = coarse.value_at(coarse.quantile(0, bin_count, 0.75) + 1);
  const Counts fine(measure({lowest, above}, bin_count));
  const double share = below / std::max(fine.between(0, bin_count), 1.0);
  return fine.value_at(fine.quantile(0, bin_count, share) + 0.5);
}

double long_length(double longest, const Measure& measure) {
  if (!(longest > 0)) return longest;
  const Counts counts(measure({0, longest}, bin_count));
  return std::max(counts.value_at(counts.quantile(0, bin_count, 0.95) + 1), longest / 4);
}

}  // namespace weft
