#pragma once

#include <mutex>

#include "frame/shape.h"
#include "render/annotate/annotations.h"
#include "render/raster/rasteriser.h"

namespace weft {

/// Any layer but a volume, ready for the rasteriser. Several threads may use it.
class SurfaceLayer {
 public:
  /// A camera looks at a body, if there is one, and lets a backdrop run out of the picture.
  enum class Framing { plain, body, backdrop };

  /// `paint` is not plain, and `shape` takes it. `number` is the layer's place in the scene.
  /// Collective.
  SurfaceLayer(Device device, const PlacedLayer& placed, const Shape& shape,
               const LayerPaint& paint, int number);
  /// Other primitives of the same layer, given on the host. It borrows the textures of `home`.
  SurfaceLayer(const SurfaceLayer& home, Mesh primitives);

  [[nodiscard]] const Mesh& mesh() const { return *mesh_; }
  /// If mesh() lies on the GPU, a copy without textures that is made on first use.
  [[nodiscard]] const Mesh& mesh_on_host() const;
  /// Whether the mesh is a file's own, whose faces may overlap, rather than extracted.
  [[nodiscard]] bool is_from_file() const { return is_from_file_; }
  [[nodiscard]] Framing framing() const { return framing_; }
  [[nodiscard]] bool translucent() const { return translucent_; }
  [[nodiscard]] const std::optional<Legend>& legend() const { return legend_; }
  [[nodiscard]] const Layer& chosen() const { return chosen_; }
  [[nodiscard]] const SurfaceStyle& style() const { return style_; }
  [[nodiscard]] const Affine& placement() const { return placement_; }
  /// Null unless it is a layer of particles, which a ParticleStream draws.
  [[nodiscard]] const ParticleSource* particles() const { return particles_.get(); }

  /// In the scene. Collective.
  [[nodiscard]] std::vector<Vec3> outline(Communicator& ranks) const;

  /// Made on first use, and faster with an `earlier` layer of the same mesh.
  [[nodiscard]] const Drawable& drawable(const SurfaceLayer* earlier = nullptr) const;

 private:
  void color_by(const PlacedLayer& placed, const FieldChoice& choice, double telling_length);

  Device device_;
  Affine placement_;
  Framing framing_;
  Bounds data_bounds_;
  std::shared_ptr<const Mesh> mesh_;
  std::shared_ptr<const ParticleSource> particles_;
  SurfaceStyle style_;
  bool translucent_;
  bool is_from_file_;
  Layer chosen_;
  std::optional<Legend> legend_;
  mutable std::mutex preparing_;
  mutable std::optional<Mesh> on_host_;
  mutable std::optional<Drawable> drawable_;
};

}  // namespace weft
