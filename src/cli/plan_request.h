#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "weft/plan.h"

namespace weft::cli {

inline constexpr std::array<std::string_view, 4> network_names{"fat-tree", "torus", "dragonfly",
                                                               "free"};
inline constexpr std::array<std::string_view, 3> engine_names{"auto", "simgrid",
                                                              "latency-bandwidth"};

/// The flags of `weft plan`.
struct PlanRequest {
  std::optional<int> ranks;
  std::optional<double> frames_per_second;
  plan::Machine machine;
  plan::Engine engine = plan::Engine::automatic;
  std::optional<double> drawn, spread;

  std::optional<double> triangles;
  double fast_ns = 7, slow_ns = 40;
  double data_scale = 1;
  std::optional<double> memory;  ///< Bytes a rank.
};

/// What `weft plan` finds.
struct PlanResult {
  int ranks = 1;
  plan::Images images;
  plan::Compositing compositing;
  std::optional<plan::Drawing> drawing;
  plan::Forecast frame;  ///< With a drawing.
};

}  // namespace weft::cli
