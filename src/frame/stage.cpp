#include "frame/stage.h"

#include <algorithm>

#include "core/trace.h"
#include "frame/particle_streams.h"

namespace weft {
namespace {

/// Adds a body's outline, and room for the flow around it.
void add_surroundings(std::span<const Vec3> body, std::vector<Vec3>& points) {
  constexpr double wider = 1.4;
  Bounds bounds;
  for (const Vec3& point : body) bounds.include(point);
  for (const Vec3& point : body)
    points.push_back(bounds.center() + (point - bounds.center()) * wider);
}

void add_once(std::vector<Legend>& legends, const std::optional<Legend>& legend) {
  const auto same = [&](const Legend& other) {
    return other.title == legend->title && other.scale == legend->scale;
  };
  if (legend && std::ranges::none_of(legends, same)) legends.push_back(*legend);
}

}  // namespace

Stage::Stage(const Setting& setting, std::vector<BuiltLayer> layers)
    : setting_(setting), layers_(std::move(layers)), volumes_(layers_, setting_.device) {
  for (const BuiltLayer& layer : layers_) {
    if (layer.surface) surfaces_.push_back(layer.surface.get());
    if (layer.look()) add_once(legends_, layer.look()->legend);
    if (layer.rays) add_once(legends_, rays_.emplace_back(layer.rays.get())->legend);
  }
  for (const SurfaceLayer* surface : surfaces_) add_once(legends_, surface->legend());
}

Camera Stage::framed(Communicator& ranks, const Camera& camera, Extent size, bool annotations,
                     bool in_film) {
  const int margin = annotations ? legend_margin(size, legends_.size()) : 0;
  // A film's camera holds still, so it leaves room for whatever may show at other times.
  const bool closely =
      needs_framing(camera) && !setting_.moves && !(in_film && setting_.shaped_by_values);
  return weft::framed(camera, subject(), closely ? outline(ranks) : std::span<const Vec3>(), size,
                      margin);
}

std::span<const Vec3> Stage::outline(Communicator& ranks) {
  if (outline_) return *outline_;
  const TraceSpan span("outline");
  std::vector<Vec3> points;
  const auto add = [&](const auto& layer) {
    if (layer) std::ranges::copy(layer->outline(ranks), std::back_inserter(points));
  };
  for (const BuiltLayer& layer : layers_) {
    add(layer.brick);
    add(layer.cells);
    add(layer.rays);
  }
  using Framing = SurfaceLayer::Framing;
  const auto has = [&](Framing framing) {
    return std::ranges::count(surfaces_, framing, &SurfaceLayer::framing) > 0;
  };
  const bool body_in_flow = has(Framing::body) && has(Framing::backdrop);
  for (const SurfaceLayer* surface : surfaces_) {
    if (!body_in_flow || surface->framing() == Framing::plain)
      add(surface);
    else if (surface->framing() == Framing::body)
      add_surroundings(surface->outline(ranks), points);
  }
  return outline_.emplace(std::move(points));
}

std::size_t Stage::triangles() const {
  std::size_t count = 0;
  for (const SurfaceLayer* surface : surfaces_) count += surface->mesh().triangle_count();
  return count;
}

std::vector<const Drawable*> Stage::drawables(bool translucent) const {
  std::vector<const Drawable*> drawables;
  for (const SurfaceLayer* surface : surfaces_)
    if (surface->translucent() == translucent) drawables.push_back(&surface->drawable());
  for (std::size_t layer = 0; layer < layers_.size(); ++layer)
    if (const ParticleStream* stream = particles_of(layer);
        stream && stream->layer().translucent() == translucent)
      drawables.push_back(&stream->drawable());
  return drawables;
}

const ParticleStream* Stage::particles_of(std::size_t layer) const {
  return particles_ ? particles_->of(layer) : nullptr;
}

std::unique_ptr<Stage> Stage::with(std::vector<BuiltLayer> layers) const {
  auto stage = std::make_unique<Stage>(setting_, std::move(layers));
  stage->particles_ = particles_;
  return stage;
}

void Stage::work_ahead() {
  if (particles_) particles_->work_ahead();
}

}  // namespace weft
