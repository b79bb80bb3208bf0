#pragma once

#include <memory>
#include <optional>
#include <span>

#include "data/mesh.h"
#include "image/partial_image.h"
#include "render/color_scale.h"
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
  float line_width = 1.5f;  ///< Pixels.
  float point_size = 4;     ///< Pixels.
  int layer = 0;            ///< Where surfaces coincide, the later layer shows. Below 64.
};

/// A mesh made ready for drawing. It borrows the mesh, which is usable on `device`.
class Drawable {
 public:
  /// `placement` applies after the mesh's own `to_world`.
  Drawable(Device device, const Mesh& mesh, const Affine& placement, const SurfaceStyle& style);
  ~Drawable();

  struct State;
  [[nodiscard]] const State& state() const { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

/// Limits a pass to the fragments strictly between two depths, for peeling translucent surfaces.
struct DepthWindow {
  const DepthImage* behind = nullptr;    ///< Where this is empty, nothing is drawn.
  const DepthImage* in_front = nullptr;  ///< Where this is empty, there is no far limit.
};

/// Finds and shades the nearest fragment of each pixel. A fragment's depth and colour depend only
/// on its primitive and the view; of equal depths, the mesh's earlier primitive wins.
class Rasteriser {
 public:
  explicit Rasteriser(Device device);
  ~Rasteriser();

  /// Replaces what `image` held.
  void draw(std::span<const Drawable* const> drawables, const View& view, DepthImage& image,
            const DepthWindow& window = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
