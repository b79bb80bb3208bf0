#pragma once

#include "frame/setting.h"
#include "frame/volume_layers.h"

namespace weft {

class ParticleStream;
class ParticleStreams;

/// A scene's layers at one time, built and ready to be drawn from any camera. Stages share their
/// layers, but each is for one thread.
class Stage {
 public:
  /// There is an entry of `layers` for each of the scene's; those that do not show are empty.
  Stage(const Setting& setting, std::vector<BuiltLayer> layers);

  [[nodiscard]] const Subject& subject() const { return setting_.subject; }
  [[nodiscard]] std::optional<double> time() const { return setting_.time; }
  [[nodiscard]] Device device() const { return setting_.device; }
  [[nodiscard]] const std::vector<BuiltLayer>& layers() const { return layers_; }
  [[nodiscard]] VolumeLayers& volumes() { return volumes_; }
  [[nodiscard]] const std::vector<const RayLayer*>& rays() const { return rays_; }
  [[nodiscard]] const std::vector<Legend>& legends() const { return legends_; }
  /// On this rank.
  [[nodiscard]] std::size_t triangles() const;
  [[nodiscard]] std::vector<const Drawable*> drawables(bool translucent) const;

  /// Adds those, which have taken layers(), to the drawables. They are borrowed.
  void show(ParticleStreams& particles) { particles_ = &particles; }
  /// Null for a layer without particles.
  [[nodiscard]] const ParticleStream* particles_of(std::size_t layer) const;
  /// For drawing only: this stage with others in place of its layers.
  [[nodiscard]] std::unique_ptr<Stage> with(std::vector<BuiltLayer> layers) const;
  /// Collective, at the start of a frame. See ParticleStream::work_ahead().
  void work_ahead();

  /// As weft::framed(), for all that shows. Collective.
  [[nodiscard]] Camera framed(Communicator& ranks, const Camera& camera, Extent size,
                              bool annotations, bool in_film);

 private:
  [[nodiscard]] std::span<const Vec3> outline(Communicator& ranks);

  Setting setting_;
  std::vector<BuiltLayer> layers_;
  VolumeLayers volumes_;
  std::vector<const SurfaceLayer*> surfaces_;
  std::vector<const RayLayer*> rays_;
  ParticleStreams* particles_ = nullptr;
  std::vector<Legend> legends_;
  std::optional<std::vector<Vec3>> outline_;
};

}  // namespace weft
