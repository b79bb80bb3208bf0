#pragma once

#include <memory>
#include <optional>
#include <span>

#include "data/mesh.h"
#include "data/spot.h"
#include "image/partial_image.h"
#include "render/color_scale.h"
#include "render/deep/fragment_pool.h"
#include "render/view.h"

namespace weft {

struct SurfaceStyle {
  enum class Draw { surface, wireframe, points };
  struct FieldColor {
    std::size_t field;  ///< An index into Mesh::fields.
    int component = magnitude;
    ColorScale scale;
  };

  Draw draw = Draw::surface;
  Vec3f color{1, 1, 1};
  bool own_colors = false;             ///< The mesh's own colours replace `color`.
  std::optional<FieldColor> by_field;  ///< Replaces both.
  float opacity = 1;                   ///< Becomes the alpha of the pixels drawn.
  bool lit = true;
  bool edges = false;
  Vec3f edge_color{0, 0, 0};
  float line_width = 1.5f;            ///< Pixels.
  float point_size = 4;               ///< Pixels.
  int layer = 0;                      ///< Where surfaces coincide, the later layer shows. Below 64.
  std::span<const Texture> textures;  ///< Borrowed, for a mesh that has none of its own.
};

/// A mesh made ready for drawing. It borrows the mesh. One that lies on the host is streamed to a
/// GPU, and to any device if `piece_bytes` is given.
class Drawable {
 public:
  /// `placement` applies after the mesh's own `to_world`. `like`, which has the same mesh and the
  /// same SurfaceStyle::draw, spares it the sorting of the primitives.
  Drawable(Device device, const Mesh& mesh, const Affine& placement, const SurfaceStyle& style,
           const Drawable* like = nullptr, std::size_t piece_bytes = 0);
  /// For spots, which lie within `room` before `to_world` places them. They are unlit discs, and
  /// have no touches.
  Drawable(Device device, const Bounds& room, const Affine& to_world, const SurfaceStyle& style);
  ~Drawable();

  /// Of a drawable for spots. They lie on its device, and are borrowed.
  void show(std::span<const Spot> spots);
  [[nodiscard]] std::size_t spot_count() const;

  struct State;
  explicit Drawable(std::unique_ptr<State> state);
  [[nodiscard]] const State& state() const { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

/// Something that a pixel's line of sight meets.
struct Touch {
  int layer;
  float depth;
  double opacity;
  Vec3 position;  ///< In the world.
};

/// A fragment's depth and colour depend only on its primitive and the view.
class Rasteriser {
 public:
  explicit Rasteriser(Device device);
  ~Rasteriser();

  /// Replaces what `image` held by the nearest fragment of each pixel. Of equal depths, the mesh's
  /// earlier primitive wins.
  void draw(std::span<const Drawable* const> drawables, const View& view, DepthImage& image);

  /// The pixels that the drawables may cover.
  [[nodiscard]] Rect footprint(std::span<const Drawable* const> drawables, const View& view);

  /// Gives `pool` all fragments in its area that lie in front of `opaque`, which is optional. The
  /// area's left and top are multiples of 16.
  void collect(std::span<const Drawable* const> drawables, const View& view,
               const DepthImage* opaque, FragmentPool& pool);

  /// All fragments of the view's first wanted pixel, hidden or not, in no order.
  [[nodiscard]] std::vector<Touch> touches(std::span<const Drawable* const> drawables,
                                           const View& view);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
