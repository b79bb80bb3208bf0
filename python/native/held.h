#pragma once

// A Held from the dict that weft/_blocks.py makes, which has checked the arrays' shapes.

#include "keywords.h"
#include "weft/blocks.h"

namespace weft::python {

template <>
inline void read(const py::handle& value, HeldArray& array) {
  const auto parts = value.cast<py::tuple>();
  array = {.data = pointer_to<const void>(parts[0].cast<Address>()),
           .type = static_cast<Scalar>(parts[1].cast<int>()),
           .components = parts[2].cast<int>(),
           .strides = parts[3].cast<Extent3>(),
           .component_stride = parts[4].cast<std::ptrdiff_t>(),
           .memory = parts[5].cast<bool>() ? Memory::gpu : Memory::host};
}

template <>
inline void read(const py::handle& value, std::vector<HeldField>& fields) {
  for (const py::handle& field : value) {
    const auto parts = field.cast<py::tuple>();
    fields.push_back({.name = parts[0].cast<std::string>(), .on_cells = parts[2].cast<bool>()});
    read(parts[1], fields.back().values);
  }
}

template <>
inline void read(const py::handle& value, Completeness& completeness) {
  completeness = static_cast<Completeness>(value.cast<int>());
}

template <>
inline void read(const py::handle& value, CellShape& shape) {
  shape = static_cast<CellShape>(value.cast<int>());
}

inline void take_own(Keywords& given, GridBlock& block) {
  given.take("first", block.first);
  given.take("points", block.points);
  given.take("ghost_layers", block.ghost_layers);
}

inline void take_own(Keywords& given, CellBlock& block) {
  given.take("coordinates", block.coordinates);
  given.take("points", block.points);
  given.take("x", block.axes[0]);
  given.take("y", block.axes[1]);
  given.take("z", block.axes[2]);
  given.take("ghost_layers", block.ghost_layers);
  given.take("point_count", block.point_count);
  given.take("cell_count", block.cell_count);
  given.take("corners", block.corners);
  given.take("starts", block.starts);
  given.take("corner_count", block.corner_count);
  given.take("shape", block.shape);
  given.take("shapes", block.shapes);
}

inline void take_own(Keywords& given, SiteBlock& block) {
  given.take("count", block.count);
  given.take("sites", block.sites);
}

/// `whole` has what the blocks have in common.
template <class Data>
Held held_as(const py::dict& whole, const py::list& blocks) {
  Data data;
  Keywords common(whole);
  if constexpr (requires { data.points; }) common.take("points", data.points);
  if constexpr (requires { data.mesh_version; }) common.take("mesh_version", data.mesh_version);
  if constexpr (requires { data.deforms; }) common.take("deforms", data.deforms);
  if constexpr (requires { data.origin; }) {
    common.take("origin", data.origin);
    common.take("spacing", data.spacing);
  }
  for (const py::handle& described : blocks) {
    auto& block = data.blocks.emplace_back();
    Keywords given(described);
    given.take("fields", block.fields);
    given.take("ghost_cells", block.ghost_cells);
    given.take("ghost_points", block.ghost_points);
    given.take("completeness", block.completeness);
    take_own(given, block);
    given.refuse_the_rest();
  }
  return data;
}

inline Held held_of(const std::string& kind, const py::dict& whole, const py::list& blocks) {
  if (kind == "grid") return held_as<HeldGrid>(whole, blocks);
  if (kind == "cells") return held_as<HeldCells>(whole, blocks);
  return held_as<HeldSites>(whole, blocks);
}

}  // namespace weft::python
