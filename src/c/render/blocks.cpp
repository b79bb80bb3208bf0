#include "c/render/blocks.h"

#include <algorithm>

#include "c/boundary.h"
#include "c/values.h"

namespace weft::c {
namespace {

constexpr std::array completenesses{Completeness::full, Completeness::incomplete,
                                    Completeness::partial, Completeness::approximate};

template <class T>
std::span<const T> list_at(const T* first, std::size_t count, const char* name) {
  return {count > 0 ? &required(first, name) : nullptr, count};
}

HeldArray array_from_c(const weft_array& array) {
  const bool is_absent = !array.data && !array.separate;
  if (is_absent && array.type == 0) return {};
  if (array.type < WEFT_U8 || array.type > WEFT_F64)
    fail_usage("an array's type is {}, and must be one from WEFT_U8 to WEFT_F64", array.type);
  HeldArray held{array.data, static_cast<Scalar>(array.type - WEFT_U8),
                 array.components != 0 ? array.components : 1, std::to_array(array.strides),
                 array.component_stride};
  if (array.separate)
    held.separate.assign(array.separate, array.separate + std::max(held.components, 0));
  held.memory = memory_from_c(array.memory);
  return held;
}

BlockValues values_from_c(const weft_values& values) {
  if (values.completeness < WEFT_FULL || values.completeness > WEFT_APPROXIMATE)
    fail_usage("there is no completeness {}", values.completeness);
  BlockValues held{{},
                   array_from_c(values.ghost_cells),
                   array_from_c(values.ghost_points),
                   completenesses[values.completeness]};
  for (const weft_field& field : list_at(values.fields, values.field_count, "fields"))
    held.fields.push_back(
        {&required(field.name, "a field's name"), array_from_c(field.values), field.on_cells});
  return held;
}

template <class Number>
std::optional<Number> unless_zero(Number number) {
  return number != 0 ? std::optional(number) : std::nullopt;
}

}  // namespace

Held from_c(const weft_grid& grid) {
  HeldGrid held{std::to_array(grid.points), std::to_array(grid.origin)};
  if (std::to_array(grid.spacing) != Triple{}) held.spacing = std::to_array(grid.spacing);
  for (const weft_grid_block& block : list_at(grid.blocks, grid.block_count, "blocks"))
    held.blocks.push_back({values_from_c(block.values), std::to_array(block.first),
                           std::to_array(block.points), std::to_array(block.ghost_layers)});
  return held;
}

Held from_c(const weft_cells& cells) {
  HeldCells held{.mesh_version = unless_zero(cells.mesh_version)};
  for (const weft_cell_block& block : list_at(cells.blocks, cells.block_count, "blocks")) {
    if (block.shape < 0 || block.shape > UINT8_MAX) fail_usage("there is no shape {}", block.shape);
    held.blocks.push_back(
        {values_from_c(block.values),
         array_from_c(block.coordinates),
         std::to_array(block.points),
         {array_from_c(block.axes[0]), array_from_c(block.axes[1]), array_from_c(block.axes[2])},
         std::to_array(block.ghost_layers),
         block.point_count,
         block.cell_count,
         array_from_c(block.corners),
         array_from_c(block.starts),
         unless_zero(block.corner_count),
         block.index_base,
         block.shape != 0 ? static_cast<CellShape>(block.shape) : CellShape::hexahedron,
         array_from_c(block.shapes)});
  }
  return held;
}

Held from_c(const weft_sites& sites) {
  HeldSites held{std::to_array(sites.origin),
                 unless_zero(sites.spacing).value_or(1),
                 {},
                 unless_zero(sites.mesh_version)};
  for (const weft_site_block& block : list_at(sites.blocks, sites.block_count, "blocks"))
    held.blocks.push_back({values_from_c(block.values), block.count, array_from_c(block.sites)});
  return held;
}

weft_completeness to_c(Completeness completeness) {
  return static_cast<int>(std::ranges::find(completenesses, completeness) - completenesses.begin());
}

}  // namespace weft::c
