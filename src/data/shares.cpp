#include "data/shares.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace weft {

Profile::Profile(std::span<const double> costs) : sums_(costs.size() + 1) {
  std::partial_sum(costs.begin(), costs.end(), sums_.begin() + 1);
}

double Profile::sum_before(double place) const {
  if (place <= 0) return 0;
  const auto unit = static_cast<std::size_t>(place);
  if (unit + 1 >= sums_.size()) return total();
  return std::lerp(sums_[unit], sums_[unit + 1], place - static_cast<double>(unit));
}

double Profile::place_of(double sum) const {
  const auto above = std::ranges::lower_bound(sums_, std::min(sum, total()));
  if (above == sums_.begin()) return 0;
  return static_cast<double>(above - sums_.begin()) -
         std::max(*above - sum, 0.0) / (*above - above[-1]);
}

int Profile::unit_of(double sum) const {
  const auto above = sum > 0 ? std::ranges::lower_bound(sums_, std::min(sum, total()))
                             : std::ranges::upper_bound(sums_, 0.0);
  return above == sums_.end() ? 0 : std::max(static_cast<int>(above - sums_.begin()) - 1, 0);
}

std::vector<double> shares_of(double work, std::span<const double> fixed) {
  std::vector<double> shares(fixed.begin(), fixed.end());
  std::ranges::sort(shares);
  // The work fills the least busy ranks up to one level.
  double level = 0;
  for (std::size_t count = 1; count <= shares.size(); ++count) {
    work += shares[count - 1];
    level = work / static_cast<double>(count);
    if (count < shares.size() && level <= shares[count]) break;
  }
  std::ranges::transform(fixed, shares.begin(),
                         [&](double has) { return std::max(level - has, 0.0); });
  return shares;
}

double believed(double ratio) {
  // No call to the maths library, which may round otherwise on another rank's processor.
  return 1 + (ratio - 1) * std::min(0.5 + 2 * std::abs(ratio - 1), 1.0);
}

}  // namespace weft
