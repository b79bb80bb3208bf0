#include "weft/live.h"

#include "api/renderer_state.h"
#include "api/tasks.h"
#include "frame/layer_geometry.h"

namespace weft {
namespace {

std::array<double, 6> ends_of(const Bounds& bounds) {
  if (bounds.empty()) return {};
  return {bounds.low.x, bounds.high.x, bounds.low.y, bounds.high.y, bounds.low.z, bounds.high.z};
}

DataReport report_of(Library& library, const DataSpec& spec, const Dataset& data) {
  DataReport report{spec, data.grid ? "grid" : data.cells ? "cells" : "mesh"};
  report.description = describe(library, spec, {});
  return report;
}

}  // namespace

struct LiveRenderer::State {
  Renderer renderer;
  std::function<void()> on_change;
  Scene scene{.layers = std::vector<Layer>()};
  Status status;
  std::vector<float> nearness;

  Renderer::State& inner() { return *renderer.state_; }

  void build(const Scene& next, std::uint64_t revision) {
    Studio& studio = inner().studio;
    Library& library = studio.library();
    Status made{revision, status.version + 1};
    made.bounds = ends_of(studio.set_up(next, 0).subject().bounds);
    made.times = studio.times(next);
    made.time = time_of(library, next, 0);
    for (const PlacedLayer& placed : place_layers(library, next, made.time, Purpose::drawing)) {
      const DataSpec spec = placed.layer.data.value_or(next.data);
      const auto known = std::ranges::find(made.data, spec, &DataReport::spec);
      made.layers.push_back(placed.layer);
      made.reports.push_back({placed.layer, Completeness::full,
                              static_cast<std::size_t>(known - made.data.begin()),
                              ends_of(placed.data.bounds().transformed(placed.placement))});
      if (known != made.data.end()) continue;
      const auto old = std::ranges::find(status.data, spec, &DataReport::spec);
      made.data.push_back(old != status.data.end() ? *old : report_of(library, spec, placed.data));
    }
    made.finished = true;
    status = std::move(made);
    scene = next;
  }

  Scene seen(const Camera& camera, Extent size) const {
    Scene view = scene;
    view.camera = camera;
    view.size = {size.width, size.height};
    return view;
  }
};

LiveRenderer::LiveRenderer(Communicator& ranks, Options options, std::function<void()> on_change)
    : state_(new State{Renderer(ranks, std::move(options)), std::move(on_change)}) {}

LiveRenderer::~LiveRenderer() = default;

void LiveRenderer::show(const Scene& scene, std::uint64_t revision, std::optional<double>) {
  try {
    state_->inner().run([&] { state_->build(scene, revision); });
  } catch (const Error& error) {
    state_->status.failure = error.what();
    state_->status.finished = false;
  }
  if (state_->inner().session.ranks.is_root()) state_->on_change();
}

const Status& LiveRenderer::update() { return state_->status; }

Camera LiveRenderer::framed(const Camera& camera, Extent size) {
  Camera result;
  state_->inner().run([&] {
    Studio& studio = state_->inner().studio;
    studio.set_up(state_->scene, 0);
    result = studio.framed_camera(state_->seen(camera, size));
  });
  return result;
}

Shot LiveRenderer::draw(const Viewing& viewing) {
  Shot shot;
  state_->inner().run([&] {
    Studio& studio = state_->inner().studio;
    const Stage& stage = studio.set_up(state_->scene, 0);
    Scene scene = state_->seen(viewing.camera, viewing.size);
    scene.annotations = false;
    if (viewing.samples) scene.samples = viewing.samples;
    shot.picture = studio.paint(scene, viewing.camera);
    const View view = view_of(viewing.camera, stage.subject().bounds, viewing.size);
    shot.projection = {to_array(view.eye),
                       to_array(view.right),
                       to_array(view.up),
                       to_array(view.forward),
                       view.orthographic,
                       view.orthographic ? view.focal / view.unit : view.focal,
                       view.near_z * view.unit,
                       view.far_z * view.unit};
  });
  state_->nearness.resize(viewing.with_nearness ? shot.picture.pixels.size() : 0);
  shot.nearness = state_->nearness;
  return shot;
}

std::vector<Sticker> LiveRenderer::stickers(const Camera&, Extent) { return {}; }

std::optional<Hit> LiveRenderer::pick(const Camera&, Extent, int, int) { return std::nullopt; }

void LiveRenderer::later(std::function<void(Renderer&)> task) { task(state_->renderer); }

}  // namespace weft
