#include "serve/wall_frame.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>

#include "core/parallel.h"
#include "render/annotate/canvas.h"
#include "serve/conductor.h"

namespace weft::serve {
namespace {

/// Viewers' tracks lie below.
constexpr std::uint64_t first_wall_track = std::uint64_t{1} << 62;

void each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  parallel_for(static_cast<std::int64_t>(count), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index) work(index);
  });
}

}  // namespace

WallFrame::WallFrame(Conductor& conductor, const Display& display, const WallSight& sight,
                     int samples)
    : display_(&display),
      sight_(sight),
      camera_(sight.framed_for ? conductor.framed(sight.camera, *sight.framed_for) : sight.camera),
      samples_(samples),
      facts_{.head = sight.head} {
  for (const Output& output : outputs_of(display))
    sheets_.push_back({output, std::vector<std::vector<Rgba8>>(output.eyes.size())});
}

bool WallFrame::covers(const Watched& watched) const {
  return std::ranges::equal(watched, sheets_, [](bool is_watched, const Sheet& sheet) {
    return !is_watched || sheet.done;
  });
}

Viewing WallFrame::viewing_for(const Sheet& sheet, std::size_t eye) const {
  Viewing viewing =
      viewing_of(*display_, camera_, sight_.head, sheet.output.screen, sheet.output.eyes[eye]);
  viewing.samples = samples_;
  viewing.track = first_wall_track + 2 * (&sheet - sheets_.data()) + eye;
  return viewing;
}

void WallFrame::draw(Conductor& conductor, const Watched& watched, double share) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<Viewing> viewings;
  std::vector<std::vector<Rgba8>*> targets;
  std::vector<Sheet*> ending;
  for (std::size_t output = 0; output < sheets_.size(); ++output) {
    Sheet& sheet = sheets_[output];
    if (!watched[output] || sheet.done) continue;
    const auto [width, height] = display_->screens[sheet.output.screen].size;
    const Rect band{0, sheet.rows, width,
                    std::min(sheet.rows + static_cast<int>(std::ceil(share * height)), height)};
    for (std::size_t eye = 0; eye < sheet.eyes.size(); ++eye) {
      viewings.push_back(viewing_for(sheet, eye));
      viewings.back().window = band;
      targets.push_back(&sheet.eyes[eye]);
    }
    sheet.rows = band.bottom;
    if (sheet.rows == height) ending.push_back(&sheet);
  }
  if (viewings.empty()) return;

  const Conductor::Drawn drawn = conductor.draw(viewings, viewings.front().whole());
  facts_.camera = drawn.camera;
  each_in_parallel(viewings.size(), [&](std::size_t index) {
    const Rect& band = *viewings[index].window;
    std::vector<Rgba8>& target = *targets[index];
    const auto rows = drawn.shots[index].picture.pixels.subspan(
        target.size(), static_cast<std::size_t>(band.width()) * band.height());
    target.reserve(viewings[index].size.pixels());
    target.insert(target.end(), rows.begin(), rows.end());
  });
  finish(conductor, ending);
  facts_.drawing += std::chrono::steady_clock::now() - start;
}

// Annotations are blended here, as a browser would round them in its own way.
void WallFrame::finish(Conductor& conductor, const std::vector<Sheet*>& sheets) const {
  for (Sheet* sheet : sheets)
    for (std::size_t eye = 0; eye < sheet->eyes.size(); ++eye) {
      Viewing viewing = viewing_for(*sheet, eye);
      viewing.camera = facts_.camera;
      Canvas canvas(sheet->eyes[eye], Rect::of(viewing.size));
      for (const Sticker& sticker : conductor.stickers(viewing))
        canvas.paste(sticker.place, sticker.pixels);
    }
  each_in_parallel(sheets.size(), [&](std::size_t index) {
    Sheet& sheet = *sheets[index];
    const auto [width, height] = display_->screens[sheet.output.screen].size;
    std::vector<Rgba8> pixels;
    if (sheet.eyes.size() == 1)
      pixels = std::move(sheet.eyes[0]);
    else
      std::ignore = packed(display_->stereo, {width, height, sheet.eyes[0]},
                           {width, height, sheet.eyes[1]}, pixels);
    sheet.eyes.clear();
    sheet.done = std::make_shared<const std::vector<Rgba8>>(std::move(pixels));
  });
}

}  // namespace weft::serve
