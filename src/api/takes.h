#pragma once

#include "frame/studio.h"

namespace weft {

/// A take's Viewing, with a camera that only stands in for the framed one.
[[nodiscard]] Viewing outline_of(const Take& take);

/// A sequence of Renderer::render(), as one studio draws it.
class Takes {
 public:
  using Source = std::function<Take(std::size_t)>;

  /// It borrows all.
  Takes(const Session& session, Studio& studio, std::size_t count, const Source& source)
      : session_(session), studio_(studio), count_(count), source_(source) {}

  /// Draws those from `first` up to `end`, which ascend from call to call. Collective among all
  /// ranks.
  void draw(std::size_t first, std::size_t end, const Ensemble::Deliver& deliver);

 private:
  [[nodiscard]] Motif prepare(std::size_t number);
  void pass_over_until(std::size_t number);

  const Session& session_;
  Studio& studio_;
  std::size_t count_;
  const Source& source_;
  std::size_t seen_ = 0;  // by this group
  Take current_;
};

}  // namespace weft
