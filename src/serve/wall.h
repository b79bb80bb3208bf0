#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "serve/frame_lock.h"
#include "serve/screen_coder.h"

namespace weft::serve {

/// The browser windows of a display, in frame lock. Their answers are handled on the network's
/// thread, so no swap waits for a frame that is being drawn.
class Wall {
 public:
  struct Demand {
    WallFrame::Watched watched;
    bool takes_new_frame = false;
    bool has_latecomers = false;  ///< Some windows lack the newest frame.
    Clock::time_point deadline;   ///< By which to ask again.
  };

  /// Throws if the display cannot be served. `on_change` is called when demand() may have changed.
  Wall(Display display, std::function<void()> on_change);

  [[nodiscard]] const Display& display() const { return display_; }
  /// Of its outputs.
  [[nodiscard]] std::vector<std::string> names() const;

  /// For Network. The listener must not outlive the wall.
  [[nodiscard]] std::unique_ptr<Listener> greet(std::shared_ptr<Link> link, std::size_t output);

  // For the thread that draws.
  [[nodiscard]] Demand demand();
  /// Sends a new frame, which covers what the last demand() had watched, and numbers it.
  void issue(const WallFrame& frame, std::uint64_t revision, bool at_rest);
  /// Sends the last that was issued to those that lack it.
  void repeat(const WallFrame& frame);

 private:
  class Answers;
  struct Window {
    Window(std::shared_ptr<Link> link, std::size_t number, Extent size)
        : output(number), outlet(std::move(link)), coder(outlet, size) {}

    std::size_t output;
    Outlet outlet;
    ScreenCoder coder;
  };

  // With the mutex held.
  void hand_out(const WallFrame& frame);
  /// Returns whether there were any.
  bool pass_orders_on();

  const Display display_;
  const std::vector<Output> outputs_;
  const std::function<void()> on_change_;

  std::mutex mutex_;
  FrameLock lock_;
  WallFacts newest_;
  FrameLock::Window last_window_ = 0;
  std::map<FrameLock::Window, std::unique_ptr<Window>> windows_;
  std::vector<std::unique_ptr<Window>> gone_;  // the network must not wait for their coders
};

}  // namespace weft::serve
