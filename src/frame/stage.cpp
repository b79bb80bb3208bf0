#include "frame/stage.h"

#include <algorithm>

#include "core/trace.h"

namespace weft {
namespace {

/// The normal, in the scene, of the plane that a layer lies in, if it is flat or nearly so.
std::optional<Vec3> plane_normal(const PlacedLayer& placed) {
  const auto placed_normal = [&](const Affine& map, const Vec3& normal) {
    return normalized((placed.placement * map).for_normals().vector(normal));
  };
  const auto& grid = placed.data.grid;
  if (placed.layer.type == LayerType::slice && !(grid && grid->header().grid.flat()))
    return placed_normal({}, to_vec(placed.layer.normal));
  const Affine frame = grid ? grid->header().grid.to_world : Affine{};
  Vec3 extent = (grid ? grid->header().grid.index_bounds() : placed.data.bounds()).extent();
  for (int axis = 0; axis < 3; ++axis) extent[axis] *= length(frame.axes[axis]);
  const double thin = grid ? 0.05 : 1e-3;
  for (int axis = 2; axis >= 0; --axis)
    if (extent[axis] <= thin * std::min(extent[(axis + 1) % 3], extent[(axis + 2) % 3]))
      return placed_normal(frame, Affine{}.axes[axis]);
  return std::nullopt;
}

Subject subject_of(std::span<const PlacedLayer> layers) {
  Subject subject;
  for (const PlacedLayer& placed : layers)
    subject.bounds.include(placed.data.bounds().transformed(placed.placement));
  if (layers.empty()) return subject;
  subject.stance = layers[0].data.stance();
  const std::optional<Vec3> normal = plane_normal(layers[0]);
  const bool one_plane = normal && std::ranges::all_of(layers, [&](const PlacedLayer& placed) {
                           return plane_normal(placed) == normal;
                         });
  // Several parallel slices would hide each other.
  const auto slices = std::ranges::count(layers, LayerType::slice,
                                         [](const auto& placed) { return placed.layer.type; });
  if (one_plane && slices <= 1) subject.facing = normal;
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
  std::vector<Vec3> points = volumes_.outline(ranks);
  for (const SurfaceLayer& surface : surfaces_)
    std::ranges::copy(surface.outline(ranks), std::back_inserter(points));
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
