#pragma once

#include "frame/painter.h"

namespace weft {

/// Turns scenes into pictures, building again only what a change of scene outdates. Calls are
/// collective.
class Studio {
 public:
  explicit Studio(Session& session) : session_(session), library_(session) {}

  [[nodiscard]] Library& library() { return library_; }

  /// Loads the scene's data and builds its layers.
  Stage& set_up(const Scene& scene, std::size_t step);

  // These two are for the scene last set up, or one that differs from it only in how it is viewed.
  [[nodiscard]] Camera framed_camera(const Scene& scene) const;
  [[nodiscard]] Picture paint(const Scene& scene, const Camera& framed_camera);

 private:
  /// What the layers are built from.
  struct Content {
    DataSpec data;
    std::optional<std::vector<Layer>> layers;
    std::optional<double> time;
    bool whole_series = false;
    bool operator==(const Content&) const = default;
  };

  void consider_gpu(std::span<const PlacedLayer> layers, const Scene& scene);

  Session& session_;
  Library library_;
  Content content_;
  std::unique_ptr<Stage> stage_;
  std::unique_ptr<Painter> painter_;
  bool explained_device_ = false;
};

}  // namespace weft
