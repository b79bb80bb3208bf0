#pragma once

#include <functional>

#include "frame/painter.h"
#include "frame/portion.h"
#include "weft/live.h"

namespace weft {

/// All that a picture shows. Of the scene, only the background, the samples and whether it has
/// annotations are read. The camera is framed.
struct Motif {
  Stage& stage;
  const Scene& scene;
  Viewing viewing;
  bool annotated = false;  ///< If the scene is.
};

/// Draws stages with one group of ranks, for Renderer and LiveRenderer alike. After each call, the
/// session's load book says what this rank did.
class Artist {
 public:
  explicit Artist(const Session& session) : session_(session) {}

  /// The Shot has no projection and no loads, and is valid until the next call. Collective.
  [[nodiscard]] Shot draw(const Motif& motif) { return start(motif)(); }
  /// The same, but a GPU may still be at work. The result waits for it, and needs the motif no
  /// more. On a GPU it stays valid through later calls for as long as it is held.
  [[nodiscard]] std::function<Shot()> start(const Motif& motif);

  /// The group's first rank writes to its `easel`, and returns whether that got the nearness.
  /// Collective.
  bool draw_portion(const Motif& motif, const Portion& portion, const Easel& easel);

  /// See LiveRenderer::rebalance(). Collective.
  bool rebalance(Stage& stage) {
    return painter_ && painter_->device() == session_.device && painter_->rebalance(stage);
  }

  /// Frees the memory of frames. Collective.
  void put_away() { painter_ = nullptr; }

 private:
  void paint(const Motif& motif, const View& view, const Portion& portion, const Easel& easel);

  const Session& session_;
  std::unique_ptr<Painter> painter_;
  std::int64_t most_pixels_ = 0;  // of the painter's frames
  int small_frames_ = 0;          // in a row
};

/// Anti-aliasing samples a pixel: the scene's, or else what suits its layers.
[[nodiscard]] inline int samples_of(Stage& stage, const Scene& scene) {
  return scene.samples.value_or(stage.volumes().empty() && stage.rays().empty() ? 4 : 1);
}

[[nodiscard]] Rgba8 background_of(const Scene& scene);
[[nodiscard]] Annotations annotations_of(const Stage& stage, const Scene& scene);

/// Blends the motif's annotations, if it has any, over those windows of its picture.
void annotate(const Motif& motif, std::span<const Rect> windows, Rgba8* picture);

/// See LiveRenderer::stickers(). Not collective.
[[nodiscard]] std::vector<Sticker> stickers_of(const Stage& stage, const Scene& scene,
                                               const Viewing& viewing);

}  // namespace weft
