#pragma once

#include <vector>

#include "core/vec.h"

namespace weft {

/// Turns values into colours.
struct ColorScale {
  struct Stop {
    double position;  ///< 0 at `low`, 1 at `high`.
    Vec3 color;
    bool operator==(const Stop&) const = default;
  };

  double low = 0;
  double high = 1;          ///< Above `low`.
  bool log = false;         ///< Then `low` is positive, and values up to 0 count as `low`.
  std::vector<Stop> stops;  ///< Ascending, at least one. Colours are linear between them.

  /// Not limited to 0 and 1.
  [[nodiscard]] double position_of(double value) const;
  [[nodiscard]] double value_at(double position) const;
  [[nodiscard]] Vec3 color_at(double position) const;

  bool operator==(const ColorScale&) const = default;
};

/// For surfaces where a field is NaN.
inline constexpr Vec3f undefined_color{0.5f, 0.5f, 0.5f};

}  // namespace weft
