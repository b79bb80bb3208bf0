#pragma once

#include "serve/conductor.h"
#include "serve/desk.h"
#include "serve/frame_coder.h"

namespace weft::serve {

/// What a client should be seeing.
struct Sight {
  std::int64_t input;
  Camera camera;
  Extent size;
  Manner manner;
  std::uint64_t version;     ///< Of what is drawn.
  int samples = 1;           ///< A pixel, at rest.
  std::uint64_t motion = 0;  ///< The steps of particles, which `version` leaves out.

  bool operator==(const Sight&) const = default;
};

/// Keeps one client's picture up to date: with a quick frame after each change, and once that has
/// been left alone, with an exact one. This is drawn in bands, so that others get their turns.
class Feed {
 public:
  Feed(Outlet& outlet, Desk& desk, ClientId client);

  /// When draw() has something to do. `settled` is the revision, if no layer is being built.
  [[nodiscard]] Clock::time_point due(const Sight& sight, std::optional<std::uint64_t> settled);
  /// Draws a frame or a band. Errors go to the client.
  void draw(Conductor& conductor, const Sight& sight, std::uint64_t revision);

  // draw() in two halves, for a frame that is drawn along with other clients'. If the second does
  // not follow, draw() may.
  [[nodiscard]] std::vector<Viewing> ask(const Sight& sight, std::uint64_t revision);
  void take(Conductor& conductor, const Sight& sight, std::uint64_t revision,
            const Conductor::Drawn& drawn, Clock::time_point start);

  /// Of the last frame, with nothing left open.
  [[nodiscard]] const std::optional<Camera>& camera() const { return camera_; }
  /// Wherever the particles were.
  [[nodiscard]] bool has_shown(Sight sight) const {
    if (shown_) sight.motion = shown_->motion;
    return camera_ && shown_ == sight;
  }
  [[nodiscard]] bool has_shown_motion(std::uint64_t motion) const {
    return shown_ && shown_->motion == motion;
  }
  [[nodiscard]] bool has_shown(std::uint64_t version) const {
    return shown_ && shown_->version == version;
  }

 private:
  [[nodiscard]] Viewing quick_frame(const Sight& sight, std::uint64_t revision);
  [[nodiscard]] Viewing next_band(const Sight& sight, std::uint64_t revision);
  Frame& begin(const Sight& sight, std::uint64_t revision, Extent size);
  void take_rows(const Sight& sight, const Conductor::Drawn& drawn, Clock::time_point start);
  void end_quick_frame(Conductor& conductor, const Sight& sight);
  void give_up(const Sight& sight, std::uint64_t revision, const std::exception& error);
  void finish(Conductor& conductor, const Sight& sight);

  Outlet& outlet_;
  ClientId client_;
  FrameCoder coder_;
  std::optional<Sight> shown_;
  std::optional<Camera> camera_;
  bool camera_rests_ = false;  // the last two frames had the same
  Stickers stickers_;
  Clock::time_point begun_at_, shown_at_;
  std::uint64_t refined_revision_ = 0;
  Rect rows_;  // that have been asked for
  int refined_rows_ = 0;
  int band_rows_ = 0;
};

}  // namespace weft::serve
