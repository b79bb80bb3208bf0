// Bricks migrate by a new k-d split of the cells that show, which keeps them convex and in order.

#include <algorithm>
#include <cmath>

#include "core/bytes.h"
#include "data/box_trade.h"
#include "data/cost_grid.h"
#include "data/statistics.h"
#include "frame/cargo.h"
#include "render/volume/marcher.h"

namespace weft {
namespace {

/// Rays pass over clear cells, for so much of the cost of those that show.
constexpr double cost_of_clear = 0.03;

Grid grid_in_scene(const BuiltLayer& layer) {
  return {layer.brick->volume().brick().grid.points, layer.brick->volume().to_scene()};
}

bool share_one_grid(std::span<const BuiltLayer> layers) {
  return std::ranges::all_of(layers, [&](const BuiltLayer& layer) {
    return coincide(grid_in_scene(layer), grid_in_scene(layers[0]));
  });
}

/// A box of the leader's cells outside which no sample shows. Collective.
Box cells_that_show(Communicator& ranks, std::span<const BuiltLayer> layers) {
  const Box all = grid_in_scene(layers[0]).cell_box();
  if (!share_one_grid(layers)) return all;
  Bounds shown;
  for (const BuiltLayer& layer : layers) shown.include(layer.brick->volume().shown());
  unite(ranks, {&shown, 1});
  if (shown.empty()) return all;
  return Box{vector_cast<std::int64_t>(shown.low), vector_cast<std::int64_t>(shown.high)}
      .grown(1, 1)
      .within(all);
}

/// The share of some of a volume's cells that may show.
double share_shown(const Volume& volume, const Box& cells) {
  constexpr std::int64_t step = 1 << block_shift;
  const Index3 first = cells.low + Index3{(cells.size().x - 1) % step, (cells.size().y - 1) % step,
                                          (cells.size().z - 1) % step} /
                                       2;
  double shown = 0, all = 0;
  for (Index3 at = first; at.z < cells.high.z; at.z += step)
    for (at.y = first.y; at.y < cells.high.y; at.y += step)
      for (at.x = first.x; at.x < cells.high.x; at.x += step, ++all)
        shown += volume.may_show(at) ? 1 : 0;
  return shown / all;
}

/// How many samples a unit of volume of view space takes around a cube of it, up to a constant.
double sample_density(const View& view, const Rect& area, const Vec3& centre, double side) {
  if (centre.z + side / 2 < view.near_z) return 0;
  const double z = std::max({centre.z, view.near_z, view.orthographic ? centre.z : side});
  const double scale = view.orthographic ? view.focal : view.focal / z;
  const Vec3 at = view.project({centre.x, centre.y, z});
  const auto seen = [half = 0.7 * side * scale](double middle, double low, double high) {
    return std::max(std::min(middle + half, high) - std::max(middle - half, low), 0.0) / (2 * half);
  };
  return scale * scale * seen(at.x, area.left, area.right) * seen(at.y, area.top, area.bottom);
}

class BrickCargo : public Cargo {
 public:
  BrickCargo(const Session& session, std::span<const BuiltLayer> home)
      : session_(session),
        ranks_(session.ranks),
        tiles_(cells_that_show(ranks_, home)),
        now_(home[0].brick->partition()),
        planned_(now_),
        matter_(tiles_.size()),
        corrections_(tiles_.size(), 1) {
    const Box& own = home[0].brick->own_cells();
    const bool one_grid = share_one_grid(home);
    tiles_.for_each_in(own, [&](std::size_t tile, double) {
      const Box cells = tiles_.cells_of(tile).within(own);
      double shown = 0;
      for (const BuiltLayer& layer : one_grid ? home : home.first(1))
        shown = std::max(shown, share_shown(layer.brick->volume(), cells));
      matter_[tile] = static_cast<double>(cells.count()) * std::max(shown, cost_of_clear);
    });
    ranks_.reduce(matter_, Communicator::Reduction::sum);
    for (std::size_t tile = 0; tile < tiles_.size(); ++tile)
      sizes_.push_back(static_cast<double>(tiles_.cells_of(tile).count()));
    for (const BuiltLayer& layer : home)
      grids_.push_back(
          {grid_in_scene(layer), layer.brick->values_on_host().info.bytes_per_element()});
    step_ = home[0].brick->volume().step();
  }

