#pragma once

#include <algorithm>
#include <span>

#include "core/vec.h"
#include "image/pixels.h"

namespace weft {

/// A place on the picture, in pixels from its top left corner.
struct Point {
  double x, y;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, double scale) { return {a.x * scale, a.y * scale}; }

[[nodiscard]] Rgba8 paint_of(const Vec3& color, double opacity = 1);

/// Paints over an area of a picture, with straight alpha. Whatever lies outside it is left out.
class Canvas {
 public:
  Canvas(std::span<Rgba8> pixels, const Rect& area) : pixels_(pixels), area_(area) {}

  void blend(int x, int y, Rgba8 paint, double coverage = 1);
  void fill(const Rect& area, Rgba8 paint);
  /// `paints` has one for each pixel of `area`.
  void paste(const Rect& area, std::span<const Rgba8> paints);
  void fill_rounded(const Rect& area, double radius, Rgba8 paint);

  /// Paints, with a smooth edge, the part of `area` where `distance(Point)` is negative.
  template <class Distance>
  void fill_shape(const Rect& area, Rgba8 paint, const Distance& distance) {
    const Rect within = area.within(area_);
    for (int y = within.top; y < within.bottom; ++y)
      for (int x = within.left; x < within.right; ++x) {
        const double coverage = 0.5 - distance(Point{x + 0.5, y + 0.5});
        if (coverage > 0) blend(x, y, paint, std::min(coverage, 1.0));
      }
  }

 private:
  Rgba8& pixel_at(int x, int y) {
    return pixels_[static_cast<std::size_t>(y - area_.top) * area_.width() + (x - area_.left)];
  }

  std::span<Rgba8> pixels_;
  Rect area_;
};

}  // namespace weft
