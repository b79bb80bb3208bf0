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
Affine index_to_scene(const PlacedLayer& placed) {
  return placed.placement * grid_of(placed).to_world;
}

bool same_grid(const PlacedLayer& a, const PlacedLayer& b) {
  return grid_of(a).points == grid_of(b).points && index_to_scene(a) == index_to_scene(b);
}

/// The cells of `placed` that the samples in `region` of `leader` may touch, or any one cell if
/// there are none. A volume's first and last samples lie up to half a step from their region.
Brick brick_covering(const PlacedLayer& placed, const PlacedLayer& leader,
                     const MarchRegion& region, double step) {
  const Grid& grid = grid_of(placed);
  if (region.empty()) return {grid, {}};
  const Brick any_cell{grid, {{0, 0, 0}, {1, 1, 1}}};
  const Affine to_leader = index_to_scene(leader).inverse() * index_to_scene(placed);
  const Affine gradients = index_to_scene(leader).for_normals();
  const Bounds whole = grid.index_bounds().transformed(to_leader);
  Bounds wanted = bounds_of(region, grid_of(leader), infinity);
  for (int axis = 0; axis < 3; ++axis) {
    const double margin = step * length(gradients.axes[axis]);
    wanted.low[axis] = std::max(wanted.low[axis] - margin, whole.low[axis]);
    wanted.high[axis] = std::min(wanted.high[axis] + margin, whole.high[axis]);
    if (wanted.low[axis] > wanted.high[axis]) return any_cell;
  }
  const Bounds own = wanted.transformed(to_leader.inverse());
  Box cells;
  for (int axis = 0; axis < 3; ++axis) {
    const auto index = [&](double at) {
      return static_cast<std::int64_t>(
          std::clamp<double>(at, 0, static_cast<double>(grid.points[axis] - 1)));
    };
    cells.low[axis] = index(own.low[axis] - 1);
    cells.high[axis] = index(own.high[axis] + 2);
  }
  return cells.empty() ? any_cell : Brick{grid, cells};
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

VolumeStyle with_step(VolumeStyle style, double step) {
  style.step = step;
  return style;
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
      volume_(device, brick, values_->on_host(), values_->on(device), placement_,
              with_step(look_.style, step)) {}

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
    all.include(grid_of(placed).index_bounds().transformed(index_to_scene(placed)));
    one_grid = one_grid && same_grid(placed, leader);
  }
  if (length(all.extent()) > 4e6 * step)
    fail("the scene's volumes span over four million steps\n  Give them a larger step.");
  std::vector<std::shared_ptr<const BrickLayer>> layers;
  for (Draft& draft : drafts) {
    const PlacedLayer& placed = draft.placed;
    const Brick brick =
        one_grid ? placed.data.grid->brick() : brick_covering(placed, leader, region.cells, step);
    layers.push_back(
        finished(session, std::move(draft), brick, step / mean_scale(placed.placement)));
  }
  return layers;
}

}  // namespace weft
