#pragma once

#include <memory>
#include <span>
#include <vector>

#include "frame/built_layer.h"

namespace weft {

/// A frame that was drawn.
struct Glance {
  View view;
  int samples = 1;
  std::uint64_t track = 0;  ///< See Viewing.
};

/// Layers that migrate together, as small pieces with an estimate of what each costs to draw. The
/// layers as they were built, their `home`, keep all their data, and every move starts from there.
///
/// All ranks make the same calls, and get the same estimates and plans.
class Cargo {
 public:
  /// For each rank.
  struct Plan {
    std::vector<double> costs, bytes;
  };

  virtual ~Cargo() = default;

  /// Estimates the pieces' costs in these frames. Collective.
  virtual void weigh(std::span<const BuiltLayer> home, std::span<const Glance> glances) = 0;
  /// Of the pieces that each rank draws now.
  [[nodiscard]] virtual std::vector<double> costs() const = 0;
  /// From now on, the pieces that each rank draws now cost so many times as much.
  virtual void correct(std::span<const double> factors) = 0;

  /// Gives each rank its share of the costs. `evenness`, from 0 to 1, is how much the size of the
  /// pieces counts instead.
  [[nodiscard]] virtual Plan plan(std::span<const double> shares, double evenness) = 0;
  /// Carries out the last plan, and returns the layers to draw; an empty one stands for its home.
  /// Collective.
  [[nodiscard]] virtual std::vector<BuiltLayer> move(std::span<const BuiltLayer> home) = 0;
};

/// Of one surface layer. Collective.
[[nodiscard]] std::unique_ptr<Cargo> cluster_cargo(const Session& session, const BuiltLayer& home);
/// Of bricks that are marched together, their leader first. Collective.
[[nodiscard]] std::unique_ptr<Cargo> brick_cargo(const Session& session,
                                                 std::span<const BuiltLayer> home);

/// What this rank holds of a surface or a brick.
[[nodiscard]] double bytes_held(const BuiltLayer& layer);

/// Mixes the pieces' shares of the costs with their shares of the sizes.
[[nodiscard]] std::vector<double> evened(std::span<const double> costs,
                                         std::span<const double> sizes, double evenness);

/// How good each axis of `to_world` is to cut across: its length on the screen. Parts that lie side
/// by side hide as much as they did together, and those above each other stay so in an orbit.
[[nodiscard]] Vec3 cutting_lengths(const Affine& to_world, std::span<const Glance> glances);

}  // namespace weft
