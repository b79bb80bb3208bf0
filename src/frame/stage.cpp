#include "frame/stage.h"

#include <algorithm>

#include "core/trace.h"
#include "frame/cell_layers.h"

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
  // The isosurfaces of a sheet stand upright on it.
  if (const auto& cells = placed.data.cells;
      cells && placed.patches.empty() && layer.type != LayerType::isosurface)
    if (const auto thin = cells->survey().thin_axis) return placed_normal({}, Affine{}.axes[*thin]);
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

/// Adds a body's outline, and room for the flow around it.
void add_surroundings(std::span<const Vec3> body, std::vector<Vec3>& points) {
  constexpr double wider = 1.4;
  Bounds bounds;
  for (const Vec3& point : body) bounds.include(point);
  for (const Vec3& point : body)
    points.push_back(bounds.center() + (point - bounds.center()) * wider);
}

Subject subject_of(std::span<const PlacedLayer> layers) {
  Subject subject;
  for (const PlacedLayer& placed : layers)
    subject.bounds.include(lasting_bounds(placed).transformed(placed.placement));
  if (layers.empty()) return subject;
  subject.stance = stance_of(layers[0]);
  // A body is seen against the plane of the other layers.
  std::vector<std::optional<Vec3>> normals;
  for (const PlacedLayer& placed : layers)
    if (layers.size() == 1 || !shows_body(placed)) normals.push_back(plane_normal(placed));
  const bool one_plane =
      !normals.empty() && std::ranges::count(normals, normals[0]) == std::ssize(normals);
  // Several parallel slices would hide each other.
  const auto slices = std::ranges::count(layers, LayerType::slice,
                                         [](const auto& placed) { return placed.layer.type; });
  if (one_plane && slices <= 1) subject.facing = normals[0];
  return subject;
}

void add_once(std::vector<Legend>& legends, const Legend& legend) {
  const auto same = [&](const Legend& other) {
    return other.title == legend.title && other.scale == legend.scale;
  };
  if (std::ranges::none_of(legends, same)) legends.push_back(legend);
}

}  // namespace

Stage::Stage(const Session& session, std::vector<PlacedLayer> layers)
    : layers_(std::move(layers)),
      volumes_(session, layers_, loaded_),
      subject_(subject_of(layers_)) {
  for (const Legend& legend : volumes_.legends()) add_once(legends_, legend);
  std::size_t plain_layers = 0;
  for (int number = 0; number < std::ssize(layers_); ++number) {
    const PlacedLayer& placed = layers_[number];
    if (placed.layer.type == LayerType::volume || placed.layer.opacity == 0) continue;
    const SurfaceLayer& surface =
        surfaces_.emplace_back(session, placed, number, plain_layers, loaded_);
    if (surface.legend()) add_once(legends_, *surface.legend());
    note_if_empty(session, placed, number, surface.mesh());
  }
}

std::span<const Vec3> Stage::outline(Communicator& ranks) {
  if (outline_) return *outline_;
  const TraceSpan span("outline");
  // The camera of a film must hold a moving mesh at every step.
  const auto moves = [](const PlacedLayer& placed) {
    return lasting_bounds(placed).extent() != placed.data.bounds().extent();
  };
  if (std::ranges::any_of(layers_, moves)) return outline_.emplace();
  std::vector<Vec3> points = volumes_.outline(ranks);
  using Framing = SurfaceLayer::Framing;
  const auto has = [&](Framing framing) {
    return std::ranges::count(surfaces_, framing, &SurfaceLayer::framing) > 0;
  };
  const bool body_in_flow = has(Framing::body) && has(Framing::backdrop);
  for (const SurfaceLayer& surface : surfaces_) {
    if (!body_in_flow || surface.framing() == Framing::plain)
      std::ranges::copy(surface.outline(ranks), std::back_inserter(points));
    else if (surface.framing() == Framing::body)
      add_surroundings(surface.outline(ranks), points);
  }
  return outline_.emplace(std::move(points));
}

std::size_t Stage::triangles() const {
  std::size_t count = 0;
  for (const SurfaceLayer& surface : surfaces_) count += surface.mesh().triangle_count();
  return count;
}

std::vector<const Drawable*> Stage::drawables(bool translucent) {
  std::vector<const Drawable*> drawables;
  for (SurfaceLayer& surface : surfaces_)
    if (surface.translucent() == translucent) drawables.push_back(&surface.drawable());
  return drawables;
}

}  // namespace weft
