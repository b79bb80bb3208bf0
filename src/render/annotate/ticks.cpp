#include "render/annotate/ticks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

// Wide enough that no range of doubles overflows or underflows on the way.
using Real = long double;

/// A range's end that was rounded to a float still gets its round tick.
constexpr Real slack = 1e-4;

Real power_of_ten(int exponent) { return std::pow(Real{10}, exponent); }
int exponent_of(Real value) { return static_cast<int>(std::floor(std::log10(value) + 1e-9)); }

std::string with_true_minus(std::string number) {
  return number.starts_with('-') ? number.replace(0, 1, "−") : number;
}

std::string power_text(int exponent) {
  constexpr std::string_view raised[]{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = "10";
  for (const char digit : std::to_string(exponent))
    text += digit == '-' ? "⁻" : raised[digit - '0'];
  return text;
}

double position_on(const ColorScale& scale, Real value) {
  const auto along = [&](Real x) { return scale.log ? std::log(x) : x; };
  const Real position = (along(value) - along(scale.low)) / (along(scale.high) - along(scale.low));
  return std::clamp(static_cast<double>(position), 0.0, 1.0);
}

/// Multiples of `digits` x 10^`exponent`.
struct Steps {
  int digits;
  int exponent;
  long first, last;
};

Steps steps_between(Real low, Real high, int most) {
  Steps chosen{};
  // From coarse to fine, until there would be too many.
  for (int exponent = exponent_of(high - low);; --exponent)
    for (const auto& [digits, shift] : {std::pair{5, 0}, {25, -1}, {2, 0}, {1, 0}}) {
      const Real step = digits * power_of_ten(exponent + shift);
      const Steps finer{digits, exponent + shift, std::lround(std::ceil(low / step - slack)),
                        std::lround(std::floor(high / step + slack))};
      if (finer.last - finer.first >= most && chosen.last > chosen.first) return chosen;
      // Quarters take a digit more, so they only stand in where halves give too few.
      if (digits != 25 || chosen.last - chosen.first < 3) chosen = finer;
    }
}

Ticks linear_ticks(const ColorScale& scale, int most) {
  Ticks ticks;
  const Real span = Real{scale.high} - scale.low;
  Real offset = 0;
  if (std::abs(scale.low) > span * 1e4) {  // The labels would differ in their last digits only.
    const Real unit = power_of_ten(exponent_of(span) + 1);
    offset = std::round((scale.low + span / 2) / unit) * unit;
    ticks.offset = with_true_minus(fmt::format("{:+}", static_cast<double>(offset)));
  }
  const Real low = scale.low - offset;
  const Real high = scale.high - offset;
  int shared = exponent_of(std::max(-low, high));
  if (shared >= -2 && shared <= 5) shared = 0;
  if (shared != 0) ticks.factor = "×" + power_text(shared);

  const Steps steps = steps_between(low, high, most);
  const int decimals = std::max(shared - steps.exponent, 0);
  for (long count = steps.first; count <= steps.last; ++count) {
    const Real digits = count * steps.digits;
    const auto shown = static_cast<double>(digits * power_of_ten(steps.exponent - shared));
    ticks.marks.push_back(
        {position_on(scale, offset + digits * power_of_ten(steps.exponent)),
         count == 0 ? "0" : with_true_minus(fmt::format("{:.{}f}", shown, decimals))});
  }
  return ticks;
}

std::string log_label(int digit, int exponent, bool plain) {
  if (plain) return fmt::format("{:.{}f}", digit * std::pow(10, exponent), std::max(-exponent, 0));
  return (digit == 1 ? "" : fmt::format("{}×", digit)) + power_text(exponent);
}

Ticks log_ticks(const ColorScale& scale, int most) {
  const Real low = scale.low * (1 - slack);
  const Real high = scale.high * (1 + slack);
  const int first = exponent_of(low);
  const int last = exponent_of(high);
  const int stride = std::max((last - first + most - 1) / most, 1);
  const bool label_2_and_5 = last - first < 2 || std::log10(high / low) * 3 < most - 1;
  const int last_digit = last - first <= 6 ? 9 : 1;
  const bool plain = low > 1e-4 && high < 1e5;

  Ticks ticks;
  for (int exponent = first; exponent <= last; ++exponent)
    for (int digit = 1; digit <= last_digit; ++digit) {
      const Real value = digit * power_of_ten(exponent);
      const bool labelled =
          digit == 1 ? exponent % stride == 0 : label_2_and_5 && (digit == 2 || digit == 5);
      if (value >= low && value <= high && (labelled || stride < 4))
        ticks.marks.push_back(
            {position_on(scale, value), labelled ? log_label(digit, exponent, plain) : ""});
    }
  return ticks;
}

}  // namespace

Ticks choose_ticks(const ColorScale& scale, int most) {
  if (!(scale.low < scale.high) || !std::isfinite(scale.low) || !std::isfinite(scale.high))
    return {};
  most = std::max(most, 3);
  return scale.log && scale.high >= Real{10} * scale.low ? log_ticks(scale, most)
                                                         : linear_ticks(scale, most);
}

}  // namespace weft
