#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "weft/display.h"

namespace weft::serve {

class Conductor;

/// What a wall should be showing.
struct WallSight {
  Camera camera;
  std::optional<Extent> framed_for;  ///< Unset is the wall itself.
  Pose head;
  std::uint64_t version = 0, motion = 0;  ///< As in Sight.
  int samples_in_motion = 1, samples = 1;

  bool operator==(const WallSight&) const = default;
};

/// What all screens are told of a frame.
struct WallFacts {
  std::int64_t number = 0;
  std::uint64_t revision = 0;
  bool at_rest = false;
  Camera camera;  ///< With nothing left open.
  Pose head;
  std::chrono::duration<double> drawing{};
};

/// Of an output: annotated, with its eyes packed, and never changed again.
using WallPixels = std::shared_ptr<const std::vector<Rgba8>>;

/// The pictures of one sight, drawn as they are needed.
class WallFrame {
 public:
  /// For each output, whether a window shows it.
  using Watched = std::vector<bool>;

  /// The display must outlive it.
  WallFrame(Conductor& conductor, const Display& display, const WallSight& sight, int samples);

  /// Draws the next band of each watched output that is unfinished, all at once. `share` is the
  /// band's part of the height. What the renderer shows must not have changed since the last call.
  void draw(Conductor& conductor, const Watched& watched, double share);
  [[nodiscard]] bool covers(const Watched& watched) const;

  [[nodiscard]] const WallSight& sight() const { return sight_; }
  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] const WallFacts& facts() const { return facts_; }
  /// Null until it is finished.
  [[nodiscard]] const WallPixels& pixels(std::size_t output) const { return sheets_[output].done; }

 private:
  struct Sheet {
    Output output;
    std::vector<std::vector<Rgba8>> eyes;  // the rows so far
    int rows = 0;
    WallPixels done;
  };

  [[nodiscard]] Viewing viewing_for(const Sheet& sheet, std::size_t eye) const;
  void finish(Conductor& conductor, const std::vector<Sheet*>& sheets) const;

  const Display* display_;
  WallSight sight_;
  Camera camera_;  // the sight's; if that names a size to frame it for, so framed
  int samples_;
  WallFacts facts_;
  std::vector<Sheet> sheets_;
};

}  // namespace weft::serve
