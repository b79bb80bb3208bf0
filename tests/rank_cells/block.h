#pragma once

// A block of distorted hexahedra, as a source whose cells are stored in any pieces one likes.

#include <atomic>
#include <functional>

#include "frame/cell_data.h"
#include "support/support.h"

namespace weft::test {

struct Block {
  Index3 cells{6, 5, 4};
  int pieces = 1;
  /// Negative for a hole.
  std::function<int(const Index3&)> piece_of = [](const Index3&) { return 0; };
  /// Whether the cell lies beyond a cut through the block, with points of its own.
  std::function<bool(const Index3&)> detached = [](const Index3&) { return false; };
  double distortion = 0.25;
  Vec3 origin{0, 0, 0};
  std::vector<double> times;
  Vec3 velocity{0, 0, 0};  ///< Of the mesh.

  /// What the source was asked for, by all ranks.
  struct Reads {
    std::atomic<int> cells, points, fields;
  };
  std::shared_ptr<Reads> reads = std::make_shared<Reads>();

  [[nodiscard]] Vec3 position(const Index3& point) const;
  [[nodiscard]] bool has(const Index3& cell) const;
  /// The lattice point nearest to a place.
  [[nodiscard]] Index3 index_at(const Vec3& place) const;
};

/// The fields of a block. `noise` is a random cell field, to which the time is added. The others
/// are linear_flow() at the points, and at the means of the cells' corners.
enum BlockField : std::size_t { noise_field, flow_at_points, flow_in_cells };
[[nodiscard]] float noise_at(const Index3& cell);
[[nodiscard]] Vec3 linear_flow(const Vec3& place);
inline constexpr Vector3<Vec3> flow_gradient{{1, 2, -3}, {0.5, -2, 4}, {7, 1, 1}};

/// The block's one zone, "low", has the cells with x below this.
inline constexpr int low_zone_end = 2;

/// Runs `work` on each of `ranks` threads, at time 0.
void with_cells(const Block& block, int ranks,
                const std::function<void(Communicator&, CellData&)>& work,
                const CellChoice& choice = {}, Device device = fastest_cpu());

}  // namespace weft::test
