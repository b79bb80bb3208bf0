#pragma once

#include <cstdint>
#include <memory>

#include "frame/canvas.h"
#include "frame/stage.h"

namespace weft {

/// Draws frames with one group of ranks, whose rank 0 gets the picture. Sort-last, each rank draws
/// what it holds; sort-middle, the surfaces of a band. Both balance the load from frame to frame.
class Painter {
 public:
  /// Draws on the session's device of this moment.
  explicit Painter(const Session& session);
  ~Painter();

  [[nodiscard]] Device device() const { return device_; }

  /// Collective. Draws the samples from `first` up to `end`, and enters what this rank did in the
  /// session's load book. If the view has soundings, the sample nearest to the pixels' centres
  /// gives their nearness. For `track`, see Viewing.
  void paint(Stage& stage, const View& view, Rgba8 background, int samples, int first, int end,
             std::uint64_t track);

  /// See LiveRenderer::rebalance(). The canvas stays as it is. Collective.
  bool rebalance(Stage& stage);

  /// On rank 0, it holds the last frame.
  [[nodiscard]] FrameCanvas& canvas() { return canvas_; }

 private:
  struct State;

  Device device_;
  FrameCanvas canvas_;
  std::unique_ptr<State> state_;
};

}  // namespace weft
