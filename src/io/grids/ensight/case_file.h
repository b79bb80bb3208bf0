#pragma once

#include <optional>

#include "data/field.h"

namespace weft::grids {

/// Where one step of the geometry or of a variable is stored.
struct StoredStep {
  std::string path;
  std::optional<std::size_t> index;  ///< In a file that holds several.

  auto operator<=>(const StoredStep&) const = default;
};

/// The steps of the geometry or of a variable.
struct StepSeries {
  std::vector<double> times;      ///< Ascending; empty if it does not change.
  std::vector<StoredStep> steps;  ///< At least one.

  /// The last that is not after `time`, or else the first.
  [[nodiscard]] const StoredStep& at(double time) const;
};

struct EnsightVariable {
  FieldInfo info;
  StepSeries series;
};

struct EnsightCase {
  std::string path;
  bool is_one_of_several = false;
  bool gold = true;  ///< Otherwise it is EnSight 6.
  StepSeries geometry;
  /// If only the coordinates change: the step of the geometry that also has the elements.
  std::optional<StoredStep> elements;
  std::vector<EnsightVariable> variables;
};

/// The one case of a case file, or that of each server of a server-of-servers file.
[[nodiscard]] std::vector<EnsightCase> read_cases(const std::string& path);

}  // namespace weft::grids
