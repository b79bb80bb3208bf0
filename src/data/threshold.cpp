#include "data/threshold.h"

#include <bit>
#include <limits>
#include <numeric>

namespace weft {
namespace {

/// Numbers the finite values of T in ascending order.
template <class T>
struct Ladder {
  static T first_step() { return std::numeric_limits<T>::lowest(); }
  static T last_step() { return std::numeric_limits<T>::max(); }
  static T value_at(T step) { return step; }
};

template <std::floating_point T>
struct Ladder<T> {
  using Step = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  static Step first_step() { return -last_step(); }
  static Step last_step() { return std::bit_cast<Step>(std::numeric_limits<T>::max()); }
  static T value_at(Step step) {
    return step < 0 ? -std::bit_cast<T>(-step) : std::bit_cast<T>(step);
  }
};

// A search, because undoing slope and intercept would round a value at the limit either way.
template <class T>
Threshold find_threshold(const FieldInfo& field, double limit) {
  const bool scaled = field.slope != 1 || field.intercept != 0;
  const auto holds = [&](auto step) {
    const T stored = Ladder<T>::value_at(step);
    return scaled ? static_cast<double>(stored) * field.slope + field.intercept >= limit
                  : static_cast<long double>(stored) >= limit;
  };
  auto low = Ladder<T>::first_step();
  auto high = Ladder<T>::last_step();
  const bool at_top = holds(high);
  while (low < high) {
    const auto middle = std::midpoint(low, high);
    if (holds(middle) == at_top)
      high = middle;
    else
      low = middle + 1;
  }
  Threshold threshold{.inverted = !at_top};
  const T pivot = Ladder<T>::value_at(high);
  std::memcpy(&threshold.pivot_bytes, &pivot, sizeof pivot);
  return threshold;
}

}  // namespace

Threshold at_least(const FieldInfo& field, double limit) {
  return with_type(field.type, [&]<class T>(T) { return find_threshold<T>(field, limit); });
}

}  // namespace weft
