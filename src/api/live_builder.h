#pragma once

#include <thread>

#include "api/live_bulletin.h"
#include "api/live_patience.h"
#include "frame/showcase.h"

namespace weft {

class Studio;

/// One rank's thread that builds a LiveRenderer's layers and runs its tasks.
class LiveBuilder {
 public:
  /// Collective, as the destructor is.
  LiveBuilder(Communicator& ranks, Options options, LiveBulletin& bulletin);
  ~LiveBuilder();
  LiveBuilder(const LiveBuilder&) = delete;
  LiveBuilder& operator=(const LiveBuilder&) = delete;

  /// Collective unless it builds in the background.
  void order(LiveOrders::Order order);

  /// This rank's share of a GPU, which the thread that draws uses too.
  [[nodiscard]] std::shared_ptr<gpu::Share> gpu() const { return session_.gpu; }

 private:
  void work();
  void carry_out(const LiveOrders::Order& order);
  void attempt(const LiveOrders::Revision& revision);
  void build(const LiveOrders::Revision& revision);
  [[nodiscard]] Workshop& begin(const LiveOrders::Revision& revision);
  void preview(const Workshop& workshop, const Workshop::Job& job);
  void read_ahead(double time);
  /// All groups of ranks build the same, and publish it together. This runs a step of that.
  void in_step(const std::function<void()>& work);
  [[nodiscard]] bool in_any_group(bool condition);
  [[nodiscard]] bool is_overdue();
  void publish(bool finished);

  std::unique_ptr<Communicator> ranks_;
  LiveBulletin& bulletin_;
  LiveOrders orders_;
  Renderer renderer_;
  Session& session_;
  Studio& studio_;
  LivePatience patience_{session_, orders_};
  Previews previews_{session_};
  Showcase showcase_;

  Plan spare_;  // keeps the data of a scene without layers open
  Setting setting_;
  Edition next_, last_;
  bool stage_is_finished_ = false;  // that of the last edition
  LivePatience::Clock::time_point published_;
  std::thread thread_;
};

}  // namespace weft
