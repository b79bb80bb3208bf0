#pragma once

// The words of the scene file, shared by its reader, its writer and validation.

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "weft/scene.h"

namespace weft {

inline constexpr int scene_version = 1;

// In the order of their enumerations.
inline constexpr std::array<std::string_view, 12> layer_type_names{
    "auto",      "surface", "slice",       "isosurface", "volume",    "clip",
    "threshold", "glyphs",  "streamlines", "pathlines",  "particles", "rays"};
inline constexpr std::array<std::string_view, 3> representation_names{"surface", "wireframe",
                                                                      "points"};
inline constexpr std::array<std::string_view, 2> volume_mode_names{"blend", "maximum"};
inline constexpr std::array<std::string_view, 7> ray_quantity_names{
    "auto", "velocity", "stress", "pressure", "wall_stress", "length", "distance"};
inline constexpr std::array<std::string_view, 3> direction_names{"forward", "backward", "both"};
inline constexpr std::array<std::string_view, 3> field_placement_names{"auto", "partitioned",
                                                                       "copied"};
inline constexpr std::array<std::string_view, 6> seed_shape_names{"auto",  "points", "line",
                                                                  "plane", "sphere", "patch"};
inline constexpr std::array<std::string_view, 3> time_names{"last", "first", "all"};

/// Streamlines and pathlines.
constexpr bool is_flow_lines(LayerType type) {
  return type == LayerType::streamlines || type == LayerType::pathlines;
}
constexpr bool is_flow(LayerType type) {
  return is_flow_lines(type) || type == LayerType::particles;
}

/// A key that only some types of layer have.
struct TypedKey {
  std::string_view name;
  unsigned types;  ///< A bit for each LayerType.
  bool (*is_set)(const Layer&);

  [[nodiscard]] bool applies_to(LayerType type) const {
    return (types >> static_cast<int>(type) & 1) != 0;
  }
  /// Says which types have this key.
  [[nodiscard]] std::string why_not(LayerType type) const;
};

[[nodiscard]] std::span<const TypedKey> typed_keys();

}  // namespace weft
