#include "weft/renderer.h"

#include <algorithm>

#include "api/renderer_state.h"
#include "api/tasks.h"
#include "core/error.h"
#include "core/names.h"
#include "frame/device_choice.h"

namespace weft {
namespace {

constexpr int most_threads = 4096;

void check(const Options& options) {
  if (options.threads < 0 || options.threads > most_threads)
    fail_usage("the number of threads must be from 1 to {}, not {}", most_threads, options.threads);
  if (std::ranges::count(compositor_names(), options.compositor) == 0)
    fail_usage("there is no compositor '{}'{}", options.compositor,
               suggest(options.compositor, compositor_names()));
  if (const std::vector<std::string> ways{"auto", "least-loaded", "regions"};
      std::ranges::count(ways, options.clusters) == 0)
    fail_usage("clusters cannot go by '{}'{}", options.clusters, suggest(options.clusters, ways));
  std::ignore = grouping_for(options, 1);
}

}  // namespace

Renderer::Renderer(Communicator& ranks, Options options) {
  ranks.together([&] {
    check(options);
    ranks.check_in();
    state_ = std::make_unique<State>(ranks, std::move(options));
    use_named_device(state_->session);
  });
}

Renderer::~Renderer() = default;

Description Renderer::describe(const DataSpec& data, TimeChoice time) {
  Description description;
  state_->run([&] {
    Library library(state_->session);
    description = weft::describe(library, data, time);
  });
  return description;
}

std::vector<double> Renderer::times(const Scene& scene) {
  std::vector<double> times;
  state_->run([&] { times = state_->studio.times(scene); });
  return times;
}

std::vector<double> Renderer::refresh(const Scene& scene) {
  std::vector<double> times;
  state_->run_across_groups([&] { times = state_->studio.refresh(scene); });
  return times;
}

void Renderer::hold() { state_->studio.hold(); }

ProbeResult Renderer::probe(const Scene& scene, const Probe& probe, std::size_t step) {
  ProbeResult result;
  state_->run([&] { result = weft::probe(state_->studio.library(), scene, probe, step); });
  return result;
}

ProbeResult Renderer::values_at(const Scene& scene, std::size_t layer, const Triple& position) {
  ProbeResult result;
  state_->run([&] {
    result =
        weft::values_at(state_->session, state_->studio.library(), scene, layer, to_vec(position));
  });
  return result;
}

Distribution Renderer::distribution(const Scene& scene, std::size_t layer, const std::string& field,
                                    std::optional<int> component, int bins) {
  Distribution result;
  state_->run([&] {
    result = weft::distribution(state_->session, state_->studio.library(), scene, layer, field,
                                component, bins);
  });
  return result;
}

void Renderer::extract(const Scene& scene, const std::string& path, std::size_t step) {
  state_->run([&] {
    if (own_group(state_->session) != 0) return;
    Studio& studio = state_->studio;
    weft::extract(state_->session, studio.library(), scene, path,
                  studio.steps_left_out(scene) + step);
  });
}

Timings Renderer::benchmark(const Scene& scene, int frames) {
  Timings timings;
  state_->run_across_groups([&] { timings = weft::benchmark(*state_, scene, frames); });
  return timings;
}

void Renderer::write_trace(const std::string& path) {
  state_->run_across_groups(
      [&] { weft::write_trace(state_->session.all_ranks(), state_->trace, state_->start, path); });
}

}  // namespace weft
