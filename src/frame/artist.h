#pragma once

#include "frame/painter.h"
#include "weft/live.h"

namespace weft {

/// Draws stages, for Renderer and LiveRenderer alike. Of a scene, it reads only the background, the
/// samples and whether it has annotations. Cameras are framed.
class Artist {
 public:
  explicit Artist(const Session& session) : session_(session) {}

  /// See LiveRenderer::draw(). Collective.
  [[nodiscard]] Shot draw(Stage& stage, const Scene& scene, const Viewing& viewing);

  /// At the scene's size, with its annotations; valid until the next call. Collective.
  [[nodiscard]] Picture render(Stage& stage, const Scene& scene, const Camera& camera);

  /// Frees the memory of frames. Collective.
  void put_away() { painter_ = nullptr; }

 private:
  /// Returns the milliseconds spent merging.
  double paint(Stage& stage, const Scene& scene, const View& view, std::optional<int> samples);

  const Session& session_;
  std::unique_ptr<Painter> painter_;
  std::int64_t most_pixels_ = 0;  // of the painter's frames
  int small_frames_ = 0;          // in a row
};

/// Anti-aliasing samples a pixel: the scene's, or else what suits its layers.
[[nodiscard]] inline int samples_of(Stage& stage, const Scene& scene) {
  return scene.samples.value_or(stage.volumes().empty() ? 4 : 1);
}

/// See LiveRenderer::stickers(). Not collective.
[[nodiscard]] std::vector<Sticker> stickers_of(const Stage& stage, const Scene& scene,
                                               const Viewing& viewing);

}  // namespace weft
