#include "data/statistics.h"

#include <array>
#include <mutex>

#include "core/launch.h"
#include "data/extremes.h"

namespace weft {
namespace {

using Of = ExtremesJob::Of;

constexpr std::int64_t most_histogram_samples = std::int64_t{1} << 20;

std::vector<Extremes> find_extremes(const Field& field, Of of, int component) {
  const FieldInfo& info = field.info;
  const bool on_gpu = field.values.on_gpu();
  const Device device = on_gpu ? Device::cuda : fastest_cpu();
  const auto elements = static_cast<std::int64_t>(field.elements());
  const std::int64_t items =
      on_gpu ? std::min<std::int64_t>(elements / 64 + 1, 32768) : (elements >> 17) + 1;
  const Threshold positive =
      at_least(of == Of::stored ? info : FieldInfo{.type = ValueType::float64},
               std::numeric_limits<double>::denorm_min());
  Buffer<Extremes> found(device, items);
  launch(device,
         ExtremesJob{field.values.data(), elements, info.type, of, info.components, component,
                     info.slope, info.intercept, positive, items, on_gpu, found.data()},
         items);
  return found.to_vector();
}

ValueRange local_range(const Field& field, int component) {
  const FieldInfo& info = field.info;
  ValueRange range;
  if (field.values.empty()) return range;
  const Of of = info.components == 1     ? Of::stored
                : component == magnitude ? Of::squared_length
                                         : Of::component;
  for (const Extremes& part : find_extremes(field, of, component))
    for (double value : {part.low, part.high, part.from_pivot, part.below_pivot}) {
      if (value < part.low || value > part.high) continue;
      if (of == Of::stored) value = value * info.slope + info.intercept;
      if (of == Of::squared_length) value = std::sqrt(value);
      range.low = std::min(range.low, value);
      range.high = std::max(range.high, value);
      if (value > 0) range.lowest_positive = std::min(range.lowest_positive, value);
    }
  return range;
}

/// The points of `box` whose indices are all multiples of `stride`, divided by it.
Box lattice_in(const Box& box, std::int64_t stride) {
  const Index3 round_up{stride - 1, stride - 1, stride - 1};
  return {(box.low + round_up) / stride, (box.high + round_up) / stride};
}

void add(const Histogram& part, Histogram& sum) {
  for (std::size_t bin = 0; bin < sum.counts.size(); ++bin) sum.counts[bin] += part.counts[bin];
  sum.second_lowest = std::min(sum.second_lowest, part.second_lowest);
  sum.second_highest = std::max(sum.second_highest, part.second_highest);
  sum.repeats += part.repeats;
  sum.steps += part.steps;
  sum.jumps += part.jumps;
}

/// Counts a value, and returns whether it is within the bins and above their low end.
bool count(double value, Histogram& histogram) {
  if (!(value >= histogram.low && value <= histogram.high)) return false;
  const auto bins = static_cast<double>(histogram.counts.size());
  const double scale = histogram.high > histogram.low ? bins / (histogram.high - histogram.low) : 0;
  ++histogram.counts[static_cast<int>(std::min(bins - 1, (value - histogram.low) * scale))];
  if (value < histogram.high) histogram.second_highest = std::max(histogram.second_highest, value);
  if (value == histogram.low) return false;
  histogram.second_lowest = std::min(histogram.second_lowest, value);
  return true;
}

/// Calls `fill` on this rank's bins unless the range is empty, and sums all ranks'.
Histogram over_ranks(Communicator& ranks, const ValueRange& range, int bins,
                     const std::function<void(Histogram&)>& fill) {
  Histogram result{.counts = std::vector<double>(bins)};
  if (!range.empty()) {
    result.low = range.low;
    result.high = range.high;
    fill(result);
  }
  using Reduction = Communicator::Reduction;
  ranks.reduce(result.counts, Reduction::sum);
  result.second_lowest = ranks.reduce(result.second_lowest, Reduction::min);
  result.second_highest = ranks.reduce(result.second_highest, Reduction::max);
  for (double* count : {&result.repeats, &result.steps, &result.jumps})
    *count = ranks.reduce(*count, Reduction::sum);
  return result;
}

template <class T>
void count_samples(const Brick& brick, const Field& field, Histogram& histogram) {
  std::int64_t stride = 1;
  while (lattice_in(brick.grid.point_box(), stride).count() > most_histogram_samples) ++stride;
  const Box lattice = lattice_in(brick.owned(Association::point), stride);
  if (lattice.empty()) return;

  const Index3 size = lattice.size();
  const double slope = field.info.slope;
  const double intercept = field.info.intercept;
  const Box stored = brick.stored_points();
  std::mutex adding;
  parallel_for(size.y * size.z, 65536 / size.x + 1, [&](std::int64_t begin, std::int64_t end) {
    Histogram part{histogram.low, histogram.high, std::vector<double>(histogram.counts.size())};
    for (std::int64_t row = begin; row < end; ++row) {
      const Index3 first = (lattice.low + Index3{0, row % size.y, row / size.y}) * stride;
      const T* values = field.as<T>() + stored.offset(first);
      for (std::int64_t x = 0; x < size.x * stride; x += stride) {
        const auto as_stored = static_cast<double>(values[x]);
        if (!count(as_stored * slope + intercept, part)) continue;
        if (first.x + x + 1 == brick.grid.points.x) continue;
        const double change = std::abs(static_cast<double>(values[x + 1]) - as_stored);
        ++(change == 0 ? part.repeats : change <= 1 ? part.steps : part.jumps);
      }
    }
    const std::lock_guard lock(adding);
    add(part, histogram);
  });
}

}  // namespace

ValueRange value_range(Communicator& ranks, const Field& field, int component) {
  const ValueRange mine = local_range(field, component);
  std::array least{mine.low, -mine.high, mine.lowest_positive};
  ranks.reduce(least, Communicator::Reduction::min);
  return {least[0], -least[1], least[2]};
}

Histogram histogram(Communicator& ranks, const Brick& brick, const Field& field,
                    const ValueRange& range, int bins) {
  return over_ranks(ranks, range, bins, [&](Histogram& mine) {
    with_type(field.info.type, [&]<class T>(T) { count_samples<T>(brick, field, mine); });
  });
}

Histogram histogram(Communicator& ranks, const Field& field, const ValueRange& range, int bins) {
  return over_ranks(ranks, range, bins, [&](Histogram& mine) {
    // Without a next value to compare with, each counts as a step.
    for (const float value : std::span(field.as<float>(), field.elements()))
      mine.steps += count(value, mine);
  });
}

void unite(Communicator& ranks, std::span<Bounds> boxes) {
  std::vector<double> least;
  for (const Bounds& box : boxes)
    least.insert(least.end(),
                 {box.low.x, box.low.y, box.low.z, -box.high.x, -box.high.y, -box.high.z});
  ranks.reduce(least, Communicator::Reduction::min);
  const double* at = least.data();
  for (Bounds& box : boxes) {
    box = {{at[0], at[1], at[2]}, {-at[3], -at[4], -at[5]}};
    at += 6;
  }
}

}  // namespace weft
