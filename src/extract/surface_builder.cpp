#include "extract/surface_builder.h"

#include "core/error.h"
#include "core/launch.h"
#include "core/scan.h"
#include "extract/blended.h"

namespace weft {
namespace {

constexpr std::uint64_t most_vertices = UINT32_MAX;
/// Positions are floats, which count no further.
constexpr std::int64_t longest_axis = std::int64_t{1} << 24;
constexpr std::int64_t pieces_a_task = 8192;

}  // namespace

Tally::Tally(Device device, std::int64_t items)
    : vertices_(device, items + 1), primitives_(device, items + 1) {
  for (Buffer<std::uint64_t>* counts : {&vertices_, &primitives_})
    memory::fill(counts->on_gpu(), counts->data() + items, 0, sizeof(std::uint64_t));
}

void Tally::sum() {
  vertex_total_ = exclusive_scan(vertices_);
  primitive_total_ = exclusive_scan(primitives_);
}

SurfaceBuilder::SurfaceBuilder(Device device, const Brick& brick, const CellCases& cases,
                               CarriedFields carried, Normals normals)
    : device_(device),
      fresh_(device),
      brick_(brick),
      carried_(carried),
      triangles_(cases.corners == 3),
      normals_(normals),
      cases_(device, std::span(&cases, 1)) {
  const Index3& points = brick.grid.points;
  if (std::max({points.x, points.y, points.z}) > longest_axis)
    fail("a surface needs a grid of at most {} points along each axis, but this one has {}x{}x{}",
         longest_axis, points.x, points.y, points.z);
  mesh_.to_world = brick.grid.to_world;
}

void SurfaceBuilder::reserve(const Tally& sheet) {
  vertices_ += sheet.vertices();
  primitives_ += sheet.primitives();
  if (vertices_ > most_vertices)
    fail("a surface has more than {} vertices on one rank\n  Use more ranks.", most_vertices);
}

void SurfaceBuilder::allocate() {
  const auto is_on_cells = [](const Field* field) {
    return field->info.association == Association::cell;
  };
  Buffer<std::uint32_t>& indices = triangles_ ? mesh_.triangles : mesh_.lines;
  indices = fresh_.buffer<std::uint32_t>(primitives_ * (triangles_ ? 3 : 2));
  mesh_.positions = fresh_.buffer<Vec3f>(vertices_);
  if (triangles_) mesh_.edge_flags = fresh_.buffer<std::uint8_t>(primitives_);
  if (triangles_ && normals_ == Normals::with) mesh_.normals = fresh_.buffer<Vec3f>(vertices_);
  if (std::ranges::any_of(carried_, is_on_cells)) cells_ = fresh_.buffer<std::int64_t>(primitives_);
  next_ = {.positions = mesh_.positions.data(),
           .normals = mesh_.normals.data(),
           .edge_flags = mesh_.edge_flags.data(),
           .cells = cells_.data(),
           .indices = indices.data(),
           .stored_cells = brick_.stored_cells()};
}

SheetOutput SurfaceBuilder::place(const Tally& sheet) {
  if (mesh_.positions.empty()) allocate();
  const SheetOutput output = next_;
  next_.first_vertex += sheet.vertices();
  next_.first_primitive += sheet.primitives();
  return output;
}

Field SurfaceBuilder::carry(const Field& field) {
  Field result{field.info};
  const bool on_points = field.info.association == Association::point;
  if (on_points) result.info.type = blended_type(field.info.type);
  const auto elements = static_cast<std::int64_t>(on_points ? vertices_ : primitives_);
  const auto bytes_each = static_cast<std::int64_t>(result.info.bytes_per_element());
  result.values = fresh_.buffer<std::byte>(elements * bytes_each);
  if (on_points)
    launch(device_,
           CarryPointsJob{field.values.data(), field.info.type, field.info.components,
                          brick_.stored_points(), mesh_.positions.data(), result.values.data()},
           elements, pieces_a_task);
  else
    launch(device_,
           CarryCellsJob{field.values.data(), bytes_each, cells_.data(), result.values.data()},
           elements, pieces_a_task);
  return result;
}

Mesh SurfaceBuilder::finish() {
  for (const Field* field : carried_) mesh_.fields.push_back(carry(*field));
  return std::move(mesh_);
}

std::vector<int> flat_axes(const Grid& grid) {
  std::vector<int> axes;
  for (int axis = 0; axis < 3; ++axis)
    if (grid.points[axis] == 1) axes.push_back(axis);
  return axes;
}

}  // namespace weft
