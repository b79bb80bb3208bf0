#include "render/volume/palette.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.h"

namespace weft {
namespace {

constexpr int gradient_rows = 256;

PaletteEntry entry_for(const TransferFunction::Sample& sample, double units_per_step) {
  const auto channel = [](double value) {
    return static_cast<std::uint32_t>(std::lround(std::clamp(value, 0.0, 1.0) * palette_white));
  };
  const double opacity = std::clamp(sample.opacity, 0.0, 1.0);
  const double alpha = opacity > 0 ? 1 - std::pow(1 - opacity, units_per_step) : 0;
  return {static_cast<float>(alpha),
          channel(sample.color.x) | channel(sample.color.y) << 10 | channel(sample.color.z) << 20};
}

/// How many columns keep the change from one to the next too small to see.
double columns_needed(const TransferFunction& transfer, const ValueAxis& axis) {
  const std::vector<double> breaks = transfer.value_breaks();
  double needed = 0;
  for (std::size_t i = 1; i < breaks.size(); ++i) {
    if (breaks[i] < axis.low || breaks[i - 1] > axis.high) continue;
    const double width = axis.position_of(breaks[i]) - axis.position_of(breaks[i - 1]);
    const auto before = transfer.at(std::nextafter(breaks[i - 1], -infinity), 0);
    const auto after = transfer.at(breaks[i], 0);
    const double opacity = std::max({before.opacity, after.opacity, 1e-30});
    const double change = std::max(length(after.color - before.color),
                                   std::abs(after.opacity - before.opacity) / opacity);
    needed = std::max(needed, 512 * change / std::max(width, 1e-9));
  }
  return needed;
}

/// Where most of some breaks lie, whatever a few far ones do.
struct Detail {
  double width = infinity;
  double centre = 0;
  bool operator<(const Detail& other) const { return width < other.width; }
};

Detail detail_of(const std::vector<double>& breaks) {
  std::vector<Detail> gaps;
  for (std::size_t i = 1; i < breaks.size(); ++i)
    if (breaks[i] > breaks[i - 1])
      gaps.push_back({breaks[i] - breaks[i - 1], std::midpoint(breaks[i - 1], breaks[i])});
  if (gaps.empty()) return {};
  std::stable_sort(gaps.begin(), gaps.end());
  const Detail median = gaps[(gaps.size() - 1) / 2];
  return {median.width * static_cast<double>(gaps.size()), median.centre};
}

}  // namespace

Palette::Palette(const TransferFunction& transfer, const ValueRange& range, double steepest,
                 double step) {
  choose_columns(transfer, range);
  if (transfer.uses_gradient()) choose_rows(transfer, steepest);

  const std::vector<double> values = column_values(transfer, range);
  entries_.resize(static_cast<std::size_t>(rows_) * columns_);
  shown_before_.resize(columns_ + 1);
  parallel_for(columns_ - 1, 4096 / rows_, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t column = begin + 1; column <= end; ++column)
      for (std::int64_t row = 0; row < rows_; ++row) {
        const double gradient = row == 0 ? 0 : static_cast<double>(row) / rows_per_gradient_;
        const PaletteEntry entry =
            entry_for(transfer.at(values[column], gradient), step / transfer.unit_distance);
        entries_[row * columns_ + column] = entry;
        shown_before_[column + 1] |= entry.alpha > 0;
      }
  });
  for (int column = 0; column < columns_; ++column)
    shown_before_[column + 1] += shown_before_[column];
}

