#pragma once

// Looking at a finished scene through a LiveRenderer.

#include "pictures.h"
#include "weft/live.h"

namespace weft::test {

/// Calls `use` on each rank, once the scene is built, with a viewing of its camera and size.
void with_live(const Scene& scene, Device device, int ranks,
               const std::function<void(LiveRenderer&, const Viewing&, bool is_root)>& use);
void with_live(const Scene& scene, const Options& options, int ranks,
               const std::function<void(LiveRenderer&, const Viewing&, bool is_root)>& use);

/// The point of the scene that a pixel's centre shows, by the rules in weft/projection.h.
[[nodiscard]] Vec3 unprojected(const Shot& shot, int x, int y);

/// Writes a square from 0 to 8 along x and y, with z = `height` + `slope` * x.
[[nodiscard]] DataSpec write_ramp(const Scratch& scratch, double height, double slope = 0);

/// Writes a cube from 0 to 8 as 8x8x8 cells, with a point field `f`. If `listed`, it is no regular
/// grid.
[[nodiscard]] DataSpec write_cube(const Scratch& scratch, const Function& value, bool listed);

/// Every kind of pass, alone and together.
[[nodiscard]] std::vector<Scene> varied_scenes(const Scratch& scratch);

}  // namespace weft::test
