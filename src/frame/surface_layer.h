#pragma once

#include "frame/layer_geometry.h"
#include "render/annotate/annotations.h"
#include "render/raster/rasteriser.h"

namespace weft {

/// Any layer but a volume, ready for the rasteriser.
class SurfaceLayer {
 public:
  /// A camera looks at a body, if there is one, and lets a backdrop run out of the picture.
  enum class Framing { plain, body, backdrop };

  /// `number` is the layer's place in the scene, `plain_layers` counts those without a colour so
  /// far. Collective.
  SurfaceLayer(const Session& session, const PlacedLayer& placed, int number,
               std::size_t& plain_layers, LoadedFields& loaded);

  [[nodiscard]] const Mesh& mesh() const { return *mesh_; }
  [[nodiscard]] Framing framing() const { return framing_; }
  [[nodiscard]] bool translucent() const { return translucent_; }
  [[nodiscard]] const std::optional<Legend>& legend() const { return legend_; }

  /// In the scene. Collective.
  [[nodiscard]] std::vector<Vec3> outline(Communicator& ranks) const;

  /// Made on first use.
  [[nodiscard]] const Drawable& drawable();

 private:
  void color_by(const PlacedLayer& placed, const FieldChoice& choice);

  Device device_;
  Affine placement_;
  Framing framing_;
  Bounds data_bounds_;
  Mesh extracted_;
  const Mesh* mesh_ = &extracted_;
  SurfaceStyle style_;
  bool translucent_ = false;
  std::optional<Legend> legend_;
  std::optional<Drawable> drawable_;
};

}  // namespace weft
