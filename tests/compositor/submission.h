#pragma once

#include <string>
#include <vector>

#include "laid_array.h"
#include "trial.h"

namespace weft::test {

/// One rank's arguments for one frame, and the memory that they point to. `shot` must outlive it.
class Submission {
 public:
  Submission(const Shot& shot, int rank, Compositor& compositor);
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;

  [[nodiscard]] PendingComposite start(Compositor& compositor) const;
  Composite composite(Compositor& compositor) const;

  /// The first way in which `result` is not what this rank should get. Empty if there is none.
  [[nodiscard]] std::string fault_in(const Composite& result) const;

  Frame frame;
  PartialImage image;
  DeepImage deep;

 private:
  [[nodiscard]] LaidArray lay_colors(const Rect& area, bool bottom_up, const Spacing&) const;
  void draw_pixels(Compositor& compositor);
  void draw_fragments();
  void prepare_output();
  [[nodiscard]] std::vector<Rect> owned_areas() const;
  [[nodiscard]] std::string fault_in(const OutputImage& piece, const Rect& drawn) const;

  const Shot& shot_;
  const Part& part_;
  int rank_;
  std::vector<std::byte> empty_pixel_;
  SharedImage shared_;
  LaidArray colors_, depths_, output_colors_, output_depths_;
  Buffer<std::uint32_t> starts_;
  Buffer<Fragment> fragments_;
};

}  // namespace weft::test
