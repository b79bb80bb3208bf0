#pragma once

#include <functional>

#include "data/statistics.h"

namespace weft {

/// What a field's histogram says about how to show it.
struct ValueClasses {
  /// The value that fills most of the volume, or the median if none does.
  double background = 0;
  /// Where the values end, a few outliers aside.
  double low = 0;
  double high = 1;
  /// Whether nearly everything else lies above the background, as in a scan.
  bool rises = false;
  /// If it rises: the values that best part the background from faint matter, and that from dense.
  double faint = 0;
  double dense = 0;
  /// If it rises: the fraction of the volume above `faint`.
  double faint_fraction = 1;
  /// A mask or label map: zero is the background, and `faint` the least label.
  bool labels = false;
  /// Beyond these lies only a fill value, which stands for no data.
  double valid_from = -infinity;
  double valid_to = infinity;
};

/// Makes a histogram, with so many bins, of the values within a range.
using Measure = std::function<Histogram(const ValueRange&, int)>;

[[nodiscard]] ValueClasses classify_values(const ValueRange& range, const Measure& measure);

/// An isovalue that shows something.
[[nodiscard]] double telling_value(const ValueClasses& classes);

/// An isovalue of the Q-criterion, which is positive in vortices and has a very long tail: the one
/// that a quarter of the positive values exceed. `highest` is positive.
[[nodiscard]] double vortex_value(double highest, const Measure& measure);

/// The length of a long vector: that which a twentieth exceed, but at least a quarter of `longest`.
[[nodiscard]] double long_length(double longest, const Measure& measure);

}  // namespace weft
