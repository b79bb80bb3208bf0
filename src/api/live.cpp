#include "weft/live.h"

#include "api/live_builder.h"
#include "api/renderer_state.h"
#include "api/tasks.h"
#include "frame/device_choice.h"
#include "frame/picking.h"
#include "frame/viewings.h"

namespace weft {
namespace {

/// For drawing, whose progress is no news.
Options unheard(Options options) {
  options.on_note = nullptr;
  options.on_progress = nullptr;
  return options;
}

}  // namespace

/// What belongs to the drawing thread, and its way to the builder.
struct LiveRenderer::State {
  LiveBulletin bulletin;
  LiveBuilder builder;
  Crew crew;
  Artist artist{crew.session};
  Ensemble ensemble{crew.session, artist};
  ParticleStreams particles{crew.session};
  std::uint64_t particle_steps = 0;  ///< Each is a version beyond the builder's.
  Edition shown;
  std::optional<Edition> arrived;
  std::uint64_t revision = 0;  ///< The one last given to show().
  Status status;

  State(Communicator& ranks, Options options, std::function<void()> on_change)
      : bulletin(std::move(on_change)),
        builder(ranks, options, bulletin),
        crew(ranks, unheard(std::move(options))) {
    crew.session.gpu = builder.gpu();
    use_named_device(crew.session);
    crew.session.load_book->is_interactive = true;
  }

  void collect() {
    if (auto edition = bulletin.take(crew.session.all_ranks())) arrived = std::move(edition);
  }

  /// Particles that fail are left out, and the rest is still drawn.
  void move_particles(const std::function<void()>& work) {
    try {
      crew.run(work);
    } catch (const Error& error) {
      particles.clear();  // Also in the groups that did not fail.
      if (crew.session.all_ranks().is_root()) bulletin.post_note(error.what());
    }
    status.version = shown.status.version + particle_steps;
    status.animated = particles.moves();
    for (std::size_t layer = 0; layer < status.reports.size(); ++layer)
      if (const ParticleStream* stream = particles.of(layer))
        status.reports[layer].steps = stream->steps();
  }
};

LiveRenderer::LiveRenderer(Communicator& ranks, Options options, std::function<void()> on_change)
    : state_(std::make_unique<State>(ranks, std::move(options), std::move(on_change))) {}

LiveRenderer::~LiveRenderer() = default;

void LiveRenderer::show(const Scene& scene, std::uint64_t revision,
                        std::optional<double> next_time) {
  // Editions would pile up if update() were rarely called.
  state_->collect();
  state_->revision = revision;
  state_->builder.order(LiveOrders::Revision{std::make_shared<Scene>(scene), revision, next_time});
}

const Status& LiveRenderer::update() {
  State& state = *state_;
  state.collect();
  if (state.arrived) {
    state.shown = *std::exchange(state.arrived, std::nullopt);
    state.status = state.shown.status;
    Session& session = state.crew.session;
    if (session.device != state.shown.stage->device()) {
      session.device = state.shown.stage->device();
    }
    Stage& stage = *state.shown.stage;
    stage.show(state.particles);
    state.move_particles([&] { state.particles.take(stage.layers(), ParticleStream::Use::live); });
  }
  if (state.shown.status.revision != state.revision) state.status.finished = false;
  if (state.shown.failed_revision != state.revision) state.status.failure.reset();
  state.bulletin.take_news(state.status);
  return state.status;
}

const Status& LiveRenderer::advance() {
  State& state = *state_;
  if (state.status.animated) {
    ++state.particle_steps;
    state.move_particles([&] { state.particles.step(); });
  }
  return state.status;
}

Camera LiveRenderer::framed(const Camera& camera, Extent size) {
  const Scene& scene = *state_->shown.scene;
  Camera result;
  state_->crew.run([&] {
    result =
        state_->shown.stage->framed(state_->crew.session.ranks, camera, size, scene.annotations,
                                    scene.time.kind == TimeChoice::Kind::all);
  });
  return camera.azimuth ? orbited(result, *camera.azimuth) : result;
}

Shot LiveRenderer::draw(const Viewing& viewing) {
  return std::move(draw(std::span(&viewing, 1)).front());
}

std::vector<Shot> LiveRenderer::draw(std::span<const Viewing> viewings) {
  Stage& stage = *state_->shown.stage;
  std::vector<Shot> shots;
  const auto prepare = [&](std::size_t number) {
    return Motif{stage, *state_->shown.scene, viewings[number]};
  };
  const auto keep = [&](std::size_t number, Shot shot) {
    shot.projection = projection_of(view_of(viewings[number], stage.subject().bounds));
    shots.push_back(std::move(shot));
  };
  state_->crew.run_across_groups([&] { state_->ensemble.draw(viewings, prepare, keep); });
  return shots;
}

int LiveRenderer::groups() const { return state_->crew.session.groups; }

int LiveRenderer::group_of(int rank) const {
  return grouping_of(state_->crew.session).group_of(rank);
}

void LiveRenderer::add_load(double milliseconds) {
  weft::add_load(state_->crew.session, milliseconds);
}

bool LiveRenderer::rebalance() {
  bool goes_on = false;
  state_->crew.run([&] { goes_on = state_->artist.rebalance(*state_->shown.stage); });
  return state_->crew.session.all_ranks().reduce(goes_on, Communicator::Reduction::max) > 0;
}

std::vector<Sticker> LiveRenderer::stickers(const Camera& camera, Extent size) {
  return stickers({camera, size});
}

std::vector<Sticker> LiveRenderer::stickers(const Viewing& viewing) {
  return stickers_of(*state_->shown.stage, *state_->shown.scene, viewing);
}

std::optional<Hit> LiveRenderer::pick(const Camera& camera, Extent size, int x, int y) {
  return pick({camera, size}, x, y);
}

std::optional<Hit> LiveRenderer::pick(const Viewing& viewing, int x, int y) {
  std::optional<Hit> hit;
  state_->crew.run(
      [&] { hit = weft::pick(state_->crew.session, *state_->shown.stage, viewing, x, y); });
  // An outdated surface has the number that its layer once had.
  return hit && hit->layer < state_->status.layers.size() ? hit : std::nullopt;
}

void LiveRenderer::later(std::function<void(Renderer&)> task) {
  state_->builder.order(std::move(task));
}

}  // namespace weft
