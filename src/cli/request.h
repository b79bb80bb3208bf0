#pragma once

#include <string>
#include <vector>

#include "cli/flags.h"
#include "cli/plan_request.h"
#include "weft/display.h"
#include "weft/server.h"

namespace weft::cli {

/// A stretch to probe. A point is one without an end.
struct ProbeLine {
  Triple from;
  std::optional<Triple> to;
};

/// All that a command line asks for. Paths are empty where none was given.
struct Request {
  bool has_input = true;  ///< If not, the scene has only how it is viewed.
  Scene scene;
  Options options;
  std::string scene_file;  ///< Where the scene came from.
  std::string output;
  std::string saved_scene;
  std::string trace;
  std::optional<int> frames;
  bool json = false;
  bool quiet = false;
  bool all_gpus = false;

  // Films.
  std::optional<double> orbit;  ///< Degrees.
  std::optional<double> frames_per_second;
  bool follow = false;
  std::optional<double> idle_limit;  ///< Seconds.

  // Displays.
  std::string display_file;
  std::optional<Display> display;
  Stereo stereo = Stereo::none;  ///< The display's, if there is one.
  std::optional<Pose> head;
  double eye_angle = 2;  ///< Degrees.

  ServerOptions server;
  PlanRequest plan;

  // Probes.
  std::vector<ProbeLine> lines;
  int line_samples = 101;
  Probe probe;  ///< Without points.

  [[nodiscard]] bool has_particles() const;
};

/// Reads the scene file, if one is named, and applies the flags. The scene is valid.
[[nodiscard]] Request request_from(std::vector<Argument> arguments, bool needs_input);

}  // namespace weft::cli
