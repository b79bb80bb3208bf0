#include "scene/scene_data.h"

#include <algorithm>

namespace weft {

namespace fs = std::filesystem;

std::vector<DataSpec> data_of(const Scene& scene) {
  std::vector<DataSpec> all;
  if (!scene.data.path.empty()) all.push_back(scene.data);
  for (const Layer& layer : scene.layers.value_or(std::vector<Layer>()))
    if (layer.data && std::ranges::count(all, *layer.data) == 0) all.push_back(*layer.data);
  return all;
}

void move_paths(Scene& scene, const std::function<fs::path(const fs::path&)>& move) {
  const auto visit = [&](std::string& path) {
    const auto is_no_file = [&] { return is_demo(path) || is_held(path); };
    if (path.empty() || is_no_file()) return;
    path = move(fs::path(path)).string();
    if (is_no_file()) path.insert(0, "./");  // a file that happens to have that name
  };
  visit(scene.data.path);
  if (scene.layers)
    for (Layer& layer : *scene.layers)
      if (layer.data) visit(layer.data->path);
}

}  // namespace weft
