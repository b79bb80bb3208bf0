#pragma once

// What clients say; docs/protocol.md gives the meaning.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "weft/display.h"
#include "weft/rect.h"
#include "weft/scene.h"

namespace weft::serve {

using ClientId = std::int64_t;
using LayerId = std::int64_t;
using RequestId = std::int64_t;

namespace message {

struct Settings {
  std::optional<std::string> name;
  std::optional<bool> lossless, h264, depth, statistics;
  std::optional<double> stereo;
};
struct View {
  std::int64_t input;
  Extent size;
  std::optional<Camera> camera;
};
struct Follow {
  std::optional<ClientId> client;
};
struct Received {
  std::uint64_t bytes;
};
struct Shown {
  std::int64_t frame;
  double decode_ms;
};
struct Edit {
  enum class Kind { set, add, remove };
  Kind kind;
  std::optional<LayerId> layer;
  std::string json;  ///< An object.
};
struct Play {
  bool playing;
};
struct Pick {
  int x, y;
};
struct Probe {
  LayerId layer;
  Triple from, to;
  int count;
  std::vector<std::string> fields;
};
struct Histogram {
  LayerId layer;
  std::string field;
  std::optional<int> component;
  int bins;
};
struct Picture {
  Extent size;
  std::optional<int> samples;
};
struct SceneFile {};
struct Ping {};
struct Drive {
  bool driving;
};
struct Head {
  Pose pose;
};
// From a wall's windows.
struct Ready {
  std::int64_t frame;
};
struct Swapped {
  std::int64_t frame;
};

}  // namespace message

struct Message {
  std::variant<message::Settings, message::View, message::Follow, message::Received, message::Shown,
               message::Edit, message::Play, message::Pick, message::Probe, message::Histogram,
               message::Picture, message::SceneFile, message::Ping, message::Drive, message::Head,
               message::Ready, message::Swapped>
      body;
  std::optional<RequestId> id;  ///< Set if it wants an answer.
};

/// Throws if the text is malformed. Whether the request can be met is not checked.
[[nodiscard]] Message parse_message(std::string_view text);

}  // namespace weft::serve
