#include <charconv>
#include <cstdint>
#include <utility>

#include "core/names.h"
#include "weft/scene.h"

namespace weft {
namespace {

/// The values are those of CSS.
constexpr std::pair<std::string_view, std::uint32_t> css_colors[]{
    {"black", 0x000000},   {"white", 0xffffff},     {"gray", 0x808080},
    {"grey", 0x808080},    {"lightgray", 0xd3d3d3}, {"lightgrey", 0xd3d3d3},
    {"silver", 0xc0c0c0},  {"red", 0xff0000},       {"green", 0x008000},
    {"blue", 0x0000ff},    {"cyan", 0x00ffff},      {"magenta", 0xff00ff},
    {"yellow", 0xffff00},  {"orange", 0xffa500},    {"purple", 0x800080},
    {"pink", 0xffc0cb},    {"brown", 0xa52a2a},     {"gold", 0xffd700},
    {"ivory", 0xfffff0},   {"beige", 0xf5f5dc},     {"tan", 0xd2b48c},
    {"lime", 0x00ff00},    {"navy", 0x000080},      {"teal", 0x008080},
    {"olive", 0x808000},   {"maroon", 0x800000},    {"crimson", 0xdc143c},
    {"tomato", 0xff6347},  {"salmon", 0xfa8072},    {"violet", 0xee82ee},
    {"skyblue", 0x87ceeb}, {"steelblue", 0x4682b4}};

Rgb unpack(std::uint32_t packed, int bits) {
  const std::uint32_t most = (1U << bits) - 1;
  const auto channel = [&](int index) { return (packed >> index * bits & most) / double(most); };
  return {channel(2), channel(1), channel(0)};
}

}  // namespace

std::optional<Rgb> named_color(std::string_view name) {
  if (name.starts_with('#') && (name.size() == 4 || name.size() == 7)) {
    std::uint32_t packed = 0;
    const char* end = name.data() + name.size();
    if (std::from_chars(name.data() + 1, end, packed, 16).ptr != end) return std::nullopt;
    return unpack(packed, name.size() == 4 ? 4 : 8);
  }
  const std::string lower = lower_case(name);
  for (const auto& [known, packed] : css_colors)
    if (known == lower) return unpack(packed, 8);
  return std::nullopt;
}

}  // namespace weft
