#include <array>
#include <cmath>

#include "render/annotate/marks.h"

namespace weft {
namespace {

// In ems.
constexpr double arrow_length = 2.3;
constexpr double shaft_radius = 0.06;
constexpr double head_length = 0.6;
constexpr double head_radius = 0.23;
constexpr double ring_radius = 0.3;
constexpr double letter_size = 0.92;
constexpr double letter_gap = 0.6;
constexpr double halo = 0.09;

struct Axis {
  std::u32string letter;
  Rgba8 paint;
  Point across;  ///< Its unit vector as the screen shows it.
  double away;   ///< The rest of that vector, into the screen.

  [[nodiscard]] double length() const { return std::hypot(across.x, across.y); }
  [[nodiscard]] bool end_on() const { return length() < 0.2; }
};

double norm(Point p) { return std::sqrt(p.x * p.x + p.y * p.y); }

/// In ems from the mark's centre; `length` is that of axis.across.
double arrow_distance(const Axis& axis, double length, Point at) {
  const double along = (at.x * axis.across.x + at.y * axis.across.y) / length;
  const double aside = std::abs(at.x * axis.across.y - at.y * axis.across.x) / length;
  const double tip = arrow_length * length;
  const double head = head_length * std::max(length, 0.6);
  const double shaft = norm({along - std::clamp(along, 0.0, tip - head), aside}) - shaft_radius;
  const double flank = ((along - tip) * head_radius + aside * head) / norm({head, head_radius});
  return std::min(shaft, std::max({flank, tip - head - along, along - tip}));
}

/// The usual sign for an arrow seen end on: a ring round its point, or round its crossed feathers.
double ring_distance(const Axis& axis, Point at) {
  const double radius = norm(at);
  const double ring = std::abs(radius - ring_radius) - 0.8 * shaft_radius;
  const double cross = std::abs(std::abs(at.x) - std::abs(at.y)) * 0.7 - 0.6 * shaft_radius;
  return std::min(ring, axis.away < 0 ? radius - 0.11 : std::max(cross, radius - ring_radius));
}

void draw_arrow(Sheet& sheet, const Axis& axis, Point center, Rgba8 paint, double grown) {
  const Point tip = center + axis.across * (arrow_length * sheet.em);
  const int spare = sheet.pixels(ring_radius + 0.3);
  const Rect area{static_cast<int>(std::min(center.x, tip.x)) - spare,
                  static_cast<int>(std::min(center.y, tip.y)) - spare,
                  static_cast<int>(std::max(center.x, tip.x)) + spare,
                  static_cast<int>(std::max(center.y, tip.y)) + spare};
  const double length = axis.length();
  const bool end_on = axis.end_on();
  sheet.canvas.fill_shape(area, paint, [&](Point pixel) {
    const Point at = (pixel - center) * (1 / sheet.em);
    return ((end_on ? ring_distance(axis, at) : arrow_distance(axis, length, at)) - grown) *
           sheet.em;
  });
}

void draw_letter(Sheet& sheet, const Axis& axis, Point middle) {
  const double size = letter_size * sheet.em;
  const Point start = middle - Point{sheet.font.width(axis.letter, size) / 2, 0};
  const double reach = sheet.pixels(halo * 0.8);
  for (const double x : {-reach, 0.0, reach})
    for (const double y : {-reach, 0.0, reach})
      sheet.font.draw(sheet.canvas, axis.letter, size, start + Point{x, y}, sheet.paper);
  sheet.font.draw(sheet.canvas, axis.letter, size, start, axis.paint);
}

/// In ems from the centre: beyond the tip, or for an axis seen end on, clear of the other two.
Point letter_place(const Axis& axis, const std::array<Axis, 3>& axes) {
  if (!axis.end_on()) return axis.across * (arrow_length + letter_gap / axis.length());
  const Point others = axes[0].across + axes[1].across + axes[2].across - axis.across;
  return others * (-(ring_radius + letter_gap + 0.1) / norm(others));
}

}  // namespace

void draw_axes_mark(Sheet& sheet, const View& view, Point center) {
  constexpr Rgba8 on_light[]{{205, 55, 50, 255}, {40, 140, 65, 255}, {45, 100, 210, 255}};
  constexpr Rgba8 on_dark[]{{255, 115, 105, 255}, {110, 210, 125, 255}, {115, 165, 255, 255}};
  std::array<Axis, 3> axes;
  for (int i = 0; i < 3; ++i)
    axes[i] = {{U"XYZ"[i]},
               (sheet.dark ? on_dark : on_light)[i],
               {view.right[i], -view.up[i]},
               view.forward[i]};
  std::ranges::stable_sort(axes, std::greater{},
                           [](const Axis& axis) { return axis.end_on() ? -2 : axis.away; });

  for (const Axis& axis : axes) draw_arrow(sheet, axis, center, sheet.paper, halo);
  for (const Axis& axis : axes) {
    if (axis.end_on()) {
      const int reach = sheet.pixels(ring_radius) + 1;
      const int x = static_cast<int>(center.x);
      const int y = static_cast<int>(center.y);
      sheet.canvas.fill_rounded({x - reach, y - reach, x + reach, y + reach}, reach,
                                {sheet.paper.r, sheet.paper.g, sheet.paper.b, 255});
    }
    draw_arrow(sheet, axis, center, axis.paint, 0);
  }
  for (const Axis& axis : axes)
    draw_letter(sheet, axis, center + letter_place(axis, axes) * sheet.em);
}

}  // namespace weft
