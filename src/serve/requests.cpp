// What the hub does for each of a client's messages.

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "scene/scene_json.h"
#include "serve/hub.h"
#include "serve/limits.h"

namespace weft::serve {
namespace {

void check_size(std::string_view what, Extent size, int side, std::int64_t pixels) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > side ||
      size.pixels() > pixels)
    fail("a {} of {}x{} is not possible: it may have 1 to {} pixels a side, and {} in all", what,
         size.width, size.height, side, pixels);
}

void check_count(std::string_view what, std::int64_t count, std::int64_t most) {
  if (count < 1 || count > most) fail("there may be 1 to {} {}, not {}", most, what, count);
}

/// A framed camera has more than a scene may say.
Camera as_in_a_scene(Camera camera) {
  if (!camera.orthographic) camera.height.reset();
  if (camera.position) camera.from.reset();
  return camera;
}

/// Counts a request as open while a copy of the result lives.
std::shared_ptr<void> open_request(const Client& client, std::atomic<int> Client::Owed::*count) {
  if (client.owed->requests >= limits::open_requests)
    fail("{} requests are waiting already", limits::open_requests);
  ++(*client.owed.*count);
  return {nullptr, [owed = client.owed, count](void*) { --(*owed.*count); }};
}

}  // namespace

void Hub::take(Client& client, RequestId, const message::Settings& settings) {
  constexpr double widest_stereo = 30;
  if (settings.name && settings.name->size() > limits::name_bytes)
    fail("a name may have {} bytes at most", limits::name_bytes);
  if (std::abs(settings.stereo.value_or(0)) > widest_stereo)
    fail("the eyes may be {} degrees apart at most", widest_stereo);
  Manner& manner = client.manner;
  manner = {settings.lossless.value_or(manner.lossless), settings.h264.value_or(manner.h264),
            settings.depth.value_or(manner.depth), settings.statistics.value_or(manner.statistics),
            settings.stereo.value_or(manner.stereo)};
  if (!settings.name || settings.name->empty() || settings.name == client.name) return;
  client.name = *settings.name;
  people_changed_ = true;
}

void Hub::take(Client& client, RequestId, const message::View& view) {
  check_size("view", view.size, limits::view_side, limits::view_pixels);
  if (view.camera) validate({.data = {"demo"}, .camera = as_in_a_scene(*view.camera)});
  client.view = view;
}

void Hub::take(Client& client, RequestId, const message::Follow& follow) {
  for (auto id = follow.client; id; id = clients_.at(*id).follows) {
    if (!clients_.contains(*id)) fail("that viewer has left");
    if (id == client.id) fail("that viewer is following you");
  }
  if (client.follows == follow.client) return;
  if (client.follows && client.view) client.view->camera = camera_of(client);
  client.follows = follow.client;
  client.outlet->say(people());
  people_changed_ = true;
}

void Hub::take(Client& client, RequestId id, message::Edit edit) {
  client.require_editor();
  pin_cameras();
  const std::vector<LayerId>& ids = scene_.accepted().ids;
  const std::size_t layer = std::ranges::find(ids, edit.layer) - ids.begin();
  if (layer < status_.reports.size()) pausing_ |= fill_in_steps(edit, status_.reports[layer].steps);
  scene_.propose(std::move(edit),
                 [outlet = client.outlet, id, open = open_request(client, &Client::Owed::requests)](
                     const SharedScene::Outcome& outcome) {
                   const auto& [refusal, added] = outcome;
                   outlet->say(refusal ? reply::error(id, *refusal)
                               : added ? reply::done(id, fmt::format(R"({{"layer":{}}})", *added))
                                       : reply::done(id));
                 });
}

void Hub::take(Client& client, RequestId, const message::Play& play) {
  client.require_editor();
  if (play.playing && status_.times.size() < 2) fail("the data has no time steps to play");
  pin_cameras();
  playing_ = play.playing;
  tell_state();
}

