#pragma once

#include <string>
#include <vector>

#include "cli/flags.h"
#include "weft/renderer.h"

namespace weft::cli {

/// All that a command line asks for. Paths are empty where none was given.
struct Request {
  Scene scene;
  Options options;
  std::string scene_file;  ///< Where the scene came from.
  std::string output;
  std::string saved_scene;
  std::string trace;
  int frames = 10;
  bool json = false;
  bool quiet = false;
};

/// Reads the scene file, if one is named, and applies the flags. The scene is valid.
[[nodiscard]] Request request_from(std::vector<Argument> arguments);

/// The scene's data and that of its layers, each once.
[[nodiscard]] std::vector<DataSpec> data_of(const Scene& scene);

}  // namespace weft::cli
