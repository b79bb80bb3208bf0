#include <cmath>

#include "render/annotate/marks.h"
#include "render/annotate/ticks.h"
#include "weft/text.h"

namespace weft {
namespace {

// In ems.
constexpr double padding = 0.5;
constexpr double bar_width = 0.85;
constexpr double tick_length = 0.25;
constexpr double label_indent = bar_width + tick_length + 0.25;
constexpr double label_size = 0.88;
constexpr double line_height = 1.25;

struct Line {
  std::u32string text;
  double size;
};

/// `size`, or less if that makes the text fit.
double size_to_fit(Sheet& sheet, std::u32string_view text, double size, double width) {
  return std::min(size, width / std::max(sheet.font.width(text, 1), 1e-3));
}

bool may_break_before(std::u32string_view text, std::size_t at) {
  const bool camel_hump =
      text[at - 1] >= U'a' && text[at - 1] <= U'z' && text[at] >= U'A' && text[at] <= U'Z';
  return camel_hump || std::u32string_view(U" _-:/").find(text[at - 1]) != text.npos;
}

/// Shrinks the title a little, then wraps it, and at last cuts it short.
std::vector<Line> title_lines(Sheet& sheet, std::string_view title, double width, int most_lines) {
  const std::u32string whole = decode_utf8(title.substr(0, 400));
  const double size = std::max(size_to_fit(sheet, whole, sheet.em, width), 0.8 * sheet.em);
  std::vector<Line> lines;
  for (std::u32string_view rest = whole; !rest.empty() && std::ssize(lines) < most_lines;) {
    std::size_t fits = 1;
    while (fits < rest.size() && sheet.font.width(rest.substr(0, fits + 1), size) <= width + 0.5)
      ++fits;
    const bool cut = fits < rest.size() && std::ssize(lines) + 1 == most_lines;
    std::size_t end = fits;
    if (fits < rest.size() && !cut) {
      while (end > 0 && !may_break_before(rest, end)) --end;
      if (end == 0) end = fits;
    }
    lines.push_back({std::u32string(rest.substr(0, end)), size});
    if (cut) lines.back().text.back() = U'…';
    rest.remove_prefix(end);
  }
  return lines;
}

void draw_bar(Sheet& sheet, const ColorScale& scale, const Rect& bar) {
  const int rim = sheet.pixels(0.04);
  Rgba8 faint = sheet.ink;
  faint.a = 110;
  sheet.canvas.fill({bar.left - rim, bar.top - rim, bar.right + rim, bar.bottom + rim}, faint);
  for (int y = bar.top; y < bar.bottom; ++y)
    sheet.canvas.fill({bar.left, y, bar.right, y + 1},
                      paint_of(scale.color_at((bar.bottom - y - 0.5) / bar.height())));
}

void draw_ticks(Sheet& sheet, const Ticks& ticks, const Rect& bar, double size) {
  const int thickness = sheet.pixels(0.05);
  double room_from = infinity;
  for (const Tick& tick : ticks.marks) {
    const double y = bar.bottom - tick.position * bar.height();
    const int top = static_cast<int>(std::floor(y - thickness / 2.0 + tick.position * -0.5 + 0.5));
    const int length = sheet.pixels(tick.label.empty() ? tick_length * 0.6 : tick_length);
    sheet.canvas.fill({bar.right, top, bar.right + length, top + thickness}, sheet.ink);
    if (tick.label.empty() || y > room_from) continue;
    sheet.font.draw(sheet.canvas, decode_utf8(tick.label), size,
                    {bar.left + label_indent * sheet.em, y}, sheet.ink);
    room_from = y - size;
  }
}

}  // namespace

void draw_legend(Sheet& sheet, const Legend& legend, const Rect& slot) {
  const double em = sheet.em;
  const double width = slot.width() - 2 * padding * em;
  const double ems_high = slot.height() / em;
  const Ticks ticks = choose_ticks(legend.scale, std::min(static_cast<int>(ems_high / 2.2), 8));

  std::vector<Line> heading = title_lines(sheet, legend.title, width, ems_high > 12 ? 3 : 2);
  for (const std::string& note : {ticks.factor, ticks.offset}) {
    const std::u32string text = decode_utf8(note);
    if (!text.empty()) heading.push_back({text, size_to_fit(sheet, text, label_size * em, width)});
  }

  double size = label_size * em;
  double used = 0;
  for (const Tick& tick : ticks.marks) {
    const std::u32string text = decode_utf8(tick.label);
    size = size_to_fit(sheet, text, size, width - label_indent * em);
    used = std::max(used, label_indent * em + sheet.font.width(text, size));
  }
  for (const Line& line : heading) used = std::max(used, sheet.font.width(line.text, line.size));
  sheet.draw_card(
      {slot.left, slot.top, slot.left + sheet.pixels(used / em + 2 * padding), slot.bottom});

  const int left = slot.left + sheet.pixels(padding);
  double y = slot.top + 0.7 * padding * em;
  for (const Line& line : heading) {
    sheet.font.draw(sheet.canvas, line.text, line.size,
                    {left - 0.06 * line.size, y + line.size * line_height / 2}, sheet.ink);
    y += line.size * line_height;
  }
  const Rect bar{left, static_cast<int>(y + 0.6 * em), left + sheet.pixels(bar_width),
                 slot.bottom - sheet.pixels(padding + 0.3)};
  draw_bar(sheet, legend.scale, bar);
  draw_ticks(sheet, ticks, bar, size);
}

}  // namespace weft
