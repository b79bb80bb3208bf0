#pragma once

// The small languages of flag values. Errors say what was expected; the caller names the flag.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "weft/scene.h"

namespace weft::cli {

[[nodiscard]] double parse_number(std::string_view text);
[[nodiscard]] double parse_positive(std::string_view text);
[[nodiscard]] std::int64_t parse_integer(std::string_view text, std::int64_t low,
                                         std::int64_t high);
/// From 1 to `most`.
[[nodiscard]] int parse_count(std::string_view text, int most);
/// The index of `text` among `names`.
[[nodiscard]] std::size_t parse_choice(std::string_view text,
                                       const std::vector<std::string>& names);

[[nodiscard]] Triple parse_triple(std::string_view text);
[[nodiscard]] std::array<Triple, 2> parse_line(std::string_view text);
[[nodiscard]] Triple parse_spacing(std::string_view text);
[[nodiscard]] Range parse_range(std::string_view text);
[[nodiscard]] std::array<int, 2> parse_size(std::string_view text);
[[nodiscard]] std::array<std::int64_t, 3> parse_dimensions(std::string_view text);
[[nodiscard]] TimeChoice parse_time(std::string_view text);
[[nodiscard]] Rgb parse_rgb(std::string_view text);
[[nodiscard]] std::optional<int> parse_component(std::string_view text);
[[nodiscard]] std::vector<OpacityStop> parse_opacities(std::string_view text);

[[nodiscard]] std::vector<Layer> parse_surface(std::string_view text);
[[nodiscard]] std::vector<Layer> parse_slices(std::string_view text);
[[nodiscard]] std::vector<Layer> parse_isosurface(std::string_view text);
[[nodiscard]] std::vector<Layer> parse_clips(std::string_view text);
[[nodiscard]] std::vector<Layer> parse_threshold(std::string_view text);

/// Commas part the names, except within parentheses, as in div(phi,U), or after a backslash.
void append_names(std::vector<std::string>& names, std::string_view text);

void set_glyph_plane(Layer& layer, std::string_view text);
/// Of glyphs, of seeds, or of the last emitter.
void set_count(Layer& layer, std::string_view text);
/// Sets the seeds of lines, or adds an emitter of particles. Points add to points.
void add_seeds(Layer& layer, std::string_view text);
void set_color(Layer& layer, std::string_view text);
void set_colormap(Layer& layer, std::string_view text);
void set_opacity(Layer& layer, std::string_view text);
void set_camera(Scene& scene, std::string_view text);
void set_background(Scene& scene, std::string_view text);

}  // namespace weft::cli
