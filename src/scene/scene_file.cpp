#include <filesystem>

#include "core/error.h"
#include "scene/json_file.h"
#include "scene/scene_data.h"
#include "scene/scene_json.h"
#include "weft/output_file.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// Without "..", unless a symbolic link makes that another place.
fs::path tidied(const fs::path& path) {
  const fs::path tidy = path.lexically_normal();
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(path, ignored);
  return !real.empty() && real == fs::weakly_canonical(tidy, ignored) ? tidy : path;
}

/// The file's own name is kept even if it is a link: its extension chooses the reader.
fs::path with_real_folder(const fs::path& path) {
  return fs::weakly_canonical(fs::absolute(path).parent_path()) / path.filename();
}

}  // namespace

Scene load_scene(const std::string& path) {
  const std::string text = read_json_text(path, "scene");
  Scene scene;
  try {
    scene = scene_from_json(text);
  } catch (const Error& error) {
    fail("{}: {}", path, error.what());
  }
  move_paths(scene,
             [&](const fs::path& data) { return tidied(fs::path(path).parent_path() / data); });
  return scene;
}

void save_scene(const Scene& scene, const std::string& path) {
  OutputFile file(path);
  std::string text;
  try {
    const fs::path folder = with_real_folder(path).parent_path();
    Scene moved = scene;
    move_paths(moved, [&](const fs::path& data) {
      return with_real_folder(data).lexically_relative(folder);
    });
    text = scene_to_json(moved);
  } catch (const std::runtime_error& error) {
    fail("cannot write {}: {}", path, error.what());
  }
  file.write(text);
  file.commit();
}

}  // namespace weft
