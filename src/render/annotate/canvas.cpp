#include "render/annotate/canvas.h"

#include <cmath>
#include <cstring>

namespace weft {

Rgba8 paint_of(const Vec3& color, double opacity) {
  const auto byte = [](double x) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(x, 0.0, 1.0) * 255));
  };
  return {byte(color.x), byte(color.y), byte(color.z), byte(opacity)};
}

void Canvas::blend(int x, int y, Rgba8 paint, double coverage) {
  if (x < area_.left || y < area_.top || x >= area_.right || y >= area_.bottom) return;
  Rgba8& pixel = pixel_at(x, y);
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
  const Rect within = area.within(area_);
  for (int y = within.top; y < within.bottom; ++y)
    for (int x = within.left; x < within.right; ++x) {
      if (paint.a == 255 || pixel_at(x, y).a == 0)
        pixel_at(x, y) = paint;
      else
        blend(x, y, paint);
    }
}

void Canvas::paste(const Rect& area, std::span<const Rgba8> paints) {
  const Rgba8* paint = paints.data();
  for (int y = area.top; y < area.bottom; ++y)
    for (int x = area.left; x < area.right; ++x, ++paint) {
      const Rgba8 opaque{paint->r, paint->g, paint->b, 255};
      // Most of a card lies on bare background, which has its colour.
      if (paint->a != 0 && std::memcmp(&pixel_at(x, y), &opaque, sizeof opaque) != 0)
        blend(x, y, *paint);
    }
}

void Canvas::fill_rounded(const Rect& area, double radius, Rgba8 paint) {
  const auto distance = [&](Point at) {
    const double x = std::max({area.left + radius - at.x, at.x - area.right + radius, 0.0});
    const double y = std::max({area.top + radius - at.y, at.y - area.bottom + radius, 0.0});
    return (x == 0 || y == 0 ? x + y : std::hypot(x, y)) - radius;
  };
  const int top = std::min(area.top + static_cast<int>(std::ceil(radius)), area.bottom);
  const int bottom = std::max(area.bottom - (top - area.top), top);
  fill_shape({area.left, area.top, area.right, top}, paint, distance);
  fill({area.left, top, area.right, bottom}, paint);
  fill_shape({area.left, bottom, area.right, area.bottom}, paint, distance);
}

}  // namespace weft
