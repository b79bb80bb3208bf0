#pragma once

// From elements to their vertices.

#include "render/raster/part.h"
#include "render/raster/shuffle.kernel.h"

namespace weft::WEFT_TARGET {

using raster::Elements;
using raster::Part;
using Shape = Elements::Shape;

/// A line's last two corners are the same, and so are all of a dot's.
WEFT_KERNEL Vector3<Int> corners_of(const Elements& elements, Int element) {
  if (elements.shape == Shape::triangle) return gather_triples<Int>(elements.indices, element);
  const Int first = elements.shape == Shape::line ? element * 2 : element;
  Int second = elements.shape == Shape::dot ? first : first + 1;
  if (elements.shape == Shape::triangle_edge) second = second % 3 == 0 ? second - 3 : second;
  const Int end = gather<Int>(elements.indices, second);
  return {gather<Int>(elements.indices, first), end, end};
}

WEFT_KERNEL Int primitive_of(const Elements& elements, Int element) {
  if (elements.per_primitive == 2) element = element / 2;
  if (elements.per_primitive == 3) element = element / 3;
  return element + elements.first_primitive;
}

WEFT_KERNEL Int edge_flags_of(const Elements& elements, Int triangle) {
  if (!elements.edge_flags) return splat(7);
  Int flags{};
  for (int i = 0; i < lanes; ++i) set_lane(flags, i, int{elements.edge_flags[lane(triangle, i)]});
  return flags;
}

WEFT_KERNEL Float3 position_of(const Elements& elements, Int vertex) {
  return gather_triples<Float>(elements.positions, vertex);
}

/// The elements from `order[at]` on. Lanes from `end` on repeat the first.
WEFT_KERNEL Int elements_at(const raster::Clusters& clusters, int at, int end) {
  return lanes_below(end - at) ? load<Int>(clusters.order + at) : splat(clusters.order[at]);
}

WEFT_KERNEL Mask is_finite(const Float3& p) {
  return fma(p.x, Float{}, fma(p.y, Float{}, p.z * 0.f)) == 0.f;
}

WEFT_KERNEL Float3 select(Mask mask, const Float3& a, const Float3& b) {
  return {mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z};
}
WEFT_KERNEL Float3 lower(const Float3& a, const Float3& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
WEFT_KERNEL Float3 upper(const Float3& a, const Float3& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

}  // namespace weft::WEFT_TARGET
