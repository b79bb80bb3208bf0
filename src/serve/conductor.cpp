#include "serve/conductor.h"

#include <cstring>
#include <sstream>
#include <utility>

#include "core/bytes.h"
#include "scene/scene_json.h"
#include "weft/error.h"

namespace weft::serve {

struct Conductor::Order {
  enum class Kind { show, update, advance, rebalance, frame, draw, pick, ask, end };
  Kind kind;
  Viewing viewing;
  Extent framed_for;
  int x = 0, y = 0;
  std::uint64_t revision = 0;
  std::optional<double> next_time;
  Question::Terms terms{};
  /// A scene or viewings; for a question, it and the names of fields, each ended by a zero byte.
  bool has_text = false;
};

Conductor::Conductor(Communicator& ranks, Options options, std::function<void()> on_change)
    : ranks_(ranks), live_(ranks, std::move(options), std::move(on_change)) {}

void Conductor::pass_on(Order& order, std::string& text) {
  order.has_text = !text.empty();
  ranks_.rest();
  ranks_.broadcast(bytes_of(order));
  if (order.has_text) text = ranks_.broadcast_text(std::move(text));
}

void Conductor::give(Order order, std::string text) {
  pass_on(order, text);
  ranks_.together([&] { obey(order, text); });
}

void Conductor::follow() {
  for (Order order{}; order.kind != Order::Kind::end;) {
    std::string text;
    pass_on(order, text);
    try {
      ranks_.together([&] { obey(order, text); });
    } catch (const Error&) {
      continue;  // Rank 0 has the same error, and tells the client.
    }
  }
}

void Conductor::obey(const Order& order, const std::string& text) {
  switch (order.kind) {
    case Order::Kind::show: {
      const Scene scene = scene_from_json(text);
      if (before_reading_) before_reading_(scene, false);
      return live_.show(scene, order.revision, order.next_time);
    }
    case Order::Kind::update: status_ = &live_.update(); return;
    case Order::Kind::advance: status_ = &live_.advance(); return;
    case Order::Kind::rebalance: may_rebalance_ = live_.rebalance(); return;
    case Order::Kind::frame:
      drawn_.camera = live_.framed(order.viewing.camera, order.framed_for);
      return;
    case Order::Kind::draw: {
      std::vector<Viewing> viewings(text.size() / sizeof(Viewing));
      std::memcpy(static_cast<void*>(viewings.data()), text.data(), text.size());
      if (order.framed_for != Extent{}) {
        drawn_.camera = live_.framed(viewings.front().camera, order.framed_for);
        for (Viewing& viewing : viewings) viewing.camera = drawn_.camera;
      }
      drawn_.shots = live_.draw(viewings);
      return;
    }
    case Order::Kind::pick:
      hit_ = live_.pick(live_.framed(order.viewing.camera, order.viewing.size), order.viewing.size,
                        order.x, order.y);
      return;
    case Order::Kind::ask: {
      std::istringstream pieces(text);
      std::string piece;
      std::getline(pieces, piece, '\0');
      Question question{order.terms, scene_from_json(piece)};
      while (std::getline(pieces, piece, '\0')) question.fields.push_back(piece);
      if (before_reading_) before_reading_(question.scene, true);
      return live_.later([question = std::move(question),
                          reply = std::exchange(reply_, nullptr)](Renderer& renderer) {
        Answer found = answer(renderer, question);
        if (reply) reply(std::move(found));
      });
    }
    case Order::Kind::end: return;
  }
}

void Conductor::show(const Scene& scene, std::uint64_t revision, std::optional<double> next_time) {
  give({.kind = Order::Kind::show, .revision = revision, .next_time = next_time},
       scene_to_json(scene));
}

const Status& Conductor::update() {
  give({Order::Kind::update});
  return *status_;
}

const Status& Conductor::advance() {
  give({Order::Kind::advance});
  return *status_;
}

bool Conductor::rebalance() {
  give({Order::Kind::rebalance});
  return may_rebalance_;
}

Camera Conductor::framed(const Camera& camera, Extent size) {
  give({Order::Kind::frame, {camera}, size});
  return drawn_.camera;
}

Conductor::Drawn Conductor::draw(std::span<const Viewing> viewings, Extent framed_for) {
  give({.kind = Order::Kind::draw, .framed_for = framed_for},
       {reinterpret_cast<const char*>(viewings.data()), viewings.size_bytes()});
  return std::move(drawn_);
}

std::vector<Sticker> Conductor::stickers(const Viewing& viewing) { return live_.stickers(viewing); }

std::optional<Hit> Conductor::pick(const Camera& camera, Extent size, int x, int y) {
  give({.kind = Order::Kind::pick, .viewing = {camera, size}, .x = x, .y = y});
  return hit_;
}

void Conductor::ask(const Question& question, std::function<void(Answer)> reply) {
  std::string text = scene_to_json(question.scene) + '\0';
  for (const std::string& field : question.fields) text.append(field).push_back('\0');
  reply_ = std::move(reply);
  give({.kind = Order::Kind::ask, .terms = question.terms}, std::move(text));
}

void Conductor::end() { give({Order::Kind::end}); }

}  // namespace weft::serve
