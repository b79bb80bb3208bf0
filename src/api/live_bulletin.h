#pragma once

#include <deque>
#include <mutex>

#include "frame/stage.h"
#include "weft/live.h"

namespace weft {

/// All that the drawing thread needs to show a scene as far as it is built.
struct Edition {
  Status status;
  std::uint64_t failed_revision = 0;  ///< The one that `status.failure` is about.
  std::shared_ptr<const Scene> scene = std::make_shared<Scene>();
  std::shared_ptr<Stage> stage = std::make_shared<Stage>(Setting(), std::vector<BuiltLayer>());
};

/// Carries editions and news from the builders to the drawing threads.
class LiveBulletin {
 public:
  explicit LiveBulletin(std::function<void()> on_change) : on_change_(std::move(on_change)) {}

  /// Collective among the builders.
  void post(Communicator& ranks, Edition edition);
  // On rank 0. A fraction of 1 ends the task.
  void post_progress(std::string_view task, double fraction);
  void post_note(std::string_view text);

  /// The newest edition that all ranks have, unless it was taken before. Collective among the
  /// drawing threads.
  [[nodiscard]] std::optional<Edition> take(Communicator& ranks);
  /// Sets the task, the fraction and the notes.
  void take_news(Status& status);

 private:
  void tell() const;

  std::function<void()> on_change_;
  std::mutex mutex_;
  std::deque<Edition> editions_;
  std::size_t common_ = 0;  // on rank 0: how many of those all ranks have
  std::string task_;
  double fraction_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace weft
