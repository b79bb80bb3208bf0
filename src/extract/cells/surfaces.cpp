#include "extract/cells/surfaces.h"

#include <algorithm>
#include <cfloat>

#include "extract/cells/tracing.h"
#include "extract/slice_plane.h"

namespace weft {
namespace {

/// Points this near a plane are meant to lie in it: their positions and the plane are rounded.
constexpr float plane_tolerance = 0x1p-21F;

struct Sides {
  Buffer<std::uint8_t> of_points;
  bool any_unknown;
};

Sides classify(Device device, const CellMesh& mesh, const Level& level) {
  const std::int64_t points = std::ssize(mesh.positions);
  const std::int64_t run = device == Device::cuda ? 1 : 16384;
  // The last lanes are stored whole.
  Buffer<std::uint8_t> sides(device, points + lane_count(device));
  auto any_unknown = zeroed<std::uint32_t>(device, 1);
  launch(device,
         ClassifyPointsJob{level, mesh.positions.data(), points, run, sides.data(),
                           any_unknown.data()},
         (points + run - 1) / run);
  return {std::move(sides), any_unknown.fetch(0) != 0};
}

Level level_of_plane(const CellMesh& mesh, const Vec3& origin, const Vec3& normal) {
  const SlicePlane plane = slice_plane_in(mesh.to_world, origin, normal);
  const double scale = length(plane.normal);
  return {nullptr, vector_cast<float>(plane.normal / scale),
          static_cast<float>(plane.offset / scale), plane_tolerance};
}

/// For each boundary face, whether it is hidden: by a chosen cell across a seam, or by its patch.
template <class ShowsPatch>
Buffer<std::uint8_t> covered_faces(Device device, const ChosenCells& cells,
                                   const ShowsPatch& shows_patch) {
  const CellFaces& faces = cells.mesh.faces;
  Buffer<std::uint8_t> covered(device, faces.count() - faces.inner_count());
  for (const FaceRun& run : faces.boundary) {
    const std::size_t first = run.begin - faces.inner_count();
    const bool seam = run.patch == FaceRun::seam;
    if (seam && cells.selection && shows_patch(run.patch))
      memory::copy(covered.on_gpu(), covered.data() + first,
                   cells.selection->across_seams.data() + first, run.end - run.begin);
    else
      memory::fill(covered.on_gpu(), covered.data() + first, seam || !shows_patch(run.patch),
                   run.end - run.begin);
  }
  return covered;
}

bool any_patch(int /*patch*/) { return true; }

Mesh boundary(Device device, const ChosenCells& cells, Outline outline,
              const Buffer<std::uint8_t>& covered, CarriedValues carried) {
  CutTrace trace(device, {.faces = view_of(cells), .outline = outline, .covered = covered.data()});
  return assemble(device, cells, {&trace, 1}, nullptr, carried);
}

Mesh cut(Device device, const ChosenCells& cells, const Level& plane, Outline outline,
         CarriedValues carried) {
  const Sides sides = classify(device, cells.mesh, plane);
  const auto covered = covered_faces(device, cells, any_patch);
  CutTrace trace(device, {view_of(cells), plane, sides.of_points.data(), outline, covered.data()});
  return assemble(device, cells, {&trace, 1}, nullptr, carried);
}

Buffer<std::uint8_t> finite_cells(Device device, const ChosenCells& cells, const Field& field) {
  const FacesView faces = view_of(cells);
  Buffer<std::uint8_t> finite(device, faces.cell_count);
  if (cells.selection)
    finite.copy_from(cells.selection->cells);
  else
    finite.fill_bytes(1);
  launch(device, StrikeCellsJob{faces, field.as<float>(), -FLT_MAX, FLT_MAX, false, finite.data()},
         faces.count, 16384);
  return finite;
}

Mesh isosurface(Device device, const ChosenCells& cells, const Field& field,
                Communicator* smoothing, std::span<const double> values, CarriedValues carried) {
  FacesView faces = view_of(cells);
  Buffer<std::uint8_t> finite;
  std::vector<CutTrace> traces;
  for (const double value : values) {
    const Level level{.values = field.as<float>(), .offset = static_cast<float>(value)};
    const Sides sides = classify(device, cells.mesh, level);
    if (sides.any_unknown && finite.empty()) {
      finite = finite_cells(device, cells, field);
      faces.chosen = finite.data();
    }
    traces.emplace_back(device, Tracing{faces, level, sides.of_points.data(), Outline::none});
  }
  return assemble(device, cells, traces, smoothing, carried);
}

}  // namespace

Mesh cell_boundary(Device device, const ChosenCells& cells, CarriedValues carried) {
  return boundary(device, cells, Outline::below_level, covered_faces(device, cells, any_patch),
                  carried);
}

Mesh cell_patches(Device device, const ChosenCells& cells, std::span<const int> patches,
                  CarriedValues carried) {
  const auto covered = covered_faces(
      device, cells, [&](int patch) { return std::ranges::find(patches, patch) != patches.end(); });
  return boundary(device, cells, Outline::patches, covered, carried);
}

Mesh cell_slice(Device device, const ChosenCells& cells, const Vec3& origin, const Vec3& normal,
                CarriedValues carried) {
  return cut(device, cells, level_of_plane(cells.mesh, origin, normal), Outline::in_level, carried);
}

Mesh cell_clip(Device device, const ChosenCells& cells, const Vec3& origin, const Vec3& normal,
               CarriedValues carried) {
  return cut(device, cells, level_of_plane(cells.mesh, origin, normal), Outline::below_level,
             carried);
}

Mesh cell_isosurface(Device device, const ChosenCells& cells, const Field& field,
                     std::span<const double> values, CarriedValues carried) {
  return isosurface(device, cells, field, nullptr, values, carried);
}

Mesh smooth_cell_isosurface(Communicator& ranks, Device device, const ChosenCells& cells,
                            const Field& field, std::span<const double> values,
                            CarriedValues carried) {
  return isosurface(device, cells, field, &ranks, values, carried);
}

}  // namespace weft
