#pragma once

#include <span>
#include <vector>

namespace weft {

/// Cuts a picture's rows, or its columns, into runs that take equally long to draw, going by the
/// times of earlier runs. Pictures may differ in size. Ranks that give it the same times get the
/// same cuts.
class MovingCuts {
 public:
  /// The `parts + 1` borders of runs that tile [begin, end), of a picture `length` long. The inner
  /// ones are multiples of `step`. A run is empty only if there are too few steps; those come last.
  [[nodiscard]] std::vector<int> cut(int begin, int end, int parts, int length, int step) const;

  /// The runs between `borders` took so many milliseconds each.
  void learn(std::span<const int> borders, int length, std::span<const double> times);

 private:
  static constexpr int bin_count = 1024;

  std::vector<double> costs_ = std::vector<double>(bin_count, 1);  // of equal parts of the length
};

}  // namespace weft
