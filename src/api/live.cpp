#include "weft/live.h"

#include "api/renderer_state.h"
#include "api/tasks.h"
#include "frame/layer_geometry.h"
#include "frame/picking.h"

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
    shot = studio.artist().draw(studio.set_up(state_->scene, 0), state_->scene, viewing);
  });
  return shot;
}

std::vector<Sticker> LiveRenderer::stickers(const Camera& camera, Extent size) {
  const Stage* stage = state_->inner().studio.stage();
  return stage ? stickers_of(*stage, state_->scene, state_->status.time, camera, size)
               : std::vector<Sticker>();
}

std::optional<Hit> LiveRenderer::pick(const Camera& camera, Extent size, int x, int y) {
  std::optional<Hit> hit;
  state_->inner().run([&] {
    hit = weft::pick(state_->inner().session, state_->inner().studio.set_up(state_->scene, 0),
                     camera, size, x, y);
  });
  return hit;
}

void LiveRenderer::later(std::function<void(Renderer&)> task) { task(state_->renderer); }

}  // namespace weft
