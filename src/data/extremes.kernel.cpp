#include "data/extremes.h"

#include "core/kernel.h"
#include "data/values.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

/// Keeps extremes for each place in a run of values, so that a whole run is a few vector steps.
template <class T>
struct Tracker {
  static constexpr int run = lanes == 1 ? 4 : 8 * lanes / static_cast<int>(sizeof(T));
  T low[run], high[run], from_pivot[run], below_pivot[run];
  T pivot;

  WEFT_KERNEL explicit Tracker(const Threshold& threshold) : pivot(threshold.pivot<T>()) {
    for (int i = 0; i < run; ++i) {
      low[i] = from_pivot[i] = greatest_of<T>;
      high[i] = below_pivot[i] = least_of<T>;
    }
  }

  WEFT_KERNEL void take(int i, T value) {
    const T for_min = is_finite(value) ? value : greatest_of<T>;
    const T for_max = is_finite(value) ? value : least_of<T>;
    low[i] = min(for_min, low[i]);
    high[i] = max(for_max, high[i]);
    from_pivot[i] = min(value >= pivot ? for_min : greatest_of<T>, from_pivot[i]);
    below_pivot[i] = max(value >= pivot ? least_of<T> : for_max, below_pivot[i]);
  }

  [[nodiscard]] WEFT_KERNEL Extremes result() const {
    Extremes all{greatest_of<double>, least_of<double>, greatest_of<double>, least_of<double>};
    for (int i = 0; i < run; ++i) {
      all.low = min<double>(all.low, low[i]);
      all.high = max<double>(all.high, high[i]);
      all.from_pivot = min<double>(all.from_pivot, from_pivot[i]);
      all.below_pivot = max<double>(all.below_pivot, below_pivot[i]);
    }
    return all;
  }
};

template <class T, class ValueAt>
WEFT_KERNEL Extremes track(const ExtremesJob& job, std::int64_t item, const ValueAt& value_at) {
  constexpr int run = Tracker<T>::run;
  const std::int64_t stretch = (job.elements / run / job.items + 1) * run;
  const std::int64_t step = job.interleaved ? job.items * run : run;
  std::int64_t at = item * (job.interleaved ? run : stretch);
  const std::int64_t end = job.interleaved ? job.elements : min(at + stretch, job.elements);
  Tracker<T> tracker(job.positive);
  for (; at + run <= end; at += step)
    for (int i = 0; i < run; ++i) tracker.take(i, value_at(at + i));
  for (; at < end; ++at) tracker.take(0, value_at(at));
  return tracker.result();
}

template <class T>
WEFT_KERNEL_CALL Extremes find_extremes(const ExtremesJob& job, std::int64_t item) {
  const auto* values = reinterpret_cast<const T*>(job.values);
  if (job.of == ExtremesJob::Of::stored)
    return track<T>(job, item, [&](std::int64_t at) { return values[at]; });
  const auto scaled = [&](std::int64_t at) {
    return static_cast<double>(values[at]) * job.slope + job.intercept;
  };
  const auto squared_length = [&](std::int64_t at, int components) {
    double sum = 0;
    WEFT_UNROLL
    for (int c = 0; c < components; ++c)
      sum += scaled(at * components + c) * scaled(at * components + c);
    return sum;
  };
  // The usual vectors, in a loop that the compiler can vectorise.
  if constexpr (lanes > 1 && std::is_floating_point_v<T>)
    if (job.of == ExtremesJob::Of::squared_length && job.components == 3)
      return track<double>(job, item, [&](std::int64_t at) { return squared_length(at, 3); });
  return track<double>(job, item, [&](std::int64_t at) {
    return job.of == ExtremesJob::Of::component ? scaled(at * job.components + job.component)
                                                : squared_length(at, job.components);
  });
}

}  // namespace

template <>
WEFT_KERNEL void run(const ExtremesJob& job, std::int64_t item) {
  job.found[item] =
      with_type(job.type, [&](auto zero) { return find_extremes<decltype(zero)>(job, item); });
}
WEFT_EXPORT_JOB(ExtremesJob);

}  // namespace weft::WEFT_TARGET
