#include "frame/volume_layers.h"

#include <algorithm>

#include "core/error.h"
#include "data/outline.h"
#include "frame/coloring.h"
#include "frame/field_lookup.h"
#include "frame/volume_look.h"

namespace weft {
namespace {

constexpr int slab_count = 128;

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

}  // namespace

/// A volume layer whose look is settled.
struct VolumeLayers::Plan {
  const PlacedLayer* placed;
  FieldChoice choice;
  /// Summaries are made on this rank's own brick, which is held so that it is read once.
  std::shared_ptr<LoadedField> own_values;
  VolumeStyle style;
};

VolumeLayers::VolumeLayers(const Session& session, std::span<const PlacedLayer> layers,
                           LoadedFields& loaded)
    : device_(session.device) {
  std::vector<Plan> blending;
  for (const PlacedLayer& placed : layers) {
    if (placed.layer.type != LayerType::volume) continue;
    const bool blends = placed.layer.mode != VolumeMode::maximum;
    if (blends && blending.size() + blended_cells_.size() == most_volumes)
      fail("at most {} volume layers can be blended", most_volumes);
    if (blends) blended_bounds_.include(placed.data.bounds().transformed(placed.placement));
    if (!blends || placed.data.cells)
      (blends ? blended_layers_ : peak_layers_)
          .push_back(static_cast<int>(&placed - layers.data()));
    if (placed.data.cells)
      add_cells(session, placed);
    else if (blends)
      blending.push_back(plan(session, placed));
    else
      peaks_.emplace_back(add(session, plan(session, placed), placed.data.grid->brick(), loaded));
  }
  std::ranges::stable_sort(blending, std::greater(), [](const Plan& planned) {
    return grid_of(*planned.placed).point_box().count();
  });
  for (const Plan& planned : blending)
    blended_layers_.push_back(static_cast<int>(planned.placed - layers.data()));
  if (!blending.empty()) add_bricks(session, std::move(blending), loaded);
}

void VolumeLayers::add_cells(const Session& session, const PlacedLayer& placed) {
  CellVolumeLayer& layer = cells_.emplace_back(session, placed);
  if (layer.legend()) legends_.push_back(*layer.legend());
  if (placed.layer.mode == VolumeMode::maximum)
    peaks_.emplace_back(&layer.volume());
  else
    blended_cells_.push_back(&layer.volume());
}

void VolumeLayers::add_bricks(const Session& session, std::vector<Plan> blending,
                              LoadedFields& loaded) {
  const PlacedLayer& leader = *blending[0].placed;
  partition_ = &leader.data.grid->partition();
  region_ = leader.data.grid->brick().cells;
  double step = infinity;
  Bounds all;
  bool one_grid = true;
  for (const Plan& planned : blending) {
    const PlacedLayer& placed = *planned.placed;
    step = std::min(step, planned.style.step * mean_scale(placed.placement));
    all.include(grid_of(placed).index_bounds().transformed(index_to_scene(placed)));
    one_grid = one_grid && same_grid(placed, leader);
  }
  if (length(all.extent()) > 4e6 * step)
    fail("the scene's volumes span over four million steps\n  Give them a larger step.");
  for (Plan& planned : blending) {
    const PlacedLayer& placed = *planned.placed;
    const Brick brick =
        one_grid ? placed.data.grid->brick() : brick_covering(placed, leader, region_, step);
    planned.style.step = step / mean_scale(placed.placement);
    blended_.push_back(add(session, std::move(planned), brick, loaded));
  }
}

VolumeLayers::Plan VolumeLayers::plan(const Session& session, const PlacedLayer& placed) {
  GridData& grid = *placed.data.grid;
  const FieldChoice choice = shown_field(placed);
  const FieldInfo& info = grid.header().fields[choice.field];
  const auto solid = solid_color(placed.layer.color, grid.header().fields, session.ranks.rank());
  Plan planned{&placed, choice, grid.load(choice, grid.brick())};
  const VolumeField field{grid_of(placed), title_of(info, choice.component),
                          info.type < ValueType::float32, grid.range(choice),
                          [&] { return classes_of(placed.data, choice); }};
  planned.style = volume_style(placed.layer, field, solid);
  if (const auto legend = legend_of(field, planned.style)) legends_.push_back(*legend);
  return planned;
}

const Volume* VolumeLayers::add(const Session& session, Plan planned, const Brick& brick,
                                LoadedFields& loaded) {
  const PlacedLayer& placed = *planned.placed;
  GridData& grid = *placed.data.grid;
  if (brick.cells != grid.brick().cells) planned.own_values = nullptr;
  LoadedField& shown = *loaded.emplace_back(grid.load(planned.choice, brick));
  auto volume = std::make_unique<Volume>(session.device, brick, shown.on_host(),
                                         shown.on(session.device), placed.placement, planned.style);
  if (session.ranks.reduce(!volume->shown().empty(), Communicator::Reduction::max) == 0)
    session.note(why_clear(grid.header().fields[planned.choice.field].name, planned.style.range));
  entries_.push_back({std::move(volume), &shown.on_host(), placed.placement,
                      planned.style.transfer.clear_up_to()});
  return entries_.back().volume.get();
}

std::vector<Vec3> VolumeLayers::outline(Communicator& ranks) const {
  std::vector<Vec3> points;
  for (const Entry& entry : entries_)
    for (const Vec3& point :
         outline_above(ranks, entry.volume->brick(), *entry.values, entry.clear_up_to))
      points.push_back(entry.placement.point(point));
  for (const CellVolumeLayer& layer : cells_)
    std::ranges::copy(layer.outline(ranks), std::back_inserter(points));
  return points;
}

void VolumeLayers::march_bricks(const View& view, const DepthImage* opaque,
                                BlendImage& image) const {
  weft::march(device_, blended_, region_, view, opaque, image);
}

Rect VolumeLayers::look_from(const View& view) {
  Rect pixels = footprint(blended_, region_, view);
  for (CellVolume* volume : blended_cells_) pixels = pixels.joined(volume->look_from(view));
  return pixels;
}

std::vector<float> VolumeLayers::slabs(const View& view) const {
  if (blended_cells_.size() + (blended_.empty() ? 0 : 1) < 2) return {};
  const Bounds seen = blended_bounds_.transformed(view.from_world());
  const double front = std::max(seen.low.z, view.near_z);
  std::vector<float> depths;
  for (int slab = 1; slab < slab_count && front < seen.high.z; ++slab) {
    const double z = std::lerp(front, seen.high.z, static_cast<double>(slab) / slab_count);
    depths.push_back(static_cast<float>(-view.project({0, 0, z}).z));
  }
  depths.push_back(empty_depth);
  return depths;
}

void VolumeLayers::march(const View& view, const DepthImage* opaque, const Breaks& breaks,
                         FragmentPool& pool) const {
  int turn = blended_.empty() ? 0 : 1;
  if (!blended_.empty()) weft::march(device_, blended_, region_, view, opaque, breaks, pool);
  for (const CellVolume* volume : blended_cells_) volume->march(opaque, breaks, turn++, pool);
}

void VolumeLayers::march_alone(std::size_t number, const View& view, const DepthImage* opaque,
                               const Breaks& breaks, FragmentPool& pool) const {
  if (number < blended_cells_.size()) return blended_cells_[number]->march(opaque, breaks, 0, pool);
  weft::march(device_, blended_, region_, view, opaque, breaks, pool,
              blended_[number - blended_cells_.size()]);
}

const PaletteEntry* VolumeLayers::march_peaks(std::size_t number, const View& view,
                                              const DepthImage* opaque, PeakImage& image) {
  if (const auto* const* regular = std::get_if<const Volume*>(&peaks_[number])) {
    weft::march_peaks(device_, **regular, view, opaque, image);
    return (*regular)->palette();
  }
  CellVolume& volume = *std::get<CellVolume*>(peaks_[number]);
  volume.look_from(view);
  volume.march_peaks(opaque, image);
  return volume.palette();
}

std::vector<int> VolumeLayers::front_to_back(const View& view) const {
  const Affine to_index = blended_[0]->to_scene().inverse();
  return view.orthographic ? partition_->front_to_back(to_index.vector(-view.forward), 0)
                           : partition_->front_to_back(to_index.point(view.eye), 1);
}

}  // namespace weft
