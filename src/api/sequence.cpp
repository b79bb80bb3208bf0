// Renderer::render() of a sequence.

#include <algorithm>
#include <exception>

#include "api/renderer_state.h"
#include "api/takes.h"
#include "frame/auto_decomposition.h"

namespace weft {
namespace {

using DeliverPicture = std::function<void(std::size_t, const Picture&)>;

/// "auto" times so many takes. The first pays for the start, and the most even of the others
/// counts.
constexpr std::size_t trial_takes = 3;
/// Rank 0 keeps the trial's pictures until its end.
constexpr std::int64_t most_trial_pixels = std::int64_t{1} << 26;

bool is_worth_a_trial(const Session& session, std::size_t count, const Takes::Source& take) {
  if (count <= 2 * trial_takes) return false;
  const Take first = take(0);
  if (!may_copy_data(session, first.scene) || outline_of(first).size.pixels() > most_trial_pixels)
    return false;
  // The first takes must tell how much memory the others need.
  for (std::size_t number = 1; number < count; ++number)
    if (const Scene scene = take(number).scene;
        scene.data != first.scene.data || scene.layers != first.scene.layers)
      return false;
  return true;
}

/// Draws and delivers the first takes, sort-last.
SortLastCosts try_sort_last(Crew& crew, Takes& takes, const DeliverPicture& deliver) {
  const Session& session = crew.session;
  // What the caller does with a picture, perhaps on a thread, would pass for uneven work.
  std::vector<std::pair<Picture, std::vector<Rgba8>>> kept;
  const auto keep = [&](std::size_t, const Shot& shot) {
    const std::span pixels = shot.picture.pixels;
    kept.emplace_back(shot.picture, std::vector(pixels.begin(), pixels.end()));
  };
  SortLastCosts best;
  std::exception_ptr failure;
  try {
    session.ranks.together([&] {
      const double loaded_before = session.load_ms;
      const TraceSpan span("trial");
      takes.draw(0, 1, keep);
      const double start_ms = loaded_before + span.milliseconds();
      for (std::size_t number = 1; number < trial_takes; ++number) {
        takes.draw(number, number + 1, keep);
        const RankLoad& load = session.load_book->last;
        const SortLastCosts costs = costs_of(session, start_ms, load.render_ms + load.composite_ms,
                                             load.render_ms, crew.resident_bytes);
        if (number == 1 || costs.lost_ms() < best.lost_ms()) best = costs;
      }
    });
  } catch (const Error&) {
    failure = std::current_exception();
  }
  for (std::size_t number = 0; session.ranks.is_root() && number < kept.size(); ++number) {
    const auto& [picture, pixels] = kept[number];
    deliver(number, {picture.width, picture.height, pixels});
  }
  session.ranks.check_in();
  if (failure) std::rethrow_exception(failure);
  return best;
}

}  // namespace

void Renderer::render(std::size_t count, const Takes::Source& take, const DeliverPicture& deliver) {
  const Session& session = state_->session;
  Communicator& world = session.all_ranks();
  const Ensemble::Deliver on_root = [&](std::size_t number, const Shot& shot) {
    if (world.is_root()) deliver(number, shot.picture);
  };
  int groups = 1;
  state_->run_across_groups([&] {
    Takes takes(session, state_->studio, count, take);
    if (session.world || state_->studio.is_holding() || !is_worth_a_trial(session, count, take))
      return takes.draw(0, count, on_root);
    const SortLastCosts costs = try_sort_last(*state_, takes, deliver);
    // The device and the kind of data are known only now.
    if (may_copy_data(session, take(0).scene))
      groups = groups_worth_having(costs, count - trial_takes);
    if (groups == 1) takes.draw(trial_takes, count, on_root);
  });
  if (groups == 1) return;

  Renderer copies(world, taking_turns(session, groups));
  State& state = *copies.state_;
  state.run_across_groups(
      [&] { Takes(state.session, state.studio, count, take).draw(trial_takes, count, on_root); });
  state_->take_trace_of(state);
}

}  // namespace weft
