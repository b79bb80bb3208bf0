#include "io/grids/cgns/zone.h"

#include <cmath>
#include <set>

#include "core/error.h"
#include "io/grids/cgns/elements.h"
#include "io/volume/file_names.h"

namespace weft::grids {
namespace {

/// An array of `parent` over `size` points or cells, without the rind around them.
template <class T>
Buffer<T> read_core(const CgnsNode& parent, const std::string& name, int axes,
                    const CgnsZone::Sizes& size) {
  const auto rind_node = parent.find("Rind");
  std::vector<std::int32_t> rind(6);
  if (rind_node) std::ranges::copy(rind_node->integers(2 * axes), rind.begin());
  if (std::ranges::min(rind) < 0) parent.reject("its rind is negative");
  CgnsZone::Sizes whole{};
  double count = 1;
  for (int axis = 0; axis < 3; ++axis)
    count *= whole[axis] = size[axis] + rind[2 * axis] + rind[2 * axis + 1];

  const CgnsNode array = parent[name];
  if (array.size() != count || (count > 0 && !array.holds_numbers()))
    array.reject(fmt::format("it has {} values, but {:.0f} are needed", array.size(), count));
  Buffer<T> stored = array.numbers<T>();
  if (whole == size) return stored;
  Buffer<T> core(size[0] * size[1] * size[2]);
  T* out = core.data();
  for (std::int64_t k = rind[4]; k < rind[4] + size[2]; ++k)
    for (std::int64_t j = rind[2]; j < rind[2] + size[1]; ++j)
      out = std::copy_n(stored.data() + (k * whole[1] + j) * whole[0] + rind[0], size[0], out);
  return core;
}

std::vector<CgnsZone::Solution> solutions_of(const CgnsNode& zone, int dimensions) {
  std::vector<CgnsZone::Solution> solutions;
  for (const CgnsNode& node : zone.children("FlowSolution_t")) {
    const std::string location = node.word_in("GridLocation", "Vertex");
    const bool partial = node.find("PointList") || node.find("PointRange");
    if (partial || (location != "Vertex" && location != "CellCenter")) continue;
    CgnsZone::Solution solution{node.name(),
                                location == "Vertex" ? Association::point : Association::cell};
    for (const CgnsNode& array : node.children("DataArray_t"))
      if (array.holds_numbers()) solution.arrays.push_back(array.name());
    solution.fields = join_components(solution.arrays, solution.association, dimensions);
    solutions.push_back(std::move(solution));
  }
  std::ranges::stable_sort(solutions, naturally_before, &CgnsZone::Solution::name);
  return solutions;
}

/// Follows the zone's pointers. Without any, solutions that are as many as the steps take turns.
/// All others hold at every step.
void assign_steps(const CgnsNode& node, std::size_t steps, CgnsZone& zone) {
  zone.solutions_at.resize(steps);
  zone.grid_at.resize(steps, "GridCoordinates");
  std::set<std::size_t> assigned;
  const auto assign = [&](std::size_t step, std::size_t solution) {
    zone.solutions_at[step].push_back(solution);
    assigned.insert(solution);
  };
  for (const CgnsNode& iterative : node.children("ZoneIterativeData_t"))
    for (const CgnsNode& table : iterative.children("DataArray_t")) {
      const std::vector<std::string> names = table.words();
      for (std::size_t step = 0; step < std::min(steps, names.size()); ++step) {
        const auto found =
            std::ranges::find(zone.solutions, names[step], &CgnsZone::Solution::name);
        if (table.name().starts_with("FlowSolution") && found != zone.solutions.end())
          assign(step, found - zone.solutions.begin());
        if (table.name() == "GridCoordinatesPointers" && names[step] != "Null")
          zone.grid_at[step] = names[step];
      }
    }
  for (const Association association : {Association::point, Association::cell}) {
    std::vector<std::size_t> left;
    for (std::size_t i = 0; i < zone.solutions.size(); ++i)
      if (zone.solutions[i].association == association && !assigned.contains(i)) left.push_back(i);
    for (std::size_t step = 0; step < steps; ++step)
      if (left.size() == steps)
        assign(step, left[step]);
      else
        for (const std::size_t solution : left) assign(step, solution);
  }
}

std::vector<CgnsZone::Boundary> boundaries_of(const CgnsNode& zone, int cell_dimensions) {
  std::vector<CgnsZone::Boundary> boundaries;
  for (const CgnsNode& conditions : zone.children("ZoneBC_t"))
    for (const CgnsNode& condition : conditions.children("BC_t")) {
      PatchInfo patch{condition.name()};
      const std::string family = condition.word_in("FamilyName", patch.name);
      if (family != patch.name) patch.groups.push_back(family);
      boundaries.push_back({patch, conditions.name() + "/" + condition.name()});
    }
  // Mesh generators often name the boundary by its sections alone.
  if (boundaries.empty())
    for (const CgnsNode& section : zone.children("Elements_t"))
      if (is_boundary_section(section, cell_dimensions))
        boundaries.push_back({{section.name()}, section.name()});
  return boundaries;
}

}  // namespace

CgnsZone::CgnsZone(const CgnsNode& node, const CgnsBase& base)
    : address(node.address()),
      structured(node.word_in("ZoneType", "Structured") == "Structured"),
      axes(structured ? base.cell_dimensions : 1),
      cell_dimensions(base.cell_dimensions) {
  const std::vector<std::int32_t> sizes = node.integers(3 * axes);
  double count = 1;
  for (int axis = 0; axis < axes; ++axis) {
    count *= points[axis] = sizes[axis];
    cells[axis] = structured ? std::max<std::int64_t>(points[axis] - 1, 1) : sizes[1];
    if (points[axis] < structured || cells[axis] < 0 || count > INT32_MAX)
      node.reject("its sizes are negative or too large");
  }
  solutions = solutions_of(node, base.space_dimensions);
  assign_steps(node, base.steps, *this);
  boundaries = boundaries_of(node, cell_dimensions);
}

Field CgnsZone::read_points(const CgnsNode& node, std::size_t step) const {
  const CgnsNode grid = node[grid_at[step]];
  const bool cylindrical = !grid.find("CoordinateX") && grid.find("CoordinateR");
  const char* names[]{cylindrical ? "CoordinateR" : "CoordinateX",
                      cylindrical ? "CoordinateTheta" : "CoordinateY", "CoordinateZ"};
  Field field;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis >= cell_dimensions && !grid.find(names[axis])) continue;
    const auto values = read_core<double>(grid, names[axis], axes, points);
    if (axis == 0) field = new_points(point_count(), ValueType::float64);
    set_component(field, axis, values.span());
  }
  if (cylindrical)
    for (Vec3& p : std::span(field.as<Vec3>(), point_count()))
      p = {p.x * std::cos(p.y), p.x * std::sin(p.y), p.z};
  return field;
}

Field CgnsZone::read_field(const CgnsNode& node, const FieldInfo& info, std::size_t step) const {
  Field field{info};
  for (const std::size_t index : solutions_at[step]) {
    const Solution& solution = solutions[index];
    for (const auto& [own, arrays] : solution.fields) {
      if (!same_field(own, info)) continue;
      for (std::size_t component = 0; component < arrays.size(); ++component) {
        const auto values =
            read_core<float>(node[solution.name], solution.arrays[arrays[component]], axes,
                             info.association == Association::point ? points : cells);
        if (component == 0) field = filled_field(info, values.size(), 0);
        set_component(field, component, values.span());
      }
      return field;
    }
  }
  return field;
}

}  // namespace weft::grids
