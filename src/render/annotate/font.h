#pragma once

#include <memory>
#include <string_view>

#include "render/annotate/canvas.h"

namespace weft {

/// The font built into the program. Sizes are pixels to the em. For one thread at a time.
class Font {
 public:
  Font();
  ~Font();

  [[nodiscard]] double width(std::u32string_view text, double size);

  /// `start` is the left end of the line halfway up the digits and capitals.
  void draw(Canvas& canvas, std::u32string_view text, double size, Point start, Rgba8 paint);

 private:
  struct Face;
  std::unique_ptr<Face> face_;
};

}  // namespace weft
