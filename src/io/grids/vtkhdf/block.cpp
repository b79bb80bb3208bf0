#include "io/grids/vtkhdf/block.h"

#include "core/error.h"
#include "io/grids/variables.h"
#include "io/volume/header_text.h"

namespace weft::grids {
namespace {

using Sizes = HdfNode::Sizes;

constexpr std::uint64_t most_components = 4096;

std::string data_group(Association association) {
  return association == Association::point ? "PointData" : "CellData";
}

HdfBlock::Kind kind_of(const HdfNode& group) {
  constexpr std::string_view names[]{"UnstructuredGrid", "PolyData", "ImageData", "RectilinearGrid",
                                     "StructuredGrid"};
  const std::string type = group.text("Type");
  // The first files had no such attribute.
  if (type.empty()) return group.has("NumberOfPoints") ? HdfBlock::unstructured : HdfBlock::image;
  const auto found = std::ranges::find(names, type);
  if (found == std::end(names))
    group.reject(fmt::format("weft does not read the type {}", excerpt(type)));
  return HdfBlock::Kind(found - names);
}

Grid grid_of(const HdfNode& group, HdfBlock::Kind kind) {
  const bool by_extent = kind == HdfBlock::image;
  const auto given = by_extent ? group.numbers("WholeExtent", 6) : group.numbers("Dimensions", 3);
  Grid grid;
  double count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double size = by_extent ? given[2 * axis + 1] - given[2 * axis] + 1 : given[axis];
    count *= size;
    if (!(size >= 1 && count < 0x1p48)) group.reject("its extent is empty or too large");
    grid.points[axis] = static_cast<std::int64_t>(size);
  }
  if (!by_extent) return grid;

  const auto origin = group.numbers("Origin", 3, {0, 0, 0});
  const auto spacing = group.numbers("Spacing", 3, {1, 1, 1});
  const auto rows = group.numbers("Direction", 9, {1, 0, 0, 0, 1, 0, 0, 0, 1});
  for (int axis = 0; axis < 3; ++axis)
    grid.to_world.axes[axis] = Vec3{rows[axis], rows[3 + axis], rows[6 + axis]} * spacing[axis];
  grid.to_world.origin =
      Vec3{origin[0], origin[1], origin[2]} + grid.to_world.vector({given[0], given[2], given[4]});
  return grid;
}

/// The axes of an array over a lattice: maybe the steps, then z, y and x, and maybe the components.
/// Writers leave out axes of length 1.
struct LatticeArray {
  bool has_steps;
  std::vector<int> axes;
  std::uint64_t components = 1;
};

LatticeArray layout_of(const HdfNode& array, const Index3& size, bool may_have_steps) {
  const Sizes shape = array.shape();
  for (int lead = may_have_steps; lead >= 0; --lead) {
    LatticeArray layout{lead == 1};
    std::size_t at = lead;
    bool fits = true;
    for (int axis = 2; axis >= 0; --axis)
      if (at < shape.size() && shape[at] == static_cast<std::uint64_t>(size[axis])) {
        layout.axes.push_back(axis);
        ++at;
      } else {
        fits &= size[axis] == 1;
      }
    if (at < shape.size()) layout.components = shape[at++];
    if (fits && at == shape.size()) return layout;
  }
  array.reject(fmt::format("its shape does not fit {}x{}x{} values", size.x, size.y, size.z));
}

void list_fields(const HdfNode& group, Association association, HdfBlock& block) {
  if (!group.has(data_group(association))) return;
  const HdfNode arrays = group[data_group(association)];
  const std::string active = arrays.text("Scalars");
  for (const std::string& name : arrays.children()) {
    const HdfNode array = arrays[name];
    const auto type = array.type();
    if (!type) continue;
    double components = 1;
    if (block.is_lattice())
      components = layout_of(array, block.box(association).size(), !block.times.empty()).components;
    else
      for (const Sizes shape = array.shape(); const auto size : std::span(shape).subspan(1))
        components *= size;
    if (components < 1 || components > most_components)
      array.reject(fmt::format("it cannot have {:.0f} components", components));
    const bool first = name == active || array.text("Attribute") == "Scalars";
    block.fields.insert(first ? block.fields.begin() : block.fields.end(),
                        {name, association, static_cast<int>(components), *type});
  }
}

std::vector<double> times_of(const HdfNode& group) {
  if (!group.has("Steps")) return {};
  const HdfNode steps = group["Steps"];
  const double count = steps.numbers("NSteps", 1)[0];
  if (!(count >= 0 && count < 1e8)) steps.reject(fmt::format("there cannot be {} steps", count));
  const auto size = static_cast<std::size_t>(count);
  std::vector<double> times;
  if (steps.has("Values"))
    times = steps["Values"].rows<double>(0, size, ValueType::float64).to_vector();
  times.resize(size);
  return rising(std::move(times));
}

Sizes partitions_of(const HdfNode& group, const HdfBlock& block) {
  const std::size_t steps = std::max<std::size_t>(block.times.size(), 1);
  if (block.is_lattice()) return Sizes(steps, 1);
  const std::uint64_t all = group["NumberOfPoints"].shape()[0];
  if (all > 1 << 28) group.reject(fmt::format("there cannot be {} partitions", all));
  if (block.times.empty()) return {all};
  // Where all steps share their partitions, those are listed once.
  if (!group.has("Steps/NumberOfParts")) {
    const bool shared = block.at_step(group, "PartOffsets", steps - 1, {all})[0] == 0;
    return Sizes(steps, shared ? all : all / steps);
  }
  Sizes counts = group["Steps/NumberOfParts"].counts(0, steps);
  if (std::ranges::max(counts) > all)
    group.reject(fmt::format("a step has more partitions than the {} that are listed", all));
  counts.resize(steps);
  return counts;
}

}  // namespace

