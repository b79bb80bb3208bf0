#pragma once

#include <optional>

#include "serve/wall.h"

namespace weft::serve {

/// Keeps a wall's pictures up to date, as Feed does a viewer's. All screens and eyes of a frame
/// are drawn from one sight.
class WallFeed {
 public:
  explicit WallFeed(Wall& wall) : wall_(wall) {}

  /// When to call again; if that time has come, draw() has something to do. `settled` is the
  /// revision, if no layer is being built.
  [[nodiscard]] Clock::time_point due(const WallSight& sight, std::optional<std::uint64_t> settled);
  /// Draws a frame or a band. After an exception, nothing is due until the sight changes.
  void draw(Conductor& conductor, const WallSight& sight, std::uint64_t revision);

  /// Null before the first.
  [[nodiscard]] const WallFrame* last_frame() const { return issued_ ? &*issued_ : nullptr; }

 private:
  enum class Task { none, move, repeat, refine };

  [[nodiscard]] Task task_for(const WallSight& sight, std::optional<std::uint64_t> settled) const;
  void move(Conductor& conductor, const WallSight& sight, std::uint64_t revision);
  void refine(Conductor& conductor, const WallSight& sight, std::uint64_t revision);

  Wall& wall_;
  // As due() last found them.
  Wall::Demand demand_;
  Task task_ = Task::none;

  std::optional<WallFrame> issued_, refining_;
  std::optional<std::uint64_t> rested_revision_;  // if `issued_` is at rest
  std::optional<WallSight> failed_;
  Clock::time_point moved_at_;
  double band_share_ = 1;
};

}  // namespace weft::serve
