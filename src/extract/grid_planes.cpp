// Slices, and the boundary as the slices in the grid's outer faces.

#include "core/launch.h"
#include "extract/plane_jobs.h"
#include "extract/slice_plane.h"
#include "extract/surface_builder.h"

namespace weft {
namespace {

/// A plane this many cells from a face is meant to lie in it: headers round spacings to floats.
constexpr double face_tolerance = 5e-4;
/// A plane in a face belongs to the cell under it. This lifts one in the lowest face into the cell
/// above, and is zero as a float.
constexpr double just_above_zero = 1e-300;
constexpr std::int64_t columns_a_task = 2048;

Index3 to_plane_axes(const Index3& p, int w_axis) {
  return {p[(w_axis + 1) % 3], p[(w_axis + 2) % 3], p[w_axis]};
}

Box to_plane_axes(const Box& box, int w_axis) {
  return {to_plane_axes(box.low, w_axis), to_plane_axes(box.high, w_axis)};
}

PlaneCut level_plane(int axis, double height, bool faces_up) {
  return {.w_axis = axis, .height = height == 0 ? just_above_zero : height, .faces_up = faces_up};
}

/// Sets the cut's boxes and returns the number of its columns, which is 0 if it misses the brick.
std::int64_t fit_to(const Brick& brick, PlaneCut& cut) {
  if (brick.cells.empty()) return 0;
  cut.cells = to_plane_axes(brick.cells, cut.w_axis);
  cut.points = to_plane_axes(corner_points(brick), cut.w_axis);
  cut.points.high.z = cut.cells.high.z + 1;  // also where the grid is flat
  const bool level = cut.u_slope == 0 && cut.v_slope == 0;
  if (level && (cut.height <= static_cast<double>(cut.cells.low.z) ||
                cut.height > static_cast<double>(cut.cells.high.z)))
    return 0;
  const Index3 patches =
      (cut.points.size() + Index3{patch_width - 1, patch_width - 1, 0}) / patch_width;
  cut.patches_along_u = patches.x;
  return patches.x * patches.y * patch_width * patch_width;
}

/// The planes meet a flat grid in lines unless they lie in it, and all in the same way.
Mesh cut_by(Device device, const Brick& brick, std::vector<PlaneCut> cuts, CarriedFields carried) {
  const CellCases* cases = &triangle_cases();
  if (!cuts.empty()) {
    const Index3 points = to_plane_axes(brick.grid.points, cuts[0].w_axis);
    if (points.x == 1 || points.y == 1) cases = &line_cases(points.x == 1 ? 0 : 1);
    if (points.x == 1 && points.y == 1) cuts.clear();
  }
  SurfaceBuilder builder(device, brick, *cases, carried, SurfaceBuilder::Normals::without);
  std::vector<Tally> tallies;
  std::vector<std::int64_t> columns;
  for (PlaneCut& cut : cuts) {
    Tally& tally = tallies.emplace_back(device, columns.emplace_back(fit_to(brick, cut)));
    cut.cases = builder.cases();
    cut.shares = tally.shares();
    launch(device, CountCutJob{cut}, columns.back(), columns_a_task);
    tally.sum();
    builder.reserve(tally);
  }
  for (std::size_t i = 0; i < cuts.size(); ++i)
    if (tallies[i].primitives() > 0)
      launch(device, FillCutJob{cuts[i], builder.place(tallies[i])}, columns[i], columns_a_task);
  return builder.finish();
}

/// The plane `dot(normal, p) = offset` of index space. The normal is 0 along flat axes.
PlaneCut plane_over_best_axis(const Grid& grid, const Vec3& normal, double offset) {
  int w = 0;
  for (int axis = 1; axis < 3; ++axis)
    if (std::abs(normal[axis]) > std::abs(normal[w])) w = axis;
  const PlaneCut cut{w, offset / normal[w], -normal[(w + 1) % 3] / normal[w],
                     -normal[(w + 2) % 3] / normal[w], normal[w] > 0};

  const Vec3 extent = vector_cast<double>(to_plane_axes(grid.points - Index3{1, 1, 1}, w));
  const double u_rise = cut.u_slope * extent.x / 2;
  const double v_rise = cut.v_slope * extent.y / 2;
  const double middle = cut.height + u_rise + v_rise;
  const double face = std::round(middle);
  const bool in_face =
      std::abs(middle - face) + std::abs(u_rise) + std::abs(v_rise) < face_tolerance;
  return in_face ? level_plane(w, face, cut.faces_up) : cut;
}

}  // namespace

Mesh grid_slice(Device device, const Brick& brick, const Vec3& origin, const Vec3& normal,
                CarriedFields carried) {
  const Grid& grid = brick.grid;
  const auto [full_normal, offset] = slice_plane_in(grid.to_world, origin, normal);
  Vec3 index_normal{0, 0, 0};
  double steepest = 0;
  double finest = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.points[axis] == 1) continue;
    index_normal[axis] = full_normal[axis];
    steepest = std::max(steepest, std::abs(index_normal[axis]) / grid.spacing()[axis]);
    finest = std::min(finest, grid.spacing()[axis]);
  }
  if (!grid.flat() || steepest > 1e-6)
    return cut_by(device, brick, {plane_over_best_axis(grid, index_normal, offset)}, carried);
  const double distance = std::abs(dot(index_normal, grid.index_bounds().center()) - offset);
  return distance < face_tolerance * finest ? grid_boundary(device, brick, carried)
                                            : cut_by(device, brick, {}, carried);
}

Mesh grid_boundary(Device device, const Brick& brick, CarriedFields carried) {
  if (brick.grid.flat())
    return cut_by(device, brick, {level_plane(flat_axes(brick.grid).back(), 0, true)}, carried);
  std::vector<PlaneCut> faces;
  for (int axis = 0; axis < 3; ++axis) {
    faces.push_back(level_plane(axis, 0, false));
    faces.push_back(level_plane(axis, static_cast<double>(brick.grid.points[axis] - 1), true));
  }
  return cut_by(device, brick, std::move(faces), carried);
}

}  // namespace weft
