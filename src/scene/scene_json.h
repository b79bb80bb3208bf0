#pragma once

// A scene as JSON values, with its paths left as they are.

#include <nlohmann/json_fwd.hpp>

#include "scene/json_node.h"
#include "weft/scene.h"

namespace weft {

/// After a JSON merge patch. Throws unless that leaves a valid scene.
[[nodiscard]] Scene patched(const Scene& scene, std::string_view patch);

// Parts of a scene, which are not validated.
[[nodiscard]] Camera camera_from_json(const JsonNode& node);
[[nodiscard]] nlohmann::ordered_json as_json(const Camera& camera);
[[nodiscard]] nlohmann::ordered_json as_json(const DataSpec& data);
[[nodiscard]] nlohmann::ordered_json as_json(const Layer& layer);
[[nodiscard]] nlohmann::ordered_json as_json(const Scene& scene);

}  // namespace weft
