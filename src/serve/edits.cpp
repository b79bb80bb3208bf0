#include "serve/edits.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "scene/json_file.h"
#include "scene/scene_data.h"
#include "scene/scene_json.h"

namespace weft::serve {

std::size_t Draft::index_of(LayerId id) const {
  const auto found = std::ranges::find(ids, id);
  if (found == ids.end()) fail("that layer is no longer in the scene");
  return found - ids.begin();
}

void Draft::set_layers(std::vector<Layer> layers) {
  ids.resize(layers.size());
  for (LayerId& id : ids) id = ++last_id;
  scene.layers = std::move(layers);
}

bool fill_in_steps(message::Edit& edit, std::int64_t steps) {
  if (edit.kind != message::Edit::Kind::set) return false;
  auto change = nlohmann::json::parse(edit.json);
  if (!change.contains("steps") || change["steps"] != "now") return false;
  change["steps"] = steps;
  edit.json = change.dump();
  return true;
}

Draft edited(Draft draft, const message::Edit& edit, const std::vector<DataSpec>& allowed) {
  // The ordered kind would take quadratic time over an edit with many keys.
  using Json = nlohmann::json;
  using Kind = message::Edit::Kind;
  Json scene = as_json(draft.scene);
  const Json change = edit.kind == Kind::remove ? Json() : Json::parse(edit.json);
  const std::size_t index = edit.layer ? draft.index_of(*edit.layer) : 0;
  if (edit.kind == Kind::add) {
    scene["layers"].push_back(change);
    draft.ids.push_back(++draft.last_id);
  } else if (edit.kind == Kind::remove) {
    scene["layers"].erase(index);
    draft.ids.erase(draft.ids.begin() + static_cast<std::ptrdiff_t>(index));
  } else {
    (edit.layer ? scene["layers"][index] : scene).merge_patch(change);
  }

  draft.scene = scene_from_json(scene.dump());
  if (!draft.scene.layers) fail("layers: expected a list");
  if (edit.kind == Kind::set && !edit.layer && change.contains("layers"))
    draft.set_layers(*draft.scene.layers);
  if (draft.scene.time.kind == TimeChoice::Kind::all)
    fail("time: the viewer shows one time, and can play them all");
  for (const DataSpec& data : data_of(draft.scene))
    if (std::ranges::count(allowed, data) == 0)
      fail("data: only what weft serve was started with can be shown");
  if (scene_to_json(draft.scene).size() > most_json_megabytes << 20)
    fail("the scene would exceed {} MB, the limit for a scene file", most_json_megabytes);
  return draft;
}

}  // namespace weft::serve
