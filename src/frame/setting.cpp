#include "frame/setting.h"

#include <algorithm>

#include "frame/cell_layers.h"
#include "weft/scene_keys.h"

namespace weft {
namespace {

/// The normal, in the scene, of the plane that a layer lies in, if it is flat or nearly so.
std::optional<Vec3> plane_normal(const PlacedLayer& placed) {
  const auto placed_normal = [&](const Affine& map, const Vec3& normal) {
    return normalized((placed.placement * map).for_normals().vector(normal));
  };
  const auto& grid = placed.data.grid;
  const Layer& layer = placed.layer;
  if ((layer.type == LayerType::slice && !(grid && grid->header().grid.flat())) ||
      (layer.type == LayerType::glyphs && layer.on_plane))
    return placed_normal({}, to_vec(layer.normal));
  if (const auto& cells = placed.data.cells; cells && placed.patches.empty())
    if (const auto thin = cells->thin_axis()) return placed_normal({}, Affine{}.axes[*thin]);
  const Affine frame = grid ? grid->header().grid.to_world : Affine{};
  Vec3 extent = (grid ? grid->header().grid.index_bounds() : shown_bounds(placed)).extent();
  for (int axis = 0; axis < 3; ++axis) extent[axis] *= length(frame.axes[axis]);
  const double thin = grid ? 0.05 : 1e-3;
  for (int axis = 2; axis >= 0; --axis)
    if (extent[axis] <= thin * std::min(extent[(axis + 1) % 3], extent[(axis + 2) % 3]))
      return placed_normal(frame, Affine{}.axes[axis]);
  return std::nullopt;
}

/// Of all steps, if the layer is part of a film.
Bounds lasting_bounds(const PlacedLayer& placed) {
  const Dataset& data = placed.data;
  return data.cells ? data.cells->lasting_bounds() : data.bounds();
}

/// A clip is seen from the side that it has opened.
Stance stance_of(const PlacedLayer& placed) {
  Stance stance = placed.data.stance();
  const Layer& layer = placed.layer;
  if (layer.type != LayerType::clip) return stance;
  const Vec3 opened = normalized(placed.placement.for_normals().vector(to_vec(layer.normal)));
  if (std::abs(dot(opened, stance.up)) < 0.8) stance.front = layer.invert ? -opened : opened;
  return stance;
}

Subject subject_of(std::span<const PlacedLayer> shown) {
  Subject subject;
  for (const PlacedLayer& placed : shown)
    subject.bounds.include(lasting_bounds(placed).transformed(placed.placement));
  if (shown.empty()) return subject;
  subject.stance = stance_of(shown[0]);
  // A body is seen against the plane of the other layers.
  std::vector<std::optional<Vec3>> normals;
  for (const PlacedLayer& placed : shown)
    if (shown.size() == 1 || !shows_body(placed)) normals.push_back(plane_normal(placed));
  const bool one_plane =
      !normals.empty() && std::ranges::count(normals, normals[0]) == std::ssize(normals);
  // Several parallel slices would hide each other.
  const auto slices = std::ranges::count(shown, LayerType::slice,
                                         [](const auto& placed) { return placed.layer.type; });
  if (one_plane && slices <= 1) subject.facing = normals[0];
  return subject;
}

/// The camera of a film must hold a moving mesh at every step.
bool moves(const PlacedLayer& placed) {
  return lasting_bounds(placed).extent() != placed.data.bounds().extent();
}

bool is_shaped_by_values(const PlacedLayer& placed) {
  const LayerType type = placed.layer.type;
  return type == LayerType::isosurface || type == LayerType::threshold ||
         type == LayerType::volume || is_flow(type);
}

}  // namespace

Setting setting_of(const Plan& plan, Device device) {
  std::vector<PlacedLayer> shown = plan.layers;
  const auto is_hidden = [](const PlacedLayer& placed) { return !placed.layer.visible; };
  if (!std::ranges::all_of(shown, is_hidden)) std::erase_if(shown, is_hidden);
  return {subject_of(shown), plan.time, device, std::ranges::any_of(shown, moves),
          std::ranges::any_of(shown, is_shaped_by_values)};
}

}  // namespace weft
