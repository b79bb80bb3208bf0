#pragma once

#include <optional>
#include <span>

#include "data/statistics.h"
#include "render/color_scale.h"
#include "weft/scene.h"

namespace weft {

/// The one colour that `coloring` asks for on this rank, if it does: given, named or by rank.
[[nodiscard]] std::optional<Vec3> solid_color(const Coloring& coloring,
                                              std::span<const FieldInfo> fields, int rank);

/// For the nth layer that has no colour of its own.
[[nodiscard]] Vec3 layer_color(std::size_t n);

/// The stops of a named colour map.
[[nodiscard]] std::vector<ColorScale::Stop> stops_named(std::string_view name);

/// A diverging map for values on both sides of zero, else a sequential one.
[[nodiscard]] std::vector<ColorScale::Stop> stops_for(const ValueRange& range);

/// `fallback` gives the range and stops where `coloring` does not. `title` is for errors.
[[nodiscard]] ColorScale color_scale(const Coloring& coloring, const ValueRange& range,
                                     ColorScale fallback, const std::string& title);

}  // namespace weft
