#include "extract/neighbourhood.h"

#include "core/launch.h"

namespace weft {
namespace {

constexpr std::int64_t items_a_task = 4096;

Field floats(Device device, FieldInfo info, std::size_t elements) {
  const std::size_t bytes = elements * info.bytes_per_element();
  return {std::move(info), Buffer<std::byte>(device, bytes)};
}

IncidenceArrays arrays_of(const Incidence& lists) {
  return {lists.starts.data(), lists.items.data()};
}

/// Where the values of a cell field hold.
CellValues centroids_for(Device device, const ShapeArrays& shapes, const Field& boundary) {
  const FieldInfo info{.association = Association::cell, .components = 3};
  CellValues centroids{floats(device, info, shapes.cell_count),
                       floats(device, info, boundary.elements())};
  launch(device,
         CentroidJob{shapes, boundary.as<float>(), boundary.info.components,
                     centroids.values.as<Vec3f>(), centroids.boundary.as<Vec3f>()},
         static_cast<std::int64_t>(shapes.cell_count + boundary.elements()), items_a_task);
  return centroids;
}

}  // namespace

Neighbourhood::Neighbourhood(const CellMesh& mesh, SharedPoints shared)
    : shared_(std::move(shared)),
      cell_count_(mesh.faces.cell_count),
      around_(around_points(mesh.faces, mesh.positions.size())) {}

Field Neighbourhood::average(Device device, const CellValues& of_cells) {
  around_.move_to(device);
  const FieldInfo& info = of_cells.values.info;
  const std::int64_t points = std::ssize(around_.starts) - 1;
  Field means = floats(device, {info.name, Association::point, info.components}, points);
  const Buffer<std::uint32_t> shared(device, shared_.points());
  const std::size_t width = std::size_t{AverageJob::sums_a_value} * info.components;
  Buffer<double> sums(device, shared.size() * width);
  const auto run = [&](AverageJob::Step step, std::int64_t items) {
    launch(device,
           AverageJob{step, arrays_of(around_), cell_count_, info.components,
                      of_cells.values.as<float>(), of_cells.boundary.as<float>(), shared.data(),
                      sums.data(), means.as<float>()},
           items, items_a_task);
  };
  run(AverageJob::Step::means, points);
  run(AverageJob::Step::sums, std::ssize(shared));
  sums.move_to(Device::scalar);
  shared_.sum(sums.span(), width);
  sums.move_to(device);
  run(AverageJob::Step::finish, std::ssize(shared));
  return means;
}

Field Neighbourhood::derive(Device device, const CellMesh& host, const CellMesh& mesh,
                            const CellValues& stored, const Field& at_points, Derivative kind,
                            double unit) {
  Incidence cell_faces = faces_of_cells(host.faces);
  cell_faces.move_to(device);
  const CellFaces& faces = mesh.faces;
  const ShapeArrays shapes{mesh.positions.data(), faces.starts.data(),
                           faces.points.data(),   faces.owners.data(),
                           faces.solid.data(),    arrays_of(cell_faces),
                           faces.cell_count,      static_cast<std::uint32_t>(faces.inner_count())};
  // A mean of cell values holds not at its point, but at the same mean of their centroids.
  const bool averaged = stored.values.info.association == Association::cell;
  const Field places =
      averaged ? average(device, centroids_for(device, shapes, stored.boundary)) : Field();
  const int components = at_points.info.components;
  Field result =
      floats(device, {"", Association::cell, components_of(kind, components)}, faces.cell_count);
  launch(device,
         DerivativeJob{shapes, at_points.as<float>(),
                       averaged ? places.as<Vec3f>() : mesh.positions.data(), components, unit,
                       kind, result.as<float>()},
         faces.cell_count, items_a_task);
  return result;
}

int components_of(Derivative kind, int of_components) {
  return kind == Derivative::gradient ? 3 * of_components : kind == Derivative::vorticity ? 3 : 1;
}

}  // namespace weft
