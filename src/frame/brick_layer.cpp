#include "frame/brick_layer.h"

#include <algorithm>

#include "core/error.h"
#include "data/outline.h"
#include "frame/field_lookup.h"
#include "frame/layer_geometry.h"
#include "render/volume/marcher.h"

namespace weft {
namespace {

using Reduction = Communicator::Reduction;

const Grid& grid_of(const PlacedLayer& placed) { return placed.data.grid->header().grid; }
Grid placed_grid(const PlacedLayer& placed) {
  return {grid_of(placed).points, placed.placement * grid_of(placed).to_world};
}

/// A layer whose look is settled.
struct Draft {
  const PlacedLayer& placed;
  std::shared_ptr<const BrickLayer> earlier;
  /// Summaries are made on this rank's own brick, which is held so that it is read once.
  std::shared_ptr<LoadedField> own_values;
  VolumeLook look;
};

Draft draft_of(const Session& session, const BrickOrder& order) {
  const PlacedLayer& placed = *order.placed;
  if (order.has_same_look) return {placed, order.earlier, nullptr, order.earlier->look()};
  GridData& grid = *placed.data.grid;
  const FieldChoice choice = shown_field(placed);
  const FieldInfo& info = grid.header().fields[choice.field];
  // For an earlier look, the summaries have been made.
  Draft draft{placed, nullptr, order.earlier ? nullptr : grid.load(choice, grid.brick())};
  const VolumeField field{grid_of(placed), title_of(info, choice.component), whole_numbers(info),
                          grid.range(choice), [&] { return classes_of(placed.data, choice); }};
  draft.look = volume_look(placed, field, session.all_ranks().rank());
  return draft;
}

std::shared_ptr<const BrickLayer> finished(const Session& session, Draft draft, const Brick& brick,
                                           double step) {
  if (const auto& earlier = draft.earlier) {
    const bool fits = earlier->volume().brick().cells == brick.cells && earlier->step() == step;
    if (session.ranks.reduce(fits, Reduction::min) > 0) return earlier;
  }
  if (brick.cells != draft.placed.data.grid->brick().cells) draft.own_values = nullptr;
  auto layer = std::make_shared<BrickLayer>(session.device, draft.placed, brick,
                                            std::move(draft.look), step);
  if (session.ranks.reduce(!layer->volume().shown().empty(), Reduction::max) == 0)
    session.note(why_clear(layer->look().chosen.field, layer->look().style.range));
  return layer;
}

}  // namespace

BrickLayer::BrickLayer(Device device, const PlacedLayer& placed, const Brick& brick,
                       VolumeLook look, double step)
    : look_(std::move(look)),
      step_(step),
      placement_(placed.placement),
      partition_(placed.data.grid->partition()),
      own_cells_(placed.data.grid->brick().cells),
      values_(placed.data.grid->load(shown_field(placed), brick)),
      volume_(volume_of(device, brick)) {}

BrickLayer::BrickLayer(Device device, const BrickLayer& home, Partition partition, int rank,
                       const Box& cells, Field values)
    : look_(home.look_),
      step_(home.step_),
      placement_(home.placement_),
      partition_(std::move(partition)),
      own_cells_(partition_.cells_of(rank)),
      values_(std::make_shared<LoadedField>(std::move(values))),
      volume_(volume_of(device, {home.volume_.brick().grid, cells})) {}

Volume BrickLayer::volume_of(Device device, const Brick& brick) const {
  VolumeStyle style = look_.style;
  style.step = step_;
  return {device, brick, values_->on_host(), values_->on(device), placement_, style};
}

std::vector<Vec3> BrickLayer::outline(Communicator& ranks) const {
  std::vector<Vec3> points =
      outline_above(ranks, volume_.brick(), values_->on_host(), look_.style.transfer.clear_up_to());
  for (Vec3& point : points) point = placement_.point(point);
  return points;
}

std::vector<std::shared_ptr<const BrickLayer>> brick_layers(const Session& session,
                                                            std::span<const BrickOrder> orders) {
  std::vector<Draft> drafts;
  for (const BrickOrder& order : orders) drafts.push_back(draft_of(session, order));
  const PlacedLayer& leader = *std::ranges::max_element(orders, {}, [](const BrickOrder& order) {
                                 return grid_of(*order.placed).point_box().count();
                               })->placed;
  const Brick region = leader.data.grid->brick();
  if (const VolumeStyle style = drafts[0].look.style; style.peaks)
    return {finished(session, std::move(drafts[0]), region, style.step)};

  double step = infinity;
  Bounds all;
  bool one_grid = true;
  for (const Draft& draft : drafts) {
    const PlacedLayer& placed = draft.placed;
    step = std::min(step, draft.look.style.step * mean_scale(placed.placement));
    all.include(grid_of(placed).index_bounds().transformed(placed_grid(placed).to_world));
    one_grid = one_grid && coincide(placed_grid(placed), placed_grid(leader));
  }
  if (length(all.extent()) > 4e6 * step)
    fail("the scene's volumes span over four million steps\n  Give them a larger step.");
  std::vector<std::shared_ptr<const BrickLayer>> layers;
  for (Draft& draft : drafts) {
    const PlacedLayer& placed = draft.placed;
    const Box cells =
        one_grid ? region.cells
                 : cells_covering(placed_grid(placed), placed_grid(leader), region.cells, step);
    const Brick brick{grid_of(placed), cells};
    placed.data.grid->fetch(shown_field(placed).field, brick);
    layers.push_back(
        finished(session, std::move(draft), brick, step / mean_scale(placed.placement)));
  }
  return layers;
}

}  // namespace weft
