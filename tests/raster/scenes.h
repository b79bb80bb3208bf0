#pragma once

// Meshes to draw, and a ray caster in doubles that says what they should look like.

#include <array>
#include <optional>
#include <random>
#include <vector>

#include "render/raster/rasteriser.h"
#include "support/support.h"

namespace weft::test {

using Corners = std::array<Vec3f, 3>;
using Triangles = std::vector<Corners>;

/// Looks from the origin along z, with y up.
[[nodiscard]] View view_along_z(Extent size, bool orthographic = false);
/// The point at depth `z` that the sample of pixel (x, y) sees.
[[nodiscard]] Vec3f seen_at(const View& view, double x, double y, double z);

/// Each triangle has vertices of its own, and its number, from `first_number` on, as its colour.
[[nodiscard]] Mesh numbered(const Triangles& triangles, int first_number = 0);
inline const SurfaceStyle show_numbers{.own_colors = true, .lit = false};

/// All over `view`, beside it and behind the eye, with sides of up to about `size` view units.
[[nodiscard]] Triangles random_triangles(const View& view, int count, float size,
                                         std::mt19937& random);
/// Closed, with 4 * `rings` * `rings` triangles; those at the poles have no area.
[[nodiscard]] Triangles sphere(const Vec3f& center, float radius, int rings);

/// A whole frame on the host.
struct Frame {
  Extent size;
  std::vector<Rgba8> colors;
  std::vector<float> depths;

  explicit Frame(const DepthImage& image);

  [[nodiscard]] Rgba8 color(int x, int y) const { return colors[y * size.width + x]; }
  [[nodiscard]] float depth(int x, int y) const { return depths[y * size.width + x]; }
  [[nodiscard]] bool drawn(int x, int y) const { return depth(x, y) < empty_depth; }
  /// Of the triangle that the pixel shows, or -1.
  [[nodiscard]] int number(int x, int y) const;
  [[nodiscard]] int drawn_pixels() const;
  /// How many pixels differ at all, in colour or depth.
  [[nodiscard]] int differences(const Frame& other) const;
};

/// Meshes, and the drawables that borrow them.
class Stage {
 public:
  explicit Stage(Device device) : device_(device), rasteriser_(device) {}

  Stage& add(Mesh mesh, const SurfaceStyle& style = show_numbers, const Affine& placement = {});
  void draw(const View& view, DepthImage& image);
  /// Each pixel's fragments in front of `opaque`: the nearest in the first frame, and so on.
  [[nodiscard]] std::vector<Frame> collect(const View& view, const DepthImage* opaque = nullptr);
  [[nodiscard]] Frame draw(const View& view);

 private:
  [[nodiscard]] std::vector<const Drawable*> all() const;

  Device device_;
  Rasteriser rasteriser_;
  std::vector<std::unique_ptr<Mesh>> meshes_;
  std::vector<std::unique_ptr<Drawable>> drawables_;
};

struct Hit {
  int number;
  Vec3 point;
  Vec3 weights;  ///< Of the corners.
};

/// What the sample of a pixel of view_along_z() passes through, from front to back. None if that is
/// a close call, near an edge or where triangles cross.
[[nodiscard]] std::optional<std::vector<Hit>> cast(const Triangles& triangles, const View& view,
                                                   int x, int y);

/// Passes if all pixels that are no close call, and they are most, show their hit of that `rank`.
[[nodiscard]] testing::AssertionResult shows_hits(const Frame& frame, const Triangles& triangles,
                                                  const View& view, std::size_t rank = 0);

template <class Use>
void for_each_pixel(Extent size, const Use& use) {
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) use(x, y);
}

}  // namespace weft::test
