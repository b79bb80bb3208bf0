#pragma once

// Makes an OpenGL program parallel. Link with weft::gl; see docs/opengl.md.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weft/compositor.h"

namespace weft::gl {

struct Gpu {
  std::string name;
  bool software = false;
  std::optional<int> cuda_device;  ///< Its number for CUDA, within CUDA_VISIBLE_DEVICES.
};

/// What EGL offers: CUDA's devices in CUDA's order, then other hardware, then software.
[[nodiscard]] std::vector<Gpu> gpus();

/// An index into gpus(). The ranks of a node take the devices of the first kind there in turn.
[[nodiscard]] int gpu_for(const Communicator& ranks);

/// A context that needs no display, of the newest compatibility profile that the device has. Its
/// default framebuffer has 8-bit RGBA, 24-bit depth and a stencil.
class Context {
 public:
  /// Makes it current on the calling thread. `gpu` indexes gpus().
  Context(int gpu, Extent size);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// It must not be current on another thread.
  void make_current();
  /// Replaces the default framebuffer by one with undefined pixels, and makes the context current.
  void resize(Extent size);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A finished frame.
struct Result {
  Composite composite;  ///< On the host, with the top row first. With depths for `nearest`.
  Extent size;
  PixelFormat format;
};

/// Composites what the ranks have drawn, and puts the result back. It works in the context that is
/// current when it is made, which may be anybody's, from OpenGL 3.3 on. That context must be
/// current for every call and for destruction. Each call leaves OpenGL's state as it found it.
///
/// All ranks submit and finish the same frames. If one cannot, finish() throws on all of them.
class Adapter {
 public:
  static constexpr int most_pending = 8;

  /// Collective.
  explicit Adapter(Communicator& ranks, const CompositorOptions& options = {});
  ~Adapter();
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;

  /// Starts reading the framebuffer that is bound for drawing, and returns. It may then be drawn on
  /// again. The frame lies at its bottom left, and must not be multisampled. The operator is
  /// `nearest`, `over` or `maximum`. Only the pixels of `drawn` are read; see project_box().
  void submit(const Frame& frame, std::optional<Rect> drawn = {});

  /// Frames submitted and not finished.
  [[nodiscard]] int pending() const;
  /// Moves them along without waiting. Returns whether finish() would not wait.
  bool progress();
  /// Waits for the oldest.
  Result finish();

  /// Draws this rank's pieces of a result into the framebuffer that is bound for drawing. With
  /// depths, they replace its colour and depth wherever any rank drew; without, they are blended
  /// over it. `shown` is the part of the frame that lies at its bottom left, if not all of it.
  void draw(const Result& result, std::optional<Rect> shown = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft::gl