std::string array_of(const FieldInfo& field) {
  return data_group(field.association) + "/" + field.name;
}

std::string table_of(const FieldInfo& field) {
  return data_group(field.association) + "Offsets/" + field.name;
}

HdfBlock::HdfBlock(const HdfNode& node)
    : path(node.path()), group(node.name()), kind(kind_of(node)), times(times_of(node)) {
  partitions = partitions_of(node, *this);
  if (is_lattice()) grid = grid_of(node, kind);
  list_fields(node, Association::point, *this);
  list_fields(node, Association::cell, *this);
}

bool HdfBlock::has(const FieldInfo& field) const {
  return std::ranges::any_of(fields, [&](const FieldInfo& own) { return same_field(own, field); });
}

Sizes HdfBlock::at_step(const HdfNode& node, const std::string& table, std::size_t step,
                        Sizes absent) const {
  if (times.empty() || !node.has("Steps/" + table)) return absent;
  const HdfNode entries = node["Steps/" + table];
  Sizes entry = entries.counts(step, 1);
  if (entry.size() != absent.size())
    entries.reject(fmt::format("it should have {} numbers for each step", absent.size()));
  return entry;
}

void HdfBlock::read_box(const HdfNode& node, const std::string& array, const std::string& table,
                        const FieldInfo& info, std::size_t step, const Box& part, void* out) const {
  const HdfNode values = node[array];
  const LatticeArray layout = layout_of(values, box(info.association).size(), !times.empty());
  if (layout.components != static_cast<std::uint64_t>(info.components))
    values.reject(fmt::format("it should have {} components", info.components));
  Sizes count = values.shape(), first(count.size());
  if (layout.has_steps) {
    first[0] = at_step(node, table, step, {step})[0];
    if (first[0] >= count[0]) values.reject(fmt::format("it lacks step {}", step));
    count[0] = 1;
  }
  for (std::size_t at = layout.has_steps; const int axis : layout.axes) {
    first[at] = part.low[axis];
    count[at++] = part.size()[axis];
  }
  values.read(first, count, info.type, out);
}

}  // namespace weft::grids
