#pragma once

#include <algorithm>
#include <vector>

#include "data/statistics.h"
#include "render/volume/march_jobs.h"
#include "render/volume/transfer_function.h"
#include "render/volume/value_axis.h"

namespace weft {

[[nodiscard]] inline float to_finite_float(double value) {
  return static_cast<float>(std::clamp(value, -3e38, 3e38));
}

[[nodiscard]] inline Vec3f to_finite_floats(const Vec3& v) {
  return {to_finite_float(v.x), to_finite_float(v.y), to_finite_float(v.z)};
}

/// A transfer function as a table: a column a value, a row a gradient magnitude. Column 0 is clear
/// and stands for NaN.
class Palette {
 public:
  /// `range` is that of the whole volume, and no gradient exceeds `steepest`. The entries'
  /// opacities hold over the distance `step`.
  Palette(const TransferFunction& transfer, const ValueRange& range, double steepest, double step);

  [[nodiscard]] const std::vector<PaletteEntry>& entries() const { return entries_; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] int rows() const { return rows_; }
  /// About how far apart the values lie over which the function does most of its changing.
  [[nodiscard]] double span() const { return span_; }
  [[nodiscard]] double rows_per_gradient() const { return rows_per_gradient_; }

  /// Maps a stored value to (value - zero) * gain.
  struct Scale {
    double zero = 0;
    double gain = 1;
  };
  /// What a kernel first does to the values of a field.
  [[nodiscard]] Scale scale_for(const FieldInfo& field) const;
  /// For a kernel, which finds the entries at `entries`.
  [[nodiscard]] PaletteView view(const PaletteEntry* entries, const Scale& scale) const;

  /// Where a column starts.
  [[nodiscard]] double value_at(int column) const;
  /// The whole part is the column of `value`.
  [[nodiscard]] double coordinate_of(double value) const;
  /// Whether any entry for the values from `low` to `high` is not clear.
  [[nodiscard]] bool shows(double low, double high) const;

 private:
  void choose_columns(const TransferFunction& transfer, const ValueRange& range);
  void choose_rows(const TransferFunction& transfer, double steepest);
  [[nodiscard]] std::vector<double> column_values(const TransferFunction& transfer,
                                                  const ValueRange& range) const;

  ValueAxis axis_;
  double span_ = 1;
  int columns_ = 0;
  int rows_ = 1;
  double rows_per_gradient_ = 0;
  std::vector<PaletteEntry> entries_;
  std::vector<int> shown_before_;  // by column: how many earlier columns are not clear
};

}  // namespace weft
