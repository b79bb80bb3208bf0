#include "weft/situ.h"

#include <algorithm>
#include <exception>

#include "api/started_pictures.h"
#include "core/error.h"
#include "core/parallel.h"
#include "io/held/held_data.h"
#include "serve/stepper.h"
#include "serve/thread_settings.h"
#include "weft/same_scene.h"
#include "weft/scene_keys.h"

namespace weft {

namespace {

/// Whether a field that the layer does not name may be chosen for it.
bool may_choose_field(const Layer& layer) {
  const bool only_colors = layer.type == LayerType::surface || layer.type == LayerType::slice ||
                           layer.type == LayerType::clip;
  return only_colors ? layer.color.field.empty() && !layer.color.solid && !layer.color.by_rank
                     : layer.field.empty();
}

HeldData::Need need_of(const Scene& scene) {
  HeldData::Need need{.in_place = true};
  if (is_held(scene.data.path)) need.fields[scene.data.path];
  for (const Layer& layer : scene.layers.value_or(std::vector<Layer>(1))) {
    const std::string& path = layer.data ? layer.data->path : scene.data.path;
    if (!is_held(path)) continue;
    std::vector<std::string>& names = need.fields[path];
    for (const std::string& name : {layer.field, layer.color.field})
      if (!name.empty()) names.push_back(name);
    if (may_choose_field(layer)) names.emplace_back();
    // Particles take their field along into the next picture.
    need.in_place = need.in_place && !is_flow(layer.type);
  }
  return need;
}

Options holding(Options options, std::shared_ptr<HeldData> held) {
  options.held = std::move(held);
  return options;
}

}  // namespace

struct Situ::State {
  Communicator& ranks;
  Options options;
  // Viewers keep what they are shown across pictures, which so have their own account of the data.
  std::shared_ptr<HeldData> for_pictures = std::make_shared<HeldData>();
  std::shared_ptr<HeldData> for_viewers = std::make_shared<HeldData>();
  Renderer renderer{ranks, holding(options, for_pictures)};
  ThreadTeam team{options.threads > 0 ? options.threads : ranks.fair_thread_count()};
  StartedPictures started{renderer};

  // Of the call that attends to viewers.
  const std::function<void()>* prepare = nullptr;
  const serve::ThreadSettings* solvers_settings = nullptr;
  bool has_read = false;
  std::exception_ptr failure;

  bool values_are_new = true;  ///< They may have changed since they were read for viewers.
  bool has_lingered = false;   ///< On these values.
  std::optional<serve::Stepper> server;

  void gather(HeldData& held, const HeldData::Need& need, Arrays arrays) {
    team.run([&] { held.gather(ranks, need, arrays); });
  }

  /// Returns the least completeness.
  Completeness gather_for(const Scene& scene, Arrays arrays) {
    require_same_scene(ranks, scene);
    const HeldData::Need need = need_of(scene);
    gather(*for_pictures, need, arrays);
    Completeness least = Completeness::full;
    for (const auto& [path, names] : need.fields)
      least = std::min(least, for_pictures->completeness(path));
    return least;
  }

  /// A failure is the solver's to hear of, after the step. The viewers hear of it from the builder.
  void read_for_viewers(const Scene& scene, bool all_fields) {
    HeldData::Need need = need_of(scene);
    need.in_place = false;  // they go on looking while the solver writes
    for (auto& [path, names] : need.fields)
      if (all_fields) names = {""};
    const auto attempt = [&](const std::function<void()>& work) {
      try {
        ranks.together_as_group(work);
      } catch (const Error&) {
        if (!failure) failure = std::current_exception();
      }
    };
    if (!std::exchange(has_read, true) && prepare && *prepare)
      attempt([&] {
        const serve::ThreadSettings solvers(solvers_settings);
        (*prepare)();
      });
    attempt([&] {
      gather(*for_viewers, need,
             std::exchange(values_are_new, false) ? Arrays::changed : Arrays::unchanged);
    });
  }

