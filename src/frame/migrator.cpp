#include "frame/migrator.h"

#include <algorithm>
#include <utility>

#include "core/gpu_share.h"
#include "core/host_memory.h"

namespace weft {
namespace {

using Reduction = Communicator::Reduction;

constexpr std::size_t sightings_a_track = 4, most_sighted_tracks = 32;
/// A rank is given at most so many times the mean of what the ranks have built.
constexpr double most_times_mean = 4;

bool is_same_view(const View& a, const View& b) {
  return a.eye == b.eye && a.forward == b.forward && a.up == b.up && a.focal == b.focal &&
         a.size == b.size && a.shift == b.shift;
}

/// The strips in which a picture is refined say little about the next whole one, and are all drawn
/// from one partition.
bool is_refinement(const Session& session, const View& view) {
  return session.load_book->is_interactive && session.groups == 1 &&
         view.wanted() != Rect::of(view.size);
}

std::vector<BuiltLayer> layers_at(const Stage& stage, std::span<const int> numbers) {
  std::vector<BuiltLayer> layers;
  for (const int number : numbers) layers.push_back(stage.layers()[number]);
  return layers;
}

}  // namespace

void Migrator::take_stock(Stage& home) {
  std::vector<Lot> lots;
  const auto add = [&](double Effort::*kind, std::vector<int> numbers) {
    Lot& lot = lots.emplace_back(Lot{kind, std::move(numbers)});
    for (const BuiltLayer& layer : layers_at(home, lot.numbers))
      layer.brick ? lot.homes.emplace_back(layer.brick) : lot.homes.emplace_back(layer.surface);
  };
  for (int number = 0; number < std::ssize(home.layers()); ++number) {
    const BuiltLayer& layer = home.layers()[number];
    if (layer.surface && !layer.surface->particles() && !session_.sorts_middle())
      add(&Effort::surfaces, {number});
    if (layer.brick && layer.look()->style.peaks) add(&Effort::bricks, {number});
  }
  if (const VolumeLayers& volumes = home.volumes();
      volumes.blends() && volumes.blends_only_bricks())
    add(&Effort::bricks, volumes.blended_layers());

  const auto is_same = [](const auto& a, const auto& b) { return a.lock() == b.lock(); };
  std::size_t kept = 0;
  const bool any_moved = std::ranges::any_of(lots_, [](auto& lot) { return !lot.moved.empty(); });
  for (Lot& lot : lots)
    for (Lot& old : lots_)
      if (old.numbers == lot.numbers && std::ranges::equal(old.homes, lot.homes, is_same)) {
        lot = std::exchange(old, {});
        ++kept;
        break;
      }
  if (kept != lots.size() || kept != lots_.size()) {
    is_stale_ = true;
    had_moved_ = any_moved;
    has_failed_ = false;
    judge_.count_new_layers();
  }
  lots_ = std::move(lots);
}

std::unique_ptr<Stage> Migrator::arrange(Stage& home, const Glance& glance, bool idle,
                                         double& milliseconds) {
  take_stock(home);
  if (is_due(glance)) {
    // Only a failure to migrate, such as for want of memory, may be caught here.
    session_.ranks.check_in();
    bool moved = false;
    double spent = 0;
    try {
      const Stopwatch watch(spent);
      session_.ranks.together([&] { moved = migrate(home, glance, idle); });
    } catch (const Error& error) {
      for (Lot& lot : lots_) lot.cargo = nullptr, lot.moved.clear();
      has_failed_ = true;
      session_.note(fmt::format("the load stays uneven: {}", error.what()));
    }
    judge_.count_try(moved);
    if (moved) sightings_.clear(), is_untimed_ = true, milliseconds += spent;
  }

  std::vector<BuiltLayer> layers = home.layers();
  for (const Lot& lot : lots_)
    for (std::size_t i = 0; i < lot.moved.size(); ++i)
      if (!lot.moved[i].empty()) layers[lot.numbers[i]] = lot.moved[i];
  // Whether any has moved differs among the ranks, but both stages draw alike.
  return layers == home.layers() ? nullptr : home.with(std::move(layers));
}

bool Migrator::is_due(const Glance& glance) const {
  if (lots_.empty() || sightings_.empty() || has_failed_ || !judge_.has_waited()) return false;
  if (session_.load_book->is_interactive)
    return !is_stale_ && judge_.is_uneven() && !is_refinement(session_, glance.view) &&
           is_at_rest(glance) && sightings_.size() >= 2 * resting_.size();
  if (is_stale_) return judge_.layers_are_fleeting() && (had_moved_ || judge_.is_uneven());
  return judge_.is_uneven() && sightings_.size() >= 2;
}

bool Migrator::is_at_rest(const Glance& glance) const {
  const auto last = std::ranges::find(resting_, glance.track, &Glance::track);
  return last != resting_.end() && is_same_view(last->view, glance.view);
}

// The screens of a wall, both eyes and other viewers are balanced together, as long as they draw.
void Migrator::follow_track(const Glance& glance) {
  const auto last = std::ranges::find(resting_, glance.track, &Glance::track);
  if (!is_at_rest(glance)) {
    // Tracks that have not drawn since this one last did are of viewers who have left or stopped.
    if (last != resting_.end()) resting_.erase(resting_.begin(), last);
    sightings_.clear();
    judge_.forgive();
  }
  std::erase_if(resting_, [&](const Glance& other) { return other.track == glance.track; });
  if (resting_.size() == most_sighted_tracks) resting_.erase(resting_.begin());
  resting_.push_back(glance);
}

void Migrator::observe(const Glance& glance, const Effort& mine) {
  if (lots_.empty() || is_refinement(session_, glance.view)) return;
  const bool is_interactive = session_.load_book->is_interactive;
  const bool was_stale = std::exchange(is_stale_, false);
  if (was_stale) sightings_.clear();
  if (is_interactive) follow_track(glance);
  if (is_interactive && was_stale) judge_.forgive();
  sightings_.push_back({glance, mine});
  const std::size_t tracks = std::max<std::size_t>(resting_.size(), 1);
  while (sightings_.size() > sightings_a_track * tracks) sightings_.pop_front();
  if (sightings_.size() >= 2 * tracks) is_untimed_ = false;

  // One slow frame is no reason to move, nor are ranks that are slow in turn.
  std::vector<Effort> efforts{mean_effort(0, sightings_.size())};
  for (std::size_t end = sightings_.size(); end >= tracks; end -= tracks)
    efforts.push_back(mean_effort(end - tracks, end));
  const std::vector<FrameTime> frames = frame_times(session_.ranks, efforts, session_.spare_ranks);
  judge_.count_frame(frames[0].slowest, std::ranges::min(frames, {}, &FrameTime::excess).excess());
}

std::vector<Glance> Migrator::trials(Stage& home) {
  take_stock(home);
  const bool is_worth = !lots_.empty() && !has_failed_ && !is_stale_ && !judge_.is_weary() &&
                        (judge_.is_uneven() || is_untimed_ || sightings_.size() < resting_.size());
  return is_worth ? resting_ : std::vector<Glance>();
}

Effort Migrator::mean_effort(std::size_t first, std::size_t end) const {
  Effort mean;
  for (const auto kind : {&Effort::surfaces, &Effort::bricks, &Effort::caller})
    if (kind == &Effort::caller || std::ranges::count(lots_, kind, &Lot::kind) > 0)
      for (std::size_t i = first; i < end; ++i)
        mean.*kind += sightings_[i].effort.*kind / static_cast<double>(end - first);
  return mean;
}

std::array<PassTimes, Migrator::kinds.size()> Migrator::times() const {
  const std::vector<Effort> efforts = session_.ranks.all_gather(mean_effort(0, sightings_.size()));
  const auto all = [&](double Effort::*kind) {
    std::vector<double> times(efforts.size());
    std::ranges::transform(efforts, times.begin(), kind);
    return times;
  };
  std::array<PassTimes, kinds.size()> passes;
  for (std::size_t i = 0; i < kinds.size(); ++i)
    passes[i] = {all(kinds[i]), std::vector<double>(efforts.size()), session_.spare_ranks};
  // The pass with the most to give makes room for the caller's work.
  std::ranges::max_element(passes, {}, &PassTimes::even)->fixed = all(&Effort::caller);
  return passes;
}

/// The bytes that any rank may be given. While they arrive they are there up to three times.
double Migrator::room() const {
  Communicator& ranks = session_.ranks;
  const auto in_group = static_cast<int>(ranks.reduce(ranks.rank_on_node() + 1, Reduction::max));
  double room =
      memory::available(std::min(in_group * session_.groups, session_.all_ranks().size())) / 5;
  if (session_.device == Device::cuda && session_.gpu)
    room = std::min(room, static_cast<double>(session_.gpu->room()));
  return ranks.reduce(room, Reduction::min);
}

bool Migrator::migrate(const Stage& home, const Glance& glance, bool idle) {
  const TraceSpan span("migrate");
  Communicator& ranks = session_.ranks;
  const auto passes = times();
  std::vector<Glance> glances{glance};
  if (!is_stale_) {
    glances.clear();
    for (const Sighting& sighting : sightings_) glances.push_back(sighting.glance);
  }

  const double room = this->room();
  std::vector<Lot*> moving;
  double slowest = 0, bytes = 0;
  for (const PassTimes& pass : passes) slowest += pass.slowest();
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    std::vector<Lot*> lots;
    double held = 0;
    for (Lot& lot : lots_) {
      if (lot.kind != kinds[kind]) continue;
      lots.push_back(&lot);
      for (const int number : lot.numbers) held += bytes_held(home.layers()[number]);
    }
    // A mesh on a GPU is read back whole to be weighed.
    const bool is_read_back = session_.device == Device::cuda && kinds[kind] == &Effort::surfaces;
    const bool fits = ranks.reduce(is_read_back ? held : 0, Reduction::max) <= room;
    const double mean = ranks.reduce(held, Reduction::sum) / (ranks.size() - session_.spare_ranks);
    const PassTimes& pass = passes[kind];
    const double hope = is_stale_ ? pass.slowest() : pass.slowest() - pass.even();
    if (lots.empty() || !fits || !judge_.pays(mean / 4, slowest, hope, idle)) continue;

    std::vector<Cargo*> cargoes;
    for (Lot* lot : lots) {
      const std::vector<BuiltLayer> layers = layers_at(home, lot->numbers);
      if (!lot->cargo)
        lot->cargo =
            layers[0].brick ? brick_cargo(session_, layers) : cluster_cargo(session_, layers[0]);
      lot->cargo->weigh(layers, glances);
      cargoes.push_back(lot->cargo.get());
    }
    const PassPlan plan =
        plan_pass(cargoes, pass, !is_stale_, std::min(most_times_mean * mean, room - bytes));
    if (!judge_.pays(plan.bytes, slowest, plan.before - plan.after, idle)) continue;
    for (std::size_t i = 0; i < lots.size(); ++i)
      if (plan.moves[i]) moving.push_back(lots[i]);
    bytes += plan.bytes;
  }
  if (moving.empty()) return false;

  double milliseconds = 0;
  for (Lot* lot : moving) {
    const Stopwatch watch(milliseconds);
    lot->moved.clear();
    lot->moved = lot->cargo->move(layers_at(home, lot->numbers));
  }
  judge_.count_move(bytes, ranks.reduce(milliseconds, Reduction::max));
  return true;
}

}  // namespace weft