void Palette::choose_columns(const TransferFunction& transfer, const ValueRange& range) {
  // Columns are spent only where there are values and the function changes.
  const std::vector<double> breaks = transfer.value_breaks();
  bool log = transfer.colors.log && transfer.regions.empty();
  axis_.low = std::max(breaks.front(), log ? range.lowest_positive : range.low);
  axis_.high = std::min(breaks.back(), range.high);
  if (!(axis_.low < axis_.high)) {
    log = false;
    axis_.low = range.empty() ? 0 : range.low;
    axis_.high =
        range.high > range.low ? range.high : axis_.low + std::max(std::abs(axis_.low), 1.0);
  }
  span_ = axis_.high - axis_.low;

  const int most_columns = transfer.uses_gradient() ? 2048 : 65536;
  const Detail detail =
      std::min(detail_of(transfer.opacity_breaks()), detail_of(transfer.color_breaks()));
  if (log) {
    axis_.centre = axis_.width = axis_.low;
  } else if (detail.width / span_ * most_columns < 256) {
    // An outlier has stretched the range, and even columns would miss the function.
    axis_.centre = detail.centre;
    axis_.width = span_ = detail.width;
  }
  columns_ = transfer.uses_gradient() ? most_columns
                                      : static_cast<int>(std::clamp<double>(
                                            columns_needed(transfer, axis_), 1024, most_columns));
  // One column beyond each end holds what lies beyond a jump there.
  const double margin = 1.0 / (columns_ - 4);
  axis_ = {axis_.value_at(-margin), axis_.value_at(1 + margin), axis_.centre, axis_.width};
}

void Palette::choose_rows(const TransferFunction& transfer, double steepest) {
  // A bound beyond any gradient in the data only means "and above".
  double top = 0;
  for (const double gradient : transfer.gradient_breaks())
    if (gradient <= steepest || top == 0) top = gradient;
  if (!transfer.gradient_factors.points.empty())
    top = std::max(top, std::min(transfer.gradient_factors.points.back().x, steepest));
  rows_ = gradient_rows;
  rows_per_gradient_ = (rows_ - 2) / (top > 0 ? top : 1);
}

std::vector<double> Palette::column_values(const TransferFunction& transfer,
                                           const ValueRange& range) const {
  std::vector<double> values(columns_);
  for (int column = 1; column < columns_; ++column)
    values[column] = axis_.value_at((column - 1.0) / (columns_ - 2));
  if (transfer.colors.log) values[1] = std::min(values[1], range.low);
  // A background value that the curve makes clear must not turn into haze by being rounded.
  for (const Curve::Point& point : transfer.opacities.points) {
    const double column = coordinate_of(point.x);
    if (point.y == 0 && column >= 2 && column < columns_ - 1)
      values[static_cast<int>(column)] = point.x;
  }
  return values;
}

Palette::Scale Palette::scale_for(const FieldInfo& field) const {
  const bool warped = axis_.width > 0;
  return {((warped ? axis_.centre : axis_.low) - field.intercept) / field.slope,
          field.slope * (warped ? 1 / axis_.width : (columns_ - 2) / (axis_.high - axis_.low))};
}

PaletteView Palette::view(const PaletteEntry* entries, const Scale& scale) const {
  const bool warped = axis_.width > 0;
  PaletteView view{entries, columns_, rows_, to_finite_float(scale.zero),
                   to_finite_float(scale.gain)};
  view.offset = to_finite_float((warped ? 0 : 1.5) + (view.bias - scale.zero) * scale.gain);
  if (!warped) return view;
  view.warp_gain =
      to_finite_float((columns_ - 2) / (axis_.warped(axis_.high) - axis_.warped(axis_.low)));
  view.warp_offset = to_finite_float(coordinate_of(axis_.centre));
  return view;
}

double Palette::value_at(int column) const {
  return axis_.value_at((column - 1.5) / (columns_ - 2));
}

double Palette::coordinate_of(double value) const {
  return 1.5 + axis_.position_of(value) * (columns_ - 2);
}

bool Palette::shows(double low, double high) const {
  const auto column = [&](double value) {
    return static_cast<int>(std::clamp(coordinate_of(value), 1.0, columns_ - 1.0));
  };
  return low <= high && shown_before_[column(high) + 1] > shown_before_[column(low)];
}

}  // namespace weft
