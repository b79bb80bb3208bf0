#include "serve/messages.h"

#include <algorithm>

#include "scene/scene_json.h"

namespace weft::serve {
namespace {

using Body = decltype(Message::body);

/// The value of a key that may be left out.
template <class T>
std::optional<T> given(const JsonNode& node, std::string_view key, T (JsonNode::*read)() const) {
  const auto value = node.find(key);
  return value ? std::optional(((*value).*read)()) : std::nullopt;
}

std::array<int, 2> read_pair(const JsonNode& node) {
  const auto items = node.items(2, "two whole numbers");
  return {items[0].small_integer(), items[1].small_integer()};
}

Extent read_size(const JsonNode& node) {
  const auto [width, height] = read_pair(node.at("size"));
  return {width, height};
}

Body read_settings(const JsonNode& node) {
  constexpr std::string_view modes[]{"auto", "lossless"};
  const auto mode = node.find("mode");
  return message::Settings{given(node, "name", &JsonNode::text),
                           mode ? std::optional(mode->choice(modes) == 1) : std::nullopt,
                           given(node, "h264", &JsonNode::boolean),
                           given(node, "depth", &JsonNode::boolean),
                           given(node, "statistics", &JsonNode::boolean),
                           given(node, "stereo", &JsonNode::number)};
}

Body read_view(const JsonNode& node) {
  const auto camera = node.find("camera");
  return message::View{node.at("input").integer(), read_size(node),
                       camera ? std::optional(camera_from_json(*camera)) : std::nullopt};
}

Body read_edit(const JsonNode& node) {
  if (const auto layer = node.find("remove"))
    return message::Edit{message::Edit::Kind::remove, layer->integer()};
  const auto added = node.find("add");
  const JsonNode object = added ? *added : node.at("set");
  if (!object.is_object()) object.fail_expected("an object");
  if (added) return message::Edit{message::Edit::Kind::add, std::nullopt, object.dump()};
  return message::Edit{message::Edit::Kind::set, given(node, "layer", &JsonNode::integer),
                       object.dump()};
}

Body read_probe(const JsonNode& node) {
  message::Probe probe{node.at("layer").integer(), node.at("from").numbers<3>("[x, y, z]"),
                       node.at("to").numbers<3>("[x, y, z]"), node.at("count").small_integer()};
  for (const JsonNode& field : node.at("fields").items()) probe.fields.push_back(field.text());
  return probe;
}

Body read_head(const JsonNode& node) {
  message::Head head{{node.at("position").numbers<3>("[x, y, z]")}};
  if (const auto orientation = node.find("orientation"))
    head.pose.orientation = orientation->numbers<4>("a quaternion [x, y, z, w]");
  return head;
}

struct Type {
  std::string_view name;
  bool is_request;
  Body (*read)(const JsonNode&);
};

constexpr Type types[]{
    {"settings", false, read_settings},
    {"view", false, read_view},
    {"follow", false,
     [](const JsonNode& node) -> Body {
       return message::Follow{given(node, "client", &JsonNode::integer)};
     }},
    {"received", false,
     [](const JsonNode& node) -> Body {
       return message::Received{
           static_cast<std::uint64_t>(std::max<std::int64_t>(node.at("bytes").integer(), 0))};
     }},
    {"shown", false,
     [](const JsonNode& node) -> Body {
       return message::Shown{node.at("frame").integer(),
                             std::clamp(node.at("decode_ms").number(), 0.0, 10'000.0)};
     }},
    {"play", false,
     [](const JsonNode& node) -> Body { return message::Play{node.at("playing").boolean()}; }},
    {"head", false, read_head},
    {"ready", false,
     [](const JsonNode& node) -> Body { return message::Ready{node.at("frame").integer()}; }},
    {"swapped", false,
     [](const JsonNode& node) -> Body { return message::Swapped{node.at("frame").integer()}; }},
    {"drive", true,
     [](const JsonNode& node) -> Body { return message::Drive{node.at("driving").boolean()}; }},
    {"edit", true, read_edit},
    {"pick", true,
     [](const JsonNode& node) -> Body {
       const auto [x, y] = read_pair(node.at("pixel"));
       return message::Pick{x, y};
     }},
    {"probe", true, read_probe},
    {"histogram", true,
     [](const JsonNode& node) -> Body {
       return message::Histogram{node.at("layer").integer(), node.at("field").text(),
                                 given(node, "component", &JsonNode::small_integer),
                                 node.at("bins").small_integer()};
     }},
    {"picture", true,
     [](const JsonNode& node) -> Body {
       return message::Picture{read_size(node), given(node, "samples", &JsonNode::small_integer)};
     }},
    {"ping", true, [](const JsonNode&) -> Body { return message::Ping{}; }},
    {"scene", true, [](const JsonNode&) -> Body { return message::SceneFile{}; }}};

}  // namespace

Message parse_message(std::string_view text) {
  const JsonNode node = JsonNode::parse(text);
  const JsonNode name = node.at("type");
  const Type* type = std::ranges::find(types, name.text(), &Type::name);
  if (type == std::end(types)) name.fail_expected("a known type");
  Body body = type->read(node);
  const bool has_id =
      type->is_request || (std::holds_alternative<message::Follow>(body) && node.find("id"));
  return {std::move(body), has_id ? std::optional(node.at("id").integer()) : std::nullopt};
}

}  // namespace weft::serve
