#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "core/error.h"
#include "scene/scene_data.h"
#include "scene/scene_json.h"
#include "weft/output_file.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

std::string read_text(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  std::string text;
  for (std::array<char, 4096> block{};
       file && !std::feof(file.get()) && !std::ferror(file.get());) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (text.size() > most_scene_megabytes << 20)
      fail("{}: larger than {} MB, the limit for a scene file", path, most_scene_megabytes);
  }
  if (!file || std::ferror(file.get())) fail("cannot read {}: {}", path, std::strerror(errno));
  return text;
}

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
  const std::string text = read_text(path);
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