void Hub::take(Client& client, RequestId id, const message::Pick& pick) {
  const bool inside = client.view && pick.x >= 0 && pick.x < client.view->size.width &&
                      pick.y >= 0 && pick.y < client.view->size.height;
  const auto hit = inside && scene_.is_described_by(status_)
                       ? conductor_.pick(camera_of(client), client.view->size, pick.x, pick.y)
                       : std::nullopt;
  if (!hit) return client.outlet->say(reply::done(id));
  const Draft& draft = scene_.accepted();
  ask(client, id,
      {{Question::Kind::values, hit->layer, draft.ids.at(hit->layer), hit->position}, draft.scene});
}

void Hub::take(Client& client, RequestId id, const message::Probe& probe) {
  check_count("points", probe.count, limits::probe_count);
  check_count("fields", std::ssize(probe.fields), limits::probe_fields);
  const Draft& draft = scene_.accepted();
  ask(client, id,
      {{Question::Kind::line, draft.index_of(probe.layer), probe.layer, probe.from, probe.to,
        probe.count},
       draft.scene,
       probe.fields});
}

void Hub::take(Client& client, RequestId id, const message::Histogram& histogram) {
  check_count("bins", histogram.bins, limits::histogram_bins);
  const Draft& draft = scene_.accepted();
  ask(client, id,
      {{.kind = Question::Kind::histogram,
        .layer = draft.index_of(histogram.layer),
        .count = histogram.bins,
        .component = histogram.component},
       draft.scene,
       {histogram.field}});
}

void Hub::take(Client& client, RequestId id, const message::Picture& picture) {
  check_size("picture", picture.size, limits::picture_side, limits::picture_pixels);
  if (client.owed->pictures + client.outlet->pictures_waiting() >= limits::open_pictures)
    fail("{} pictures are on their way already", limits::open_pictures);
  Scene scene = scene_as_seen_by(client);
  scene.size = {picture.size.width, picture.size.height};
  if (picture.samples) scene.samples = picture.samples;
  if (picture.size.pixels() * scene.samples.value_or(1) > limits::picture_samples)
    fail("a picture of {}x{} may have {} samples a pixel at most", picture.size.width,
         picture.size.height, limits::picture_samples / picture.size.pixels());
  ask(client, id, {{Question::Kind::picture}, std::move(scene)});
}

void Hub::take(Client& client, RequestId id, const message::SceneFile&) {
  client.outlet->say(reply::done(id, reply::quoted(scene_to_json(scene_as_seen_by(client)))));
}

void Hub::ask(Client& client, RequestId id, Question question) {
  const bool is_picture = question.terms.kind == Question::Kind::picture;
  const auto count = is_picture ? &Client::Owed::pictures : &Client::Owed::requests;
  questions_.add(client.id, std::move(question),
                 [outlet = client.outlet, id, is_picture,
                  open = open_request(client, count)](Answer answer) mutable {
                   open = nullptr;
                   if (answer.failure) return outlet->say(reply::error(id, *answer.failure));
                   if (!is_picture) return outlet->say(reply::done(id, answer.json));
                   std::string header = reply::picture_header(id, answer.png.size());
                   outlet->send({Outlet::Cargo::picture, std::move(header), std::move(answer.png)});
                 });
}

Scene Hub::scene_as_seen_by(const Client& client) {
  if (!scene_.is_open()) fail("the data is still being opened");
  Scene scene = scene_.accepted().scene;
  if (client.view) scene.size = {client.view->size.width, client.view->size.height};
  scene.camera =
      as_in_a_scene(conductor_.framed(camera_of(client), {scene.size[0], scene.size[1]}));
  // A solver may write further steps.
  if (status_.time && scene.time.kind != TimeChoice::Kind::value)
    scene.time = {TimeChoice::Kind::value, *status_.time};
  return scene;
}

}  // namespace weft::serve