  template <class Work>
  void attend(const std::function<void()>* preparation, const Work& work) {
    const serve::ThreadSettings settings;
    solvers_settings = &settings;
    prepare = preparation;
    has_read = false;
    failure = nullptr;
    work();
    if (failure) std::rethrow_exception(std::exchange(failure, nullptr));
  }
};

Situ::Situ(Communicator& ranks, Options options) {
  const serve::ThreadSettings settings;
  state_.reset(new State{ranks, std::move(options)});
}

Situ::~Situ() {
  const serve::ThreadSettings settings;
  state_.reset();
}

void Situ::hold(const std::string& name, Held data) {
  const auto lent = std::make_shared<const Held>(std::move(data));
  state_->for_pictures->hold(name, lent);
  state_->for_viewers->hold(name, lent);
  state_->has_lingered = false;
}

void Situ::release(const std::string& name) {
  state_->for_pictures->release(name);
  state_->for_viewers->release(name);
}

void Situ::release_all() {
  state_->for_pictures->release_all();
  state_->for_viewers->release_all();
}

void Situ::set_time(std::optional<double> time) {
  state_->for_pictures->set_time(time);
  state_->for_viewers->set_time(time);
}

SituPicture Situ::render(const Scene& scene, Arrays arrays) {
  const serve::ThreadSettings settings;
  const Completeness completeness = state_->gather_for(scene, arrays);
  return {state_->renderer.render(scene), completeness};
}

void Situ::write(const Scene& scene, const std::string& path, Arrays arrays) {
  const serve::ThreadSettings settings;
  State& state = *state_;
  const auto on_root = [&](const std::function<void()>& work) {
    state.ranks.together([&] {
      if (state.ranks.is_root()) state.team.run(work);
    });
  };
  on_root([&] { check_picture_path(path, scene.transparent); });
  const Picture picture = render(scene, arrays).picture;
  on_root([&] { write_picture(picture, path); });
}

void Situ::start(const Scene& scene, Arrays arrays) {
  const serve::ThreadSettings settings;
  state_->started.start(scene, state_->gather_for(scene, arrays));
}

std::optional<SituPicture> Situ::proceed() {
  const serve::ThreadSettings settings;
  return state_->started.proceed();
}

void Situ::finish(const std::function<void(const SituPicture&)>& take) {
  const serve::ThreadSettings settings;
  state_->started.finish(take);
}

void Situ::keep_view() { state_->renderer.hold(); }

std::vector<RankLoad> Situ::loads() { return state_->renderer.loads(); }

void Situ::with_renderer(const std::function<void(Renderer&)>& use) {
  const serve::ThreadSettings settings;
  State& state = *state_;
  HeldData::Need need;
  for (const std::string& path : state.for_pictures->paths(state.ranks)) need.fields[path] = {""};
  state.gather(*state.for_pictures, need, Arrays::changed);
  state.ranks.together([&] { use(state.renderer); });
}

ServerAddress Situ::serve(const Scene& scene, const ServerOptions& options, double share) {
  State& state = *state_;
  state.ranks.together([&] {
    if (!(share > 0 && share <= 1))
      fail_usage("the viewers' share of the time must be above 0 and at most 1, not {}", share);
    if (state.server) fail_usage("a scene is being served already\n  Stop serving it first.");
  });
  state.values_are_new = true;
  try {
    state.attend(nullptr, [&] {
      state.server.emplace(state.ranks, scene, options, holding(state.options, state.for_viewers),
                           share, std::bind_front(&State::read_for_viewers, &state));
    });
  } catch (...) {
    state.server.reset();
    throw;
  }
  return state.server->address();
}

bool Situ::step(double time, const std::function<void()>& prepare) {
  State& state = *state_;
  set_time(time);
  if (!state.server) return false;
  state.values_are_new = true;
  state.has_lingered = false;
  state.attend(&prepare, [&] { state.server->step(); });
  return state.has_read;
}

void Situ::linger(double seconds, const std::function<void()>& prepare) {
  State& state = *state_;
  if (!state.server) return;
  const bool are_new = state.ranks.reduce(!state.has_lingered, Communicator::Reduction::max) > 0;
  state.values_are_new = state.values_are_new || are_new;
  state.attend(&prepare, [&] { state.server->linger(seconds >= 0 ? seconds : 0, are_new); });
  state.has_lingered = true;
}

int Situ::viewers() const { return state_->server ? state_->server->viewers() : 0; }

const Status& Situ::status() const {
  static const Status none;
  return state_->server ? state_->server->status() : none;
}

void Situ::stop_serving() {
  const serve::ThreadSettings settings;
  state_->server.reset();
}

}  // namespace weft
