#include "weft/same_scene.h"

#include <nlohmann/json.hpp>
#include <string>

#include "core/error.h"
#include "scene/scene_json.h"

namespace weft {
namespace {

std::string text_without_files(Scene scene) {
  const auto forget = [](DataSpec& data) {
    if (!is_held(data.path)) data.path = "file";
  };
  forget(scene.data);
  if (scene.layers)
    for (Layer& layer : *scene.layers)
      if (layer.data) forget(*layer.data);
  // A field's name need not be UTF-8.
  return as_json(scene).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

void require_same_scene(Communicator& ranks, const Scene& scene) {
  if (ranks.size() == 1) return;
  ranks.together([&] {
    validate(scene);
    const std::string mine = text_without_files(scene);
    const std::string roots = ranks.broadcast_text(mine);
    if (mine == roots) return;
    const auto changes =
        nlohmann::json::diff(nlohmann::json::parse(roots), nlohmann::json::parse(mine));
    if (changes.empty()) return;  // 0 and -0 are written differently.
    fail_usage(
        "the scene of rank {} differs from rank 0's at {}\n  All ranks give the same one. Leave "
        "out what a rank works out from its own data, such as a range.",
        ranks.rank(), changes[0]["path"].get<std::string>());
  });
}

}  // namespace weft
