#pragma once

#include "frame/grid_previews.h"
#include "frame/placed_layer.h"
#include "weft/live.h"

namespace weft {

/// Layers that are quick to build, and stand in for slow ones.
struct Preview {
  std::vector<PlacedLayer> layers;
  Completeness completeness;
};

/// Decides whether slow work gets a preview, and which. It keeps coarse grids for the next.
class Previews {
 public:
  /// What a layer has shown so far.
  struct Past {
    bool shows_something = false;
    double seconds = 0;  ///< That this rank took to extract it in full.
  };

  explicit Previews(Session& session) : session_(session) {}

  /// For layers that are built together, at the plan's `time`. Collective.
  [[nodiscard]] std::optional<Preview> of(std::vector<PlacedLayer> layers,
                                          std::optional<double> time, const Past& past);

 private:
  [[nodiscard]] bool is_slow(double seconds) const;
  [[nodiscard]] std::optional<Preview> approximate(std::vector<PlacedLayer> layers);
  [[nodiscard]] std::optional<Preview> partial(PlacedLayer placed, std::optional<double> time);

  Session& session_;
  std::list<CoarseGrid> coarse_;
};

}  // namespace weft
