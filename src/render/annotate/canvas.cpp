#include "render/annotate/canvas.h"

#include <cmath>

namespace weft {

Rgba8 paint_of(const Vec3& color, double opacity) {
  const auto byte = [](double x) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(x, 0.0, 1.0) * 255));
  };
  return {byte(color.x), byte(color.y), byte(color.z), byte(opacity)};
}

void Canvas::blend(int x, int y, Rgba8 paint, double coverage) {
  if (x < 0 || y < 0 || x >= size_.width || y >= size_.height) return;
  Rgba8& pixel = pixels_[static_cast<std::size_t>(y) * size_.width + x];
  if (pixel == Rgba8{paint.r, paint.g, paint.b, 255}) return;  // a card on the bare background
  const int over = static_cast<int>(paint.a * coverage * 255);
  const int under = pixel.a * (255 * 255 - over) / 255;
  const int both = over + under;
  if (over == 0) return;
  const auto mix = [&](int top, int bottom) {
    return static_cast<std::uint8_t>((top * over + bottom * under + both / 2) / both);
  };
  pixel = {mix(paint.r, pixel.r), mix(paint.g, pixel.g), mix(paint.b, pixel.b),
           static_cast<std::uint8_t>((both + 127) / 255)};
}

void Canvas::fill(const Rect& area, Rgba8 paint) {
  for (int y = area.top; y < area.bottom; ++y)
    for (int x = area.left; x < area.right; ++x) blend(x, y, paint);
}

void Canvas::fill_rounded(const Rect& area, double radius, Rgba8 paint) {
  fill_shape(area, paint, [&](Point at) {
    const double x = std::max({area.left + radius - at.x, at.x - area.right + radius, 0.0});
    const double y = std::max({area.top + radius - at.y, at.y - area.bottom + radius, 0.0});
    return (x == 0 || y == 0 ? x + y : std::hypot(x, y)) - radius;
  });
}

}  // namespace weft
