#pragma once

#include "serve/questions.h"
#include "weft/live.h"

namespace weft::serve {

/// Lets rank 0 use a LiveRenderer as if it were alone: each call is broadcast, and repeated by the
/// other ranks. Those know nothing of clients, and sleep in between.
class Conductor {
 public:
  struct Drawn {
    std::vector<Shot> shots;
    Camera camera;  ///< As framed.
  };

  /// Collective.
  Conductor(Communicator& ranks, Options options, std::function<void()> on_change);

  /// It is called on all ranks before data is read for a scene, or for a question about it.
  using BeforeReading = std::function<void(const Scene&, bool is_question)>;
  void call_before_reading(BeforeReading call) { before_reading_ = std::move(call); }
  /// As of the last update(), which there has been. On any rank.
  [[nodiscard]] const Status& status() const { return *status_; }

  /// For all ranks but 0. Returns at its next end().
  void follow();

  // For rank 0.
  void show(const Scene& scene, std::uint64_t revision, std::optional<double> next_time);
  const Status& update();
  const Status& advance();
  [[nodiscard]] bool rebalance();
  [[nodiscard]] Camera framed(const Camera& camera, Extent size);
  /// All get the first one's camera, framed for a picture of `framed_for`.
  [[nodiscard]] Drawn draw(std::span<const Viewing> viewings, Extent framed_for);
  /// Each has its own camera, which is framed.
  [[nodiscard]] std::vector<Shot> draw(std::span<const Viewing> viewings) {
    return draw(viewings, {}).shots;
  }
  [[nodiscard]] int groups() const { return live_.groups(); }
  [[nodiscard]] std::vector<Sticker> stickers(const Viewing& viewing);
  [[nodiscard]] std::optional<Hit> pick(const Camera& camera, Extent size, int x, int y);
  /// `reply` is called later, on another thread.
  void ask(const Question& question, std::function<void(Answer)> reply);
  void end();

 private:
  struct Order;
  void give(Order order, std::string text = {});
  void pass_on(Order& order, std::string& text);
  void obey(const Order& order, const std::string& text);

  Communicator& ranks_;
  LiveRenderer live_;
  BeforeReading before_reading_;
  // What obey() takes and leaves on rank 0.
  std::function<void(Answer)> reply_;
  const Status* status_ = nullptr;
  bool may_rebalance_ = false;
  Drawn drawn_;
  std::optional<Hit> hit_;
};

}  // namespace weft::serve
