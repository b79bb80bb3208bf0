#include "serve/hub.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "weft/error.h"

namespace weft::serve {
namespace {

using namespace std::chrono_literals;

constexpr auto patience_with_loading = 2s;
constexpr auto least_step_time = 80ms;
constexpr auto least_solver_step_time = 33ms;
constexpr auto particle_step_time = 16667us;
/// Or one client could fill the others' links by changing its name.
constexpr auto least_time_between_people = 100ms;
constexpr auto time_until_rebalance = 300ms;
constexpr auto never = Clock::time_point::max();

}  // namespace

Hub::Hub(Conductor& conductor, Desk& desk, Signals& signals, Scene scene, int ranks,
         std::string view_token)
    : conductor_(conductor),
      desk_(desk),
      signals_(signals),
      ranks_(ranks),
      view_token_(std::move(view_token)),
      scene_(std::move(scene)),
      questions_(std::bind_front(&Conductor::ask, &conductor), [&desk] { desk.wake(); }),
      progress_(reply::progress("", 0)) {}

void Hub::run(const std::function<void()>& on_ready) {
  Clock::time_point ready_by = Clock::now() + patience_with_loading;
  for (Clock::time_point due; !signals_.stop;) {
    due = turn(std::min(due, ready_by));
    if (ready_by != never && (status_.finished || Clock::now() >= ready_by)) {
      ready_by = never;
      on_ready();
    }
  }
}

Clock::time_point Hub::turn(Clock::time_point latest) {
  for (Desk::Event& event : desk_.wait(latest)) handle(event);
  if (signals_.renderer_has_news.exchange(false)) hear_renderer();
  Clock::time_point due = std::min({tell_people(), play(), follow_solver()});
  try_edits();
  // A renderer that builds inside its calls is done by now.
  if (signals_.renderer_has_news.exchange(false)) hear_renderer();
  questions_.ask_next();
  due = std::min(due, move_particles());
  const Clock::time_point drawing = draw_next();
  return std::min({due, drawing, rebalance(drawing != never)});
}

void Hub::handle(Desk::Event& event) {
  if (const auto* arrival = std::get_if<Desk::Arrival>(&event.what)) {
    was_deserted_ = was_deserted_ || clients_.empty();
    Client& client =
        clients_.try_emplace(event.client, event.client, *arrival, desk_).first->second;
    seating_.arrive(client.id, Clock::now());
    client.outlet->say(
        reply::welcome(person_of(client), ranks_, view_token_, wall_ ? &wall_->display : nullptr));
    client.outlet->say(state_.whole());
    if (!status_.task.empty()) client.outlet->say(progress_);
    people_changed_ = true;
    return;
  }
  Client& client = clients_.at(event.client);
  if (const auto* message = std::get_if<Message>(&event.what)) {
    last_heard_ = Clock::now();
    try {
      std::visit([&](const auto& body) { take(client, message->id.value_or(0), body); },
                 message->body);
      if (message->id && std::holds_alternative<message::Follow>(message->body))
        client.outlet->say(reply::done(*message->id));
    } catch (const std::exception& error) {
      client.outlet->say(reply::error(message->id, error.what()));
    }
    return;
  }
  for (auto& [id, other] : clients_)
    if (other.follows == client.id) take(other, 0, message::Follow{});
  if (wall_ && wall_->driver == client.id) stop_driving();
  questions_.forget(event.client);
  seating_.leave(event.client);
  clients_.erase(event.client);
  people_changed_ = true;
}

void Hub::try_edits() {
  if (const auto trial = scene_.next_trial()) {
    // The stream has no alpha, so the background shows.
    Scene scene = trial->scene;
    scene.transparent = false;
    has_new_values_ = was_deserted_ = false;
    is_renewing_ = scene_.is_open() && trial->scene == scene_.accepted().scene;
    conductor_.show(scene, trial->revision, playing_ ? next_time(scene.time) : std::nullopt);
  }
  scene_.pronounce();
}

void Hub::hear_renderer() {
  status_ = conductor_.update();
  if (const auto failure = scene_.hear(status_)) {
    playing_ = false;
    // A solver's every step may fail alike.
    if (std::exchange(last_failure_, *failure) != *failure)
      tell_all(reply::error(std::nullopt, *failure));
  }
  if (status_.finished) last_failure_.clear();
  if (scene_.is_described_by(status_)) described_ = status_;
  // Else each of a solver's steps would bring back the note that a viewer has dismissed.
  if (!is_renewing_)
    for (const std::string& note : status_.notes) tell_all(reply::note(note));
  const std::string progress = reply::progress(
      status_.task, status_.task.empty() ? 0 : std::round(100 * status_.fraction) / 100);
  if (progress != progress_) tell_all(progress_ = progress);
  tell_state();
}

bool Hub::is_settled() const {
  return (status_.finished || status_.failure) && !scene_.is_trying();
}

void Hub::tell_state() {
  if (!scene_.is_open()) return;
  if (const auto change = state_.change(scene_.accepted(), described_, is_settled(), playing_))
    tell_all(*change);
}

Clock::time_point Hub::tell_people() {
  if (!people_changed_) return never;
  if (const auto due = people_told_ + least_time_between_people; Clock::now() < due) return due;
  people_changed_ = false;
  people_told_ = Clock::now();
  tell_all(people());
  return never;
}

reply::Person Hub::person_of(const Client& client) const {
  return {client.id, client.name, client.may_edit, client.follows,
          wall_ && wall_->driver == client.id};
}

std::string Hub::people() const {
  std::vector<reply::Person> all;
  for (const auto& [id, client] : clients_) all.push_back(person_of(client));
  return reply::clients(all);
}

void Hub::tell_all(const std::string& text) {
  for (const auto& [id, client] : clients_) client.outlet->say(text);
}

std::optional<double> Hub::next_time(TimeChoice time) const {
  const std::vector<double>& times = status_.times;
  if (times.size() < 2 || time.kind != TimeChoice::Kind::value) return std::nullopt;
  const auto next = std::ranges::upper_bound(times, time.value);
  return next == times.end() ? times.front() : *next;
}

bool Hub::is_seen() const {
  const auto has_seen = [&](const auto& entry) { return entry.second.feed.has_shown(version()); };
  const WallSight* wall = shown_on_wall();
  return (wall && wall->version == version()) || std::ranges::any_of(clients_, has_seen);
}

Clock::time_point Hub::values_due() const {
  return has_new_values_ && is_settled() && (was_deserted_ || is_seen()) ? next_step_ : never;
}

Clock::time_point Hub::offer_values() {
  has_new_values_ = true;
  return values_due();
}

Clock::time_point Hub::follow_solver() {
  const Clock::time_point due = values_due();
  if (Clock::now() < due) return due;
  next_step_ = Clock::now() + least_solver_step_time;
  pin_cameras();
  scene_.renew();
  return never;
}

// A step stays until the quickest client has seen it. Without clients, time stands still.
Clock::time_point Hub::play() {
  if (!playing_ || !is_settled() || !is_seen()) return never;
  if (Clock::now() < next_step_) return next_step_;
  next_step_ = Clock::now() + least_step_time;
  pin_cameras();
  if (const auto time = next_time({TimeChoice::Kind::value, status_.time.value_or(0)}))
    scene_.propose({message::Edit::Kind::set, std::nullopt, fmt::format(R"({{"time":{}}})", *time)},
                   [this](const SharedScene::Outcome& outcome) {
                     if (!outcome.refusal) return;
                     playing_ = false;
                     tell_all(reply::error(std::nullopt, *outcome.refusal));
                     tell_state();
                   });
  return never;
}

// Likewise. Clients that take no frames leave the ranks asleep.
Clock::time_point Hub::move_particles() {
  const auto has_seen = [&](const auto& entry) {
    return entry.second.feed.has_shown_motion(motion_);
  };
  pausing_ = pausing_ && !is_settled();
  const WallSight* wall = shown_on_wall();
  const bool seen = (wall && wall->motion == motion_) || std::ranges::any_of(clients_, has_seen);
  if (!status_.animated || pausing_ || !seen) return never;
  const Clock::time_point now = Clock::now();
  if (now < next_motion_) return next_motion_;
  next_motion_ = std::max(next_motion_ + particle_step_time, now);
  const Status& moved = conductor_.advance();
  status_.version = moved.version;
  status_.animated = moved.animated;
  for (std::size_t layer = 0; layer < moved.reports.size(); ++layer)
    status_.reports[layer].steps = moved.reports[layer].steps;
  ++motion_;
  return never;
}

// One step at a time, so that input is heard in between.
Clock::time_point Hub::rebalance(bool is_drawing) {
  if (is_drawing && ranks_ > 1) next_rebalance_ = Clock::now() + time_until_rebalance;
  if (!is_settled() || playing_ || status_.animated) return never;
  if (Clock::now() < next_rebalance_) return next_rebalance_;
  try {
    if (!conductor_.rebalance()) next_rebalance_ = never;
  } catch (const Error&) {
    next_rebalance_ = never;  // The next frame that someone waits for will tell.
  }
  return next_rebalance_;
}

Camera Hub::camera_of(const Client& client) const {
  const Client* leader = &client;
  while (leader->follows) leader = &clients_.at(*leader->follows);
  if (leader != &client && !leader->view) leader = &client;
  const Camera& usual = scene_.accepted().scene.camera;
  return leader->view ? leader->view->camera.value_or(usual) : usual;
}

Sight Hub::sight_of(const Client& client) const {
  return {client.view->input,
          camera_of(client),
          client.view->size,
          client.manner,
          version(),
          status_.samples,
          motion_};
}

// A camera that was left open would otherwise chase a dragged slice or isosurface.
void Hub::pin_cameras() {
  for (auto& [id, client] : clients_)
    if (client.view && !client.follows && client.feed.has_shown(sight_of(client)))
      client.view->camera = client.feed.camera();
  pin_wall_camera();
}

Clock::time_point Hub::draw_next() {
  if (!scene_.is_open()) return never;
  const auto settled = is_settled() && !playing_ && !status_.animated
                           ? std::optional(status_.revision)
                           : std::nullopt;
  const Clock::time_point now = Clock::now();
  Clock::time_point due = never;
  Clock::duration* least = nullptr;
  const auto comes_first = [&](Clock::time_point its, Clock::duration& drawn_for) {
    due = std::min(due, its);
    if (its > now) return false;
    // Time spent idle is not saved up.
    drawn_for = std::max(drawn_for, turn_);
    if (!least || drawn_for < *least) least = &drawn_for;
    return least == &drawn_for;
  };
  if (wall_) comes_first(wall_->feed.due(wall_sight(), settled), wall_->drawn_for);
  Client* next = nullptr;
  std::vector<ClientId> waiting;
  for (auto& [id, client] : clients_) {
    const Clock::time_point its = client.view ? client.feed.due(sight_of(client), settled) : never;
    if (comes_first(its, client.drawn_for)) next = &client;
    if (its <= now) waiting.push_back(id);
  }
  if (!least) return due;
  turn_ = *least;
  next ? draw_for(*next, std::move(waiting)) : draw_wall();
  *least += Clock::now() - now;
  return now;
}

}  // namespace weft::serve
