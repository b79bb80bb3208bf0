#pragma once

#include <chrono>

#include "api/live_orders.h"
#include "frame/placed_layer.h"

namespace weft {

/// Decides when a builder gives up a revision for a newer one.
///
/// Work that the newest scene can use goes on. Other work gets Options::patience to end, and twice
/// that after each revision that was given up with nothing to show, so that a drag gets results.
class LivePatience {
 public:
  using Clock = std::chrono::steady_clock;

  LivePatience(const Session& session, LiveOrders& orders) : session_(session), orders_(orders) {}

  void begin(std::shared_ptr<const Scene> scene);
  /// Before this, work is on the scene as a whole.
  void work_on(const Plan& plan, std::span<const std::size_t> layers);
  /// Until the next begin(), only closing stops work.
  void end();

  /// For Session::is_outdated.
  [[nodiscard]] bool gives_up();

  // These are collective among all ranks. The first two throw if any rank gives up.

  /// Between two jobs, when nothing would be lost.
  void pause();
  /// After a preview, which is result enough. During a drag, it waits a little for the next scene.
  void pause_after_preview();
  /// After an error: whether giving up was the cause.
  [[nodiscard]] bool gave_up();

 private:
  [[nodiscard]] bool is_spent() const;
  [[nodiscard]] bool is_of_use_to(const Scene& newest) const;
  void give_up_if(bool condition);

  const Session& session_;
  LiveOrders& orders_;
  std::shared_ptr<const Scene> scene_;
  std::vector<Layer> layers_;
  Clock::time_point begun_, ended_;
  bool in_drag_ = false;
  bool gave_up_ = false;
  int fruitless_ = 0;  // revisions of this drag
};

/// The seconds that have passed.
[[nodiscard]] inline double since(LivePatience::Clock::time_point start) {
  return std::chrono::duration<double>(LivePatience::Clock::now() - start).count();
}

}  // namespace weft
