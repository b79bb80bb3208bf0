#pragma once

// A LiveRenderer whose builder can be held at a task, and small data for it.

#include <condition_variable>
#include <mutex>

#include "frame/pictures.h"
#include "weft/live.h"

namespace weft::test {

inline constexpr double endless_patience = 1e6;

/// One rank's side. Calls are collective.
class Sitting {
 public:
  Sitting(Communicator& communicator, double patience, Device device = fastest_cpu());
  ~Sitting() { release(); }

  void show(const Scene& scene, std::optional<double> next_time = {});
  /// Waits until the scene last shown is finished, or has failed.
  const Status& settle();
  const Status& settle(const Scene& scene);

  /// Shows a scene, and returns when the builder is held at the first task that begins so.
  const Status& show_until(const Scene& scene, const std::string& task);
  void release();

  /// On rank 0: the tasks since the last call that have reached `fraction`, in order.
  [[nodiscard]] std::vector<std::string> tasks(double fraction = 0);
  /// With the camera and size of the scene last shown. Empty on other ranks.
  [[nodiscard]] Image picture();

  Communicator& ranks;
  std::vector<std::string> notes;

 private:
  const Status& update();
  void hear(std::string_view task, double fraction);

  Scene scene_;
  std::uint64_t revision_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool has_news_ = false;
  std::optional<std::string> hold_at_;
  bool is_held_ = false;
  std::vector<std::pair<std::string, double>> tasks_;

 public:
  LiveRenderer live;  // last, as its thread uses the others
};

/// Runs `work` on 1 rank, and then on 3.
void on_few_ranks(double patience, const std::function<void(Sitting&)>& work);

/// Passes on all ranks but 0, and there if no pixel differs from Renderer::render()'s.
[[nodiscard]] testing::AssertionResult shows(Sitting& sitting, const Scene& scene,
                                             Device device = fastest_cpu());

/// A box of 6 x 6 x 24 cells in 24 pieces at the times 0, 1 and 2, with cell fields `p` and `U`.
[[nodiscard]] DataSpec write_cell_series(const Scratch& scratch);

/// A grid of 20 x 20 x 40 points at those times, with point fields `a` and `b`. It is text, which
/// cannot be skimmed.
[[nodiscard]] DataSpec write_grid_series(const Scratch& scratch);

}  // namespace weft::test
