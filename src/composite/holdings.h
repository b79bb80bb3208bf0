#pragma once

#include <array>

#include "composite/contexts.h"
#include "composite/lent.h"
#include "composite/plan.h"

namespace weft::composite {

/// Where one rank's pixels lie during a pass.
class Holdings {
 public:
  /// Sizes what lies in the workspace, and gives its bytes.
  [[nodiscard]] std::size_t measure(const Pass& pass, const Plan& plan);
  /// `image` is ignored for a deep image, whose rows of the pass are copied to the workspace.
  void place(FrameContext& context, const Pass& pass, const Plan& plan, const Segment& workspace,
             const Lent& image, const Raster& result);

  [[nodiscard]] const Lent& operator[](Holding holding) const {
    return places_[static_cast<int>(holding)];
  }

 private:
  Lent& at(Holding holding) { return places_[static_cast<int>(holding)]; }
  void load_fragments(FrameContext& context, const Pass& pass, const Plan& plan, std::byte* memory);

  std::array<Lent, 4> places_{};
  Turns partial_turns_, finished_turns_;
  std::size_t partial_bytes_ = 0;
  std::vector<PackedRow> directory_;
};

}  // namespace weft::composite
