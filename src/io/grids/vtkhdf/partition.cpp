#include "io/grids/vtkhdf/partition.h"

#include <numeric>

#include "core/error.h"
#include "io/grids/cell_builder.h"
#include "io/grids/variables.h"

namespace weft::grids {
namespace {

using Sizes = HdfNode::Sizes;

constexpr auto polyhedron = static_cast<std::uint8_t>(CellType::polyhedron);
constexpr const char* axis_arrays[]{"XCoordinates", "YCoordinates", "ZCoordinates"};

/// The groups that list cells, in the order of the cells' values.
std::vector<std::string> topologies_of(const HdfBlock& block) {
  if (block.kind == HdfBlock::poly_data) return {"Vertices/", "Lines/", "Polygons/", "Strips/"};
  return {""};
}

Sizes for_each_topology(const HdfBlock& block, const HdfNode& node, const char* table,
                        std::size_t step) {
  return block.at_step(node, table, step, Sizes(topologies_of(block).size()));
}

std::uint64_t first_partition_of(const HdfBlock& block, const HdfNode& node, std::size_t step) {
  return block.at_step(node, "PartOffsets", step, {step * block.partitions[step]})[0];
}

std::uint64_t sum_of(std::span<const std::uint64_t> counts) {
  return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

std::uint64_t mixed_with(std::uint64_t version, const Sizes& more) {
  return std::accumulate(more.begin(), more.end(), version, mixed);
}

FieldInfo ghost_field(Association association) {
  return {ghost_array, association, 1, ValueType::uint8};
}

}  // namespace

std::uint64_t faces_version_of(const HdfBlock& block, std::size_t step) {
  const HdfNode node = block.open();
  std::uint64_t version = block.partitions[step];
  if (!block.is_lattice()) {
    version = mixed(version, first_partition_of(block, node, step));
    for (const char* table : {"CellOffsets", "ConnectivityIdOffsets"})
      version = mixed_with(version, for_each_topology(block, node, table, step));
  }
  for (const Association association : {Association::point, Association::cell})
    if (const FieldInfo ghosts = ghost_field(association); block.has(ghosts))
      version = mixed_with(version, block.at_step(node, table_of(ghosts), step, {step}));
  return version;
}

std::uint64_t points_version_of(const HdfBlock& block, std::size_t step) {
  const HdfNode node = block.open();
  const std::uint64_t unless_told = block.kind == HdfBlock::curvilinear ? step : 0;
  std::uint64_t version = block.at_step(node, "PointOffsets", step, {unless_told})[0];
  for (const std::string axis : axis_arrays)
    version = mixed_with(version, block.at_step(node, axis + "Offsets", step, {0}));
  return version;
}

Sizes cell_counts_of(const HdfBlock& block, std::size_t step) {
  if (block.is_lattice()) return {static_cast<std::uint64_t>(block.grid.cell_box().count())};
  const HdfNode node = block.open();
  Sizes sums(block.partitions[step]);
  for (const std::string& topology : topologies_of(block)) {
    if (!topology.empty() && !node.has(topology + "NumberOfCells")) continue;
    const Sizes counts =
        node[topology + "NumberOfCells"].counts(first_partition_of(block, node, step), sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += counts[i];
  }
  return sums;
}

HdfPartition::HdfPartition(const HdfBlock& block, std::size_t step, std::size_t number)
    : block_(block),
      node_(block.open()),
      step_(step),
      number_(number),
      first_partition_(first_partition_of(block, node_, step)),
      first_cells_(for_each_topology(block, node_, "CellOffsets", step)) {}

HdfPartition::Run HdfPartition::run_of(const std::string& counts) const {
  const Sizes sizes = node_[counts].counts(first_partition_, number_ + 1);
  return {sum_of(std::span(sizes).first(number_)), sizes[number_]};
}

HdfPartition::Run HdfPartition::cell_run() const {
  const Sizes sizes = cell_counts_of(block_, step_);
  return {sum_of(std::span(sizes).first(number_)), sizes[number_]};
}

std::uint64_t HdfPartition::count(Association association) const {
  if (block_.is_lattice()) return block_.box(association).count();
  return (association == Association::point ? run_of("NumberOfPoints") : cell_run()).count;
}

HdfPartition::Lists HdfPartition::read_lists(const std::string& offsets, Run lists,
                                             const std::string& indices, Run run) const {
  if (lists.count == 0) return {to_buffer<std::uint64_t>({0})};
  const HdfNode starts = node_[offsets];
  // Read with their signs, so that negative indices end up too large rather than 0.
  Lists read{starts.rows<std::uint64_t>(lists.first, lists.count + 1, ValueType::int64),
             node_[indices].rows<std::uint32_t>(run.first, run.count, ValueType::int32)};
  if (read.starts.size() != lists.count + 1 || !std::ranges::is_sorted(read.starts.span()) ||
      read.starts[lists.count] > read.indices.size())
    starts.reject(fmt::format("the offsets from entry {} on do not rise to {}", lists.first,
                              read.indices.size()));
  return read;
}

HdfPartition::Lists HdfPartition::read_topology(std::size_t topology) const {
  const std::string group = topologies_of(block_)[topology];
  Run cells = run_of(group + "NumberOfCells"), ids = run_of(group + "NumberOfConnectivityIds");
  // Each earlier partition has one more offset than cells.
  cells.first += first_cells_[topology] + first_partition_ + number_;
  ids.first += for_each_topology(block_, node_, "ConnectivityIdOffsets", step_)[topology];
  return read_lists(group + "Offsets", cells, group + "Connectivity", ids);
}

void HdfPartition::add_polyhedra(CellList& cells) const {
  const std::uint64_t own = first_partition_ + number_;
  Sizes earlier = node_["NumberOfCells"].counts(0, own);
  // VTK's writer leaves partitions without polyhedra out of these arrays.
  if (node_["NumberOfFaces"].shape()[0] < node_["NumberOfCells"].shape()[0]) {
    const HdfNode types = node_["Types"];
    std::uint64_t first = 0;
    for (const std::uint64_t count : std::exchange(earlier, {})) {
      const auto some = types.rows<std::uint8_t>(first, count, ValueType::uint8);
      if (std::ranges::count(some.span(), polyhedron) > 0) earlier.push_back(count);
      first += count;
    }
  }
  const std::size_t entry = earlier.size();
  const auto run = [&](const char* counts, std::uint64_t more) {
    const Sizes sizes = node_[counts].counts(0, entry + 1);
    return Run{sum_of(std::span(sizes).first(entry)) + more, sizes[entry]};
  };
  const Lists faces = read_lists("FaceOffsets", run("NumberOfFaces", entry), "FaceConnectivity",
                                 run("NumberOfFaceConnectivityIds", 0));
  const Lists faces_of_cell =
      read_lists("PolyhedronOffsets", {sum_of(earlier) + entry, cells.types.size()},
                 "PolyhedronToFaces", run("NumberOfPolyhedronToFaceIds", 0));

  std::vector<std::uint32_t> points;
  const auto append = [&](auto some) { points.insert(points.end(), some.begin(), some.end()); };
  for (std::size_t cell = 0; cell < cells.types.size(); ++cell) {
    const auto corners = entry_of(cells, cell);
    cells.starts[cell] = points.size();
    if (cells.types[cell] != polyhedron) {
      append(corners);
      continue;
    }
    points.push_back(faces_of_cell[cell].size());
    for (const std::uint32_t face : faces_of_cell[cell]) {
      if (face >= faces.starts.size() - 1)
        node_["PolyhedronToFaces"].reject(fmt::format("cell {} has a face that is missing", cell));
      points.push_back(faces[face].size());
      append(faces[face]);
    }
  }
  cells.starts[cells.types.size()] = points.size();
  cells.points = to_buffer(points);
}

CellList HdfPartition::unstructured_cells() const {
  const Run run = run_of("NumberOfCells");
  Lists lists = read_topology(0);
  const HdfNode types = node_["Types"];
  CellList cells{block_.path, count(Association::point),
                 types.rows<std::uint8_t>(first_cells_[0] + run.first, run.count, ValueType::uint8),
                 std::move(lists.starts), std::move(lists.indices)};
  if (cells.types.size() != run.count) types.reject("it should have one number for each cell");
  if (std::ranges::count(cells.types.span(), polyhedron) > 0) add_polyhedra(cells);
  return cells;
}

CellList HdfPartition::poly_data_cells() const {
  // VTK's poly-vertex, poly-line, polygon and triangle strip.
  constexpr std::uint8_t type_of_topology[]{2, 4, 7, 6};
  std::vector<std::uint8_t> types;
  std::vector<std::uint64_t> starts{0};
  std::vector<std::uint32_t> points;
  for (std::size_t topology = 0; topology < 4; ++topology) {
    if (!node_.has(topologies_of(block_)[topology] + "NumberOfCells")) continue;
    const Lists lists = read_topology(topology);
    for (std::size_t cell = 0; cell + 1 < lists.starts.size(); ++cell) {
      types.push_back(type_of_topology[topology]);
      points.insert(points.end(), lists[cell].begin(), lists[cell].end());
      starts.push_back(points.size());
    }
  }
  return {block_.path, count(Association::point), to_buffer(types), to_buffer(starts),
          to_buffer(points)};
}

Buffer<std::uint8_t> HdfPartition::ghosts(Association association) const {
  const Field flags = field(ghost_field(association));
  return {Device::scalar, std::span(flags.as<std::uint8_t>(), flags.values.size())};
}

CellList HdfPartition::cells() const {
  const Index3& size = block_.grid.points;
  CellList cells = block_.is_lattice() ? lattice_cells(block_.path, {size.x, size.y, size.z})
                   : block_.kind == HdfBlock::poly_data ? poly_data_cells()
                                                        : unstructured_cells();
  cells.ghosts = ghosts(Association::cell);
  cells.point_ghosts = ghosts(Association::point);
  return cells;
}

Field HdfPartition::read_array(const std::string& array, const std::string& table,
                               const FieldInfo& info) const {
  if (block_.is_lattice()) {
    Field field{info, Buffer<std::byte>(count(info.association) * info.bytes_per_element())};
    block_.read_box(node_, array, table, info, step_, block_.box(info.association),
                    field.values.data());
    return field;
  }
  const bool on_points = info.association == Association::point;
  const Run run = on_points ? run_of("NumberOfPoints") : cell_run();
  if (run.count == 0) return {info};
  const Sizes with_the_mesh =
      on_points ? block_.at_step(node_, "PointOffsets", step_, {0}) : Sizes{sum_of(first_cells_)};
  const std::uint64_t first = block_.at_step(node_, table, step_, with_the_mesh)[0] + run.first;
  const HdfNode values = node_[array];
  Field field{info, values.rows<std::byte>(first, run.count, info.type)};
  if (field.values.size() != run.count * info.bytes_per_element())
    values.reject(fmt::format("it should have {} components", info.components));
  return field;
}

Field HdfPartition::points() const {
  const Grid& grid = block_.grid;
  if (block_.kind != HdfBlock::image && block_.kind != HdfBlock::rectilinear) {
    const bool single = node_.has("Points") && node_["Points"].type() == ValueType::float32;
    return read_array(
        "Points", "PointOffsets",
        {"points", Association::point, 3, single ? ValueType::float32 : ValueType::float64});
  }
  std::array<std::vector<double>, 3> axes;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = axis_arrays[axis];
    if (block_.kind == HdfBlock::rectilinear)
      axes[axis] = node_[name]
                       .rows<double>(block_.at_step(node_, name + "Offsets", step_, {0})[0],
                                     grid.points[axis], ValueType::float64)
                       .to_vector();
    else
      for (const std::uint32_t index : all_of(grid.points[axis])) axes[axis].push_back(index);
  }
  Field points = points_along(axes);
  for (Vec3& point : std::span(points.as<Vec3>(), points.elements()))
    point = grid.to_world.point(point);
  return points;
}

Field HdfPartition::field(const FieldInfo& info) const {
  return block_.has(info) ? read_array(array_of(info), table_of(info), info) : Field{info};
}

}  // namespace weft::grids
