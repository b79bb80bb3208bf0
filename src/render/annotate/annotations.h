#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "render/color_scale.h"
#include "render/view.h"

namespace weft {

struct Sticker;

struct Legend {
  std::string title;
  ColorScale scale;
};

struct Annotations {
  std::vector<Legend> legends;
  std::optional<double> time;
  Vec3 background{1, 1, 1};  ///< Decides between dark and light text.
};

/// The pixels at the right edge that legends take, which the default camera leaves free.
[[nodiscard]] int legend_margin(Extent size, std::size_t legends);

/// An axes mark, the time and the legends, to be blended in this order. They are cut to the
/// view's wanted pixels.
[[nodiscard]] std::vector<Sticker> stickers_of(const View& view, const Annotations& annotations);

/// Blends them over those pixels of a finished picture (straight alpha, on the host).
void annotate(std::span<Rgba8> pixels, const View& view, const Annotations& annotations);

}  // namespace weft
