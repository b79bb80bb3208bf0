// Where each mark goes.

#include <fmt/core.h>

#include <cmath>

#include "render/annotate/marks.h"
#include "weft/live.h"
#include "weft/text.h"

namespace weft {
namespace {

// In ems.
constexpr double edge_gap = 0.5;
constexpr double legend_width = 7;
constexpr double shortest_legend = 9;
constexpr double tallest_legend = 21;

/// Text grows with the picture, from the smallest size that can still be read.
double em_for(Extent size) {
  return std::max(std::min(size.height / 40.0, size.width / 48.0), 10.0);
}

/// In a smaller picture the marks would hide the data.
bool has_room(Extent size) { return size.width >= 160 && size.height >= 120; }

struct LegendGrid {
  int columns = 0;
  int rows = 0;
};

/// Legends fill columns at the right edge, up to half the picture's width.
LegendGrid grid_for(Extent size, std::size_t legends) {
  if (legends == 0 || !has_room(size)) return {};
  const double em = em_for(size);
  const int count = static_cast<int>(legends);
  const int most_rows =
      static_cast<int>((size.height / em - edge_gap) / (shortest_legend + edge_gap));
  const int most_columns = static_cast<int>(size.width / 2.0 / (legend_width * em));
  const int columns = std::min((count + most_rows - 1) / most_rows, most_columns);
  return {columns, std::min((count + columns - 1) / columns, most_rows)};
}

/// Without the clear rows and columns at its edges.
Sticker cropped(const Sticker& whole) {
  const Rect& all = whole.place;
  const auto row = [&](int y) {
    return std::span(whole.pixels)
        .subspan(static_cast<std::size_t>(y - all.top) * all.width(), all.width());
  };
  Sticker part;
  for (int y = all.top; y < all.bottom; ++y) {
    const std::span pixels = row(y);
    int left = 0, right = all.width();
    while (left < right && pixels[left].a == 0) ++left;
    while (left < right && pixels[right - 1].a == 0) --right;
    part.place = part.place.joined({all.left + left, y, all.left + right, y + 1});
  }
  part.pixels.reserve(static_cast<std::size_t>(part.place.width()) * part.place.height());
  for (int y = part.place.top; y < part.place.bottom; ++y) {
    const auto first = row(y).begin() + (part.place.left - all.left);
    part.pixels.insert(part.pixels.end(), first, first + part.place.width());
  }
  return part;
}

/// What `draw`, which stays within half an em of `place`, puts on the sheet's wanted pixels.
template <class Draw>
Sticker sticker_of(Sheet& sheet, const Rect& place, const Draw& draw) {
  const int spare = sheet.pixels(0.5);
  Sticker whole{sheet.wanted.within(
      {place.left - spare, place.top - spare, place.right + spare, place.bottom + spare})};
  if (whole.place.empty()) return {};
  whole.pixels.resize(static_cast<std::size_t>(whole.place.width()) * whole.place.height());
  sheet.canvas = Canvas(whole.pixels, whole.place);
  draw();
  return cropped(whole);
}

void add_legends(Sheet& sheet, Extent size, const std::vector<Legend>& legends,
                 std::vector<Sticker>& stickers) {
  const LegendGrid grid = grid_for(size, legends.size());
  if (grid.rows == 0) return;
  const int gap = sheet.pixels(edge_gap);
  const int width = static_cast<int>(legend_width * sheet.em);
  const int pitch = std::min((size.height - gap) / grid.rows, sheet.pixels(tallest_legend));
  const int first_top = (size.height - grid.rows * pitch + gap) / 2;
  const int first_left = size.width - legend_margin(size, legends.size());
  for (int i = 0; i < grid.rows * grid.columns && i < std::ssize(legends); ++i) {
    const int left = first_left + i / grid.rows * width;
    const int top = first_top + i % grid.rows * pitch;
    const Rect slot{left, top, left + width - gap / 2, top + pitch - gap};
    stickers.push_back(sticker_of(sheet, slot, [&] { draw_legend(sheet, legends[i], slot); }));
  }
}

Sticker time_sticker(Sheet& sheet, double time) {
  // Seven digits hide the noise of a time that was stored as a float; step numbers keep all theirs.
  const bool whole = std::trunc(time) == time && std::abs(time) < 1e15;
  const std::u32string text = decode_utf8(fmt::format("Time {:.{}g}", time, whole ? 15 : 7));
  const int gap = sheet.pixels(edge_gap);
  const double size = 1.1 * sheet.em;
  const Rect card{gap, gap, 3 * gap + static_cast<int>(sheet.font.width(text, size)),
                  gap + sheet.pixels(1.8)};
  return sticker_of(sheet, card, [&] {
    sheet.draw_card(card);
    sheet.font.draw(sheet.canvas, text, size, {2.0 * gap, (card.top + card.bottom) / 2.0},
                    sheet.ink);
  });
}

Sticker axes_sticker(Sheet& sheet, const View& view) {
  const int reach = sheet.pixels(axes_mark_reach + edge_gap / 2);
  const int bottom = view.size.height;
  Sticker sticker = sticker_of(sheet, {0, bottom - 2 * reach, 2 * reach, bottom}, [&] {
    draw_axes_mark(sheet, view, {1.0 * reach, 1.0 * bottom - reach});
  });
  sticker.turns_with_camera = true;
  return sticker;
}

}  // namespace

int legend_margin(Extent size, std::size_t legends) {
  return static_cast<int>(std::ceil(grid_for(size, legends).columns * legend_width * em_for(size)));
}

std::vector<Sticker> stickers_of(const View& view, const Annotations& annotations) {
  if (!has_room(view.size)) return {};
  thread_local Font font;  // It keeps its glyphs for the next frame.
  const bool dark = dot(annotations.background, Vec3{0.299, 0.587, 0.114}) < 0.5;
  Sheet sheet{.canvas = Canvas({}, {}),
              .font = font,
              .em = em_for(view.size),
              .ink = dark ? Rgba8{238, 240, 244, 255} : Rgba8{32, 35, 42, 255},
              .paper = paint_of(annotations.background, 0.82),
              .dark = dark,
              .wanted = view.wanted()};
  std::vector<Sticker> stickers;
  stickers.push_back(axes_sticker(sheet, view));
  if (annotations.time) stickers.push_back(time_sticker(sheet, *annotations.time));
  add_legends(sheet, view.size, annotations.legends, stickers);
  std::erase_if(stickers, [](const Sticker& sticker) { return sticker.place.empty(); });
  return stickers;
}

void annotate(std::span<Rgba8> pixels, const View& view, const Annotations& annotations) {
  Canvas canvas(pixels, view.wanted());
  for (const Sticker& sticker : stickers_of(view, annotations))
    canvas.paste(sticker.place, sticker.pixels);
}

}  // namespace weft
