#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/partial_image.h"
#include "weft/communicator.h"

namespace weft {

/// The names that a Compositor takes, "auto" first.
[[nodiscard]] std::vector<std::string> schedule_names();

/// Merges the ranks' partial images in place: afterwards rank 0's holds the result, and the others'
/// are spent. Images may lie on the GPU. Every call is collective; ranks that disagree on the size
/// or the schedule all throw. With one rank nothing is done.
class Compositor {
 public:
  Compositor(Communicator& ranks, std::string_view schedule);
  ~Compositor();

  /// The smallest depth wins; on a tie, the lowest rank.
  void nearest(DepthImage& image);
  /// `order` lists all ranks from front to back.
  void over(BlendImage& image, std::span<const int> order);
  void maximum(PeakImage& image);

  /// Gives every rank rank 0's `drawn` and depths. Colours stay as they are.
  void share_depth(DepthImage& image);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
