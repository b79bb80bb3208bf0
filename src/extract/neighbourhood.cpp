#include "extract/neighbourhood.h"

#include <algorithm>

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

/// Finds the reaches if `device` needs them and they are not there yet.
PointLists lists_of(Device device, const Buffer<std::uint32_t>& starts,
                    const Buffer<std::uint32_t>& points, Buffer<PointLists::Reach>& reaches) {
  const std::size_t count = std::max<std::size_t>(starts.size(), 1) - 1;
  const bool finds = device != Device::cuda && reaches.empty();
  if (finds) reaches.ensure(device, (count + PointLists::block - 1) / PointLists::block);
  const PointLists lists{starts.data(), points.data(), static_cast<std::uint32_t>(count),
                         reaches.data()};
  if (finds) launch(device, ReachJob{lists}, std::ssize(reaches), 64);
  return lists;
}

}  // namespace

Neighbourhood::Neighbourhood(const CellMesh& mesh, SharedPoints shared)
    : shared_(std::move(shared)), irregular_(irregular_cells(mesh.faces)) {}

void Neighbourhood::spread(Device device, const CellFaces& faces, const CellValues& of_cells,
                           const PointSums& sums) {
  using Step = SpreadJob::Step;
  const auto inner = static_cast<std::uint32_t>(faces.inner_count());
  const auto run = [&](Step step, const PointLists& lists, std::uint32_t first, const Field& from) {
    if (from.values.empty() || first == lists.count) return;
    const std::uint32_t shares =
        device == Device::cuda ? 0
                               : std::min<int>(thread_count(), sums.count / PointLists::block + 1);
    launch(device,
           SpreadJob{step, lists, first, shares, faces.owners.data(), faces.neighbours.data(),
                     inner, irregular_.is_regular.data(), from.as<float>(), sums},
           shares == 0 ? lists.count - first : shares);
  };
  irregular_.move_to(device);
  const PointLists all_faces = lists_of(device, faces.starts, faces.points, face_reaches_);
  const PointLists cells =
      lists_of(device, irregular_.points.starts, irregular_.points.items, cell_reaches_);
  run(Step::faces, all_faces, 0, of_cells.values);
  run(Step::cells, cells, 0, of_cells.values);
  run(Step::clear_boundary, all_faces, inner, of_cells.boundary);
  run(Step::boundary, all_faces, inner, of_cells.boundary);
}

void Neighbourhood::add_other_copies(Device device, const PointSums& sums) const {
  const Buffer<std::uint32_t> points(device, shared_.points());
  const std::size_t width = std::size_t{2} * (sums.width + 1);
  Buffer<double> traded(device, points.size() * width);
  const auto copy = [&](bool back) {
    launch(device, TradeSumsJob{sums, points.data(), traded.data(), back}, std::ssize(points),
           items_a_task);
  };
  copy(false);
  traded.move_to(Device::scalar);
  shared_.sum(traded.span(), width);
  traded.move_to(device);
  copy(true);
}

Field Neighbourhood::average(Device device, const CellMesh& mesh, const CellValues& of_cells) {
  const FieldInfo& info = of_cells.values.info;
  const auto points = static_cast<std::uint32_t>(mesh.positions.size());
  Field means = floats(device, {info.name, Association::point, info.components}, points);
  const int width = info.components == 1 ? 1 : 3;
  Buffer<double> room(device, std::size_t{points} * (width + 1));
  for (int first = 0; first < info.components; first += width) {
    const PointSums sums{room.data(), points, width, first, info.components};
    room.fill_bytes(0);
    spread(device, mesh.faces, of_cells, sums);
    add_other_copies(device, sums);
    launch(device, MeansJob{sums, means.as<float>()}, points, items_a_task);
  }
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
      averaged ? average(device, mesh, centroids_for(device, shapes, stored.boundary)) : Field();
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

}  // namespace weft
