#include "render/cells/levels.h"

#include <numbers>

namespace weft::cells {
namespace {

// One sample is exact for a density that is linear and a colour that is constant. These bound the
// rest: colours out of 1, densities relative to that in the middle.
constexpr float most_color_change = 0.1f, most_color_bend = 0.006f;
constexpr float most_density_bend = 0.03f;
constexpr float most_joint_change = 0.03f;
constexpr float most_relief_change = 0.4f;
/// Below this share of the highest opacity, densities are not compared with themselves.
constexpr float faint_share = 1.f / 128;

/// Of a quantity over a level: from end to end, and its middle from the straight line.
struct Course {
  float change = 0, bend = 0;

  void include(float first, float middle, float last) {
    change = std::max(change, std::abs(last - first));
    bend = std::max(bend, std::abs(middle - (first + last) / 2));
  }
};

bool too_long(const PaletteEntry& first, const PaletteEntry& middle, const PaletteEntry& last,
              float faint, float unlit) {
  if (first.alpha == 0 || last.alpha == 0) return first.alpha != last.alpha;
  const auto add = [&](Course& course, const auto& of) {
    course.include(of(first), of(middle), of(last));
  };
  Course color, density, relief;
  for (const int shift : {0, 10, 20})
    add(color, [&](const PaletteEntry& entry) {
      return static_cast<float>(entry.rgb >> shift & 1023) / palette_white;
    });
  const float scale = halvings_of(middle.alpha) + faint;
  add(density, [&](const PaletteEntry& entry) { return halvings_of(entry.alpha) / scale; });
  if (unlit > 0)
    add(relief,
        [&](const PaletteEntry& entry) { return std::clamp(entry.alpha / unlit, 1.f, 2.f); });
  return color.change > most_color_change || color.bend > most_color_bend ||
         density.bend > most_density_bend || color.change * density.change > most_joint_change ||
         relief.change > most_relief_change;
}

}  // namespace

float halvings_of(double opacity) {
  return opacity < 1 ? static_cast<float>(-std::log1p(-opacity) / std::numbers::ln2) : 1e6f;
}

std::vector<Level> levels_of(const Palette& palette, double unlit_opacity) {
  const std::vector<PaletteEntry>& entries = palette.entries();
  const float faint = faint_share * std::ranges::max(entries, {}, &PaletteEntry::alpha).alpha;
  const auto apart = [&](std::size_t a, std::size_t b) {
    for (std::size_t row = 0; row < entries.size(); row += palette.columns())
      if (too_long(entries[row + a], entries[row + (a + b) / 2], entries[row + b], faint,
                   static_cast<float>(unlit_opacity)))
        return true;
    return false;
  };
  constexpr float endless = std::numeric_limits<float>::infinity();
  std::vector<Level> levels{{-endless, endless}};
  for (int first = 1, column = 2; column < palette.columns(); ++column) {
    // The first and last column stand for all values beyond them.
    if (column > 2 && column < palette.columns() - 1 && !apart(first, column)) continue;
    const float border = levels.back().high = to_finite_float(palette.value_at(column));
    levels.push_back({border, endless});
    first = column;
  }
  return levels;
}

}  // namespace weft::cells
