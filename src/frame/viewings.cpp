#include "frame/viewings.h"

#include <algorithm>

#include "core/error.h"
#include "frame/camera.h"

namespace weft {
namespace {

/// The view that annotations are laid out in, with the viewing's pixels for its window.
std::optional<View> sheet_of(const Viewing& viewing) {
  View view = view_of(viewing.camera, Bounds{}, viewing.whole());
  if (!viewing.pane) return view;
  if (!viewing.pane->place) return std::nullopt;
  const auto [left, top] = *viewing.pane->place;
  view.window = {left, top, left + viewing.size.width, top + viewing.size.height};
  return view;
}

}  // namespace

View view_of(const Viewing& viewing, const Bounds& bounds) {
  const auto [width, height] = viewing.size;
  if (std::max(width, height) > largest_frame_side)
    fail_usage(
        "cannot draw {}x{} pixels at once: a side has at most {}\n  `weft render` draws larger "
        "pictures in strips.",
        width, height, largest_frame_side);
  View view = viewing.pane ? view_of(viewing.camera, *viewing.pane, bounds, viewing.size)
                           : view_of(viewing.camera, bounds, viewing.size);
  view.window = view.wanted().within(viewing.window.value_or(view.wanted()));
  if (view.window->empty())
    fail_usage("there is nothing to draw of a picture of {}x{} pixels", width, height);
  view.pixel_scale = static_cast<float>(viewing.pixel_scale);
  if (viewing.with_nearness) view.soundings = view.soundings_of(bounds);
  return view;
}

Projection projection_of(const View& view) {
  return {.eye = to_array(view.eye),
          .right = to_array(view.right),
          .up = to_array(view.up),
          .forward = to_array(view.forward),
          .orthographic = view.orthographic,
          .focal = view.orthographic ? view.focal / view.unit : view.focal,
          .near_z = view.near_z * view.unit,
          .far_z = view.far_z * view.unit,
          .shift = view.shift,
          .stretch = view.stretch};
}

std::vector<Sticker> stickers_of(const Viewing& viewing, const Annotations& annotations) {
  const std::optional<View> sheet = sheet_of(viewing);
  if (!sheet) return {};
  std::vector<Sticker> stickers = stickers_of(*sheet, annotations);
  const Rect here = sheet->wanted();
  for (Sticker& sticker : stickers) {
    const auto [left, top, right, bottom] = sticker.place;
    sticker.place = {left - here.left, top - here.top, right - here.left, bottom - here.top};
  }
  return stickers;
}

void annotate(std::span<Rgba8> pixels, const Viewing& viewing, const Annotations& annotations) {
  if (const std::optional<View> sheet = sheet_of(viewing)) annotate(pixels, *sheet, annotations);
}

}  // namespace weft