  void weigh(std::span<const BuiltLayer> /*home*/, std::span<const Glance> glances) override {
    const Affine& to_scene = grids_[0].placed.to_world;
    costs_.assign(tiles_.size(), 0);
    for (const auto& [view, samples, track] : glances) {
      const Affine to_view = view.from_world() * to_scene;
      const Rect area = view.area();
      const double cell = std::abs(to_view.determinant());
      const double side = std::cbrt(cell * sizes_[0]);
      for (std::size_t tile = ranks_.rank(); tile < costs_.size(); tile += ranks_.size()) {
        const Box cells = tiles_.cells_of(tile);
        const Vec3 centre = to_view.point(vector_cast<double>(cells.low + cells.high) / 2);
        costs_[tile] += samples * sample_density(view, area, centre, side) * cell * view.unit /
                        step_ * matter_[tile] * corrections_[tile];
      }
    }
    ranks_.reduce(costs_, Communicator::Reduction::sum);
    cell_size_ = cutting_lengths(to_scene, glances);
    ranks_.broadcast(bytes_of(cell_size_));
  }

  [[nodiscard]] std::vector<double> costs() const override { return costs_in(now_); }

  void correct(std::span<const double> factors) override {
    std::vector<double> mixed(tiles_.size());
    for (int rank = 0; rank < ranks_.size(); ++rank)
      tiles_.for_each_in(now_.cells_of(rank), [&](std::size_t tile, double share) {
        mixed[tile] += share * factors[rank];
      });
    for (std::size_t tile = 0; tile < mixed.size(); ++tile) {
      costs_[tile] *= mixed[tile];
      corrections_[tile] *= mixed[tile];
    }
  }

  Plan plan(std::span<const double> shares, double evenness) override {
    planned_ = tiles_.partition(evened(costs_, sizes_, evenness), shares, session_.spare_ranks,
                                cell_size_);
    Plan plan{costs_in(planned_), std::vector<double>(ranks_.size())};
    for (int rank = 0; rank < ranks_.size(); ++rank)
      for (std::size_t layer = 0; layer < grids_.size(); ++layer)
        plan.bytes[rank] += static_cast<double>(planned_brick(layer, rank).stored_points().count() *
                                                grids_[layer].bytes_a_point);
    return plan;
  }

  std::vector<BuiltLayer> move(std::span<const BuiltLayer> home) override {
    now_ = planned_;
    const int me = ranks_.rank();
    std::vector<BuiltLayer> moved;
    for (std::size_t layer = 0; layer < home.size(); ++layer) {
      const BrickLayer& brick = *home[layer].brick;
      const std::vector<Box> held = ranks_.all_gather(brick.volume().brick().stored_points());
      std::vector<Box> wanted(ranks_.size());
      for (int rank = 0; rank < ranks_.size(); ++rank)
        wanted[rank] = planned_brick(layer, rank).stored_points();
      moved.push_back({.brick = std::make_shared<BrickLayer>(
                           session_.device, brick, now_, me, planned_brick(layer, me).cells,
                           trade_boxes(ranks_, brick.values_on_host(), held, wanted))});
    }
    return moved;
  }

 private:
  struct LayerGrid {
    Grid placed;
    std::size_t bytes_a_point;
  };

  [[nodiscard]] std::vector<double> costs_in(const Partition& partition) const {
    std::vector<double> sums;
    for (const Box& box : partition.boxes()) sums.push_back(tiles_.sum(costs_, box));
    return sums;
  }

  [[nodiscard]] Brick planned_brick(std::size_t layer, int rank) const {
    const Grid &placed = grids_[layer].placed, &leader = grids_[0].placed;
    const Box& region = planned_.cells_of(rank);
    return {placed,
            coincide(placed, leader) ? region : cells_covering(placed, leader, region, step_)};
  }

  const Session& session_;
  Communicator& ranks_;
  CostGrid tiles_;
  Partition now_, planned_;
  std::vector<LayerGrid> grids_;
  double step_ = 1;  // in the scene
  Vec3 cell_size_{1, 1, 1};
  // For each tile. Matter is a count of cells, in which clear ones count little.
  std::vector<double> matter_, sizes_, costs_, corrections_;
};

}  // namespace

std::unique_ptr<Cargo> brick_cargo(const Session& session, std::span<const BuiltLayer> home) {
  return std::make_unique<BrickCargo>(session, home);
}

}  // namespace weft
