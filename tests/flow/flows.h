#pragma once

// Small flows in files, and their lines through the public interface.

#include <map>

#include "frame/pictures.h"

namespace weft::test {

/// `mixed` has hexahedra, prisms, pyramids and pairs of cubes as one cell; `polyhedra` has faces of
/// six corners. The last two are flat.
enum class Cells { grid, curvilinear, tetrahedra, mixed, polyhedra, image, polygons };
inline constexpr std::array all_cells{Cells::grid,    Cells::curvilinear, Cells::tetrahedra,
                                      Cells::mixed,   Cells::polyhedra,   Cells::image,
                                      Cells::polygons};

using Velocity = std::function<Vec3(const Vec3&)>;

/// The cube from -1 to 1, then scaled and shifted. Inner points are displaced, but not a grid's.
struct FlowFile {
  Cells cells;
  Velocity velocity;  ///< The point field U, by the place in the cube. The field s is x + 2 y.
  double scale = 1;
  Vec3 shift{0, 0, 0};
  int side = 6;           ///< Cells; even.
  bool reversed = false;  ///< Lists the cells backwards, which gives faces other owners and starts.
};

[[nodiscard]] DataSpec write_flow(const Scratch& scratch, const FlowFile& flow,
                                  const std::string& name = "flow.vtk");
/// At the times 0, 1, 2 and so on.
[[nodiscard]] DataSpec write_flows(const Scratch& scratch, const std::vector<FlowFile>& steps);

/// One turn about the z axis takes 2 pi.
[[nodiscard]] inline Vec3 rotation(const Vec3& p) { return {-p.y, p.x, 0}; }
/// Arnold, Beltrami and Childress's flow, whose lines part exponentially.
[[nodiscard]] Vec3 chaos(const Vec3& p);

[[nodiscard]] Layer lines_from(const std::vector<Triple>& seeds, double duration);

struct Line {
  std::vector<Vec3> points;
  std::map<std::string, std::vector<double>> fields;

  bool operator==(const Line&) const = default;
};

/// As `weft extract` writes them.
[[nodiscard]] std::vector<Line> extract_lines(const Scene& scene, Device device = fastest_cpu(),
                                              int ranks = 1);

}  // namespace weft::test
