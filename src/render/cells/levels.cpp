#include "render/cells/levels.h"

#include <numbers>

namespace weft::cells {
namespace {

// How far the palette may change within a level, and how far its middle may be off the straight
// line. Colours are of `palette_white`, densities relative.
constexpr float most_color_change = 96, most_color_bend = 6;
constexpr float most_density_change = 0.6f, most_density_bend = 0.02f;
/// Below this share of the highest opacity, densities are not compared with themselves.
constexpr float faint_share = 1.f / 128;

bool too_long(const PaletteEntry& first, const PaletteEntry& middle, const PaletteEntry& last,
              float faint) {
  if (first.alpha == 0 || last.alpha == 0) return first.alpha != last.alpha;
  const auto strays = [&](const auto& of, float change, float bend) {
    return std::abs(of(last) - of(first)) > change ||
           std::abs(of(middle) - (of(first) + of(last)) / 2) > bend;
  };
  for (const int shift : {0, 10, 20}) {
    const auto channel = [&](const PaletteEntry& entry) {
      return static_cast<float>(entry.rgb >> shift & 1023);
    };
    if (strays(channel, most_color_change, most_color_bend)) return true;
  }
  const auto density = [](const PaletteEntry& entry) { return halvings_of(entry.alpha); };
  const float scale = density(middle) + faint;
  return strays(density, most_density_change * scale, most_density_bend * scale);
}

}  // namespace

float halvings_of(double opacity) {
  return opacity < 1 ? static_cast<float>(-std::log1p(-opacity) / std::numbers::ln2) : 1e6f;
}

std::vector<float> levels_of(const Palette& palette) {
  const std::vector<PaletteEntry>& entries = palette.entries();
  const float faint = faint_share * std::ranges::max(entries, {}, &PaletteEntry::alpha).alpha;
  const auto apart = [&](std::size_t a, std::size_t b) {
    for (std::size_t row = 0; row < entries.size(); row += palette.columns())
      if (too_long(entries[row + a], entries[row + (a + b) / 2], entries[row + b], faint))
        return true;
    return false;
  };
  constexpr float endless = std::numeric_limits<float>::infinity();
  std::vector<float> levels{-endless};
  for (int first = 1, column = 2; column < palette.columns(); ++column) {
    // The first and last column stand for all values beyond them.
    if (column > 2 && column < palette.columns() - 1 && !apart(first, column)) continue;
    levels.push_back(to_finite_float(palette.value_at(column)));
    first = column;
  }
  levels.push_back(endless);
  return levels;
}

}  // namespace weft::cells
