#pragma once

// The separate things that annotate() puts on a picture.

#include "render/annotate/annotations.h"
#include "render/annotate/canvas.h"
#include "render/annotate/font.h"

namespace weft {

/// What all marks of one picture are drawn on and with.
struct Sheet {
  Canvas canvas;
  Font& font;
  double em;    ///< The size of text, and the unit of all layout.
  Rgba8 ink;    ///< For text and ticks.
  Rgba8 paper;  ///< The background, nearly opaque: unseen on it, but a backing over data.
  bool dark;
  Rect wanted;

  [[nodiscard]] int pixels(double ems) const {
    return std::max(static_cast<int>(std::lround(ems * em)), 1);
  }
  void draw_card(const Rect& area) { canvas.fill_rounded(area, 0.35 * em, paper); }
};

/// Fills the height of `slot`, and as much of its width as it needs.
void draw_legend(Sheet& sheet, const Legend& legend, const Rect& slot);

/// In ems: how far the axes mark may reach from its centre.
inline constexpr double axes_mark_reach = 3.5;

void draw_axes_mark(Sheet& sheet, const View& view, Point center);

}  // namespace weft
