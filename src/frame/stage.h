#pragma once

#include <list>

#include "frame/camera.h"
#include "frame/surface_layer.h"
#include "frame/volume_layers.h"

namespace weft {

/// A scene's layers at one time, built and ready to be drawn from any camera.
class Stage {
 public:
  /// Collective.
  Stage(const Session& session, std::vector<PlacedLayer> layers);

  [[nodiscard]] const Subject& subject() const { return subject_; }
  [[nodiscard]] VolumeLayers& volumes() { return volumes_; }
  [[nodiscard]] const std::vector<Legend>& legends() const { return legends_; }
  [[nodiscard]] const LoadedFields& loaded() const { return loaded_; }
  /// Points around all that shows. Collective.
  [[nodiscard]] std::span<const Vec3> outline(Communicator& ranks);
  /// On this rank.
  [[nodiscard]] std::size_t triangles() const;

  [[nodiscard]] std::vector<const Drawable*> drawables(bool translucent);

 private:
  std::vector<PlacedLayer> layers_;
  LoadedFields loaded_;
  VolumeLayers volumes_;
  std::list<SurfaceLayer> surfaces_;
  std::vector<Legend> legends_;
  Subject subject_;
  std::optional<std::vector<Vec3>> outline_;
};

}  // namespace weft
