#pragma once

// Most cells are tetrahedra or hexahedra with no point twice. Their loops are unrolled, in callers
// that are [[gnu::flatten]].

#include <utility>

#include "io/listed/cell_shapes.h"

namespace weft::listed {

enum class Form : std::uint8_t { other, tetrahedron, hexahedron };

inline constexpr Shape tetrahedron = pyramid(3), hexahedron = prism(4);

template <int count>
[[nodiscard]] bool all_differ(const std::uint32_t* points) {
  bool repeats = false;
#pragma GCC unroll 8
  for (int i = 1; i < count; ++i)
#pragma GCC unroll 8
    for (int j = 0; j < i; ++j) repeats |= points[i] == points[j];
  return !repeats;
}

[[nodiscard]] inline Form form_of(const Shape& shape, Points entry) {
  if (shape.kind != Shape::fixed) return Form::other;
  if (shape.corners == 4 && all_differ<4>(entry.data())) return Form::tetrahedron;
  // A voxel numbers its corners otherwise.
  if (shape.corners == 8 && shape.base == hexahedron.base && all_differ<8>(entry.data()))
    return Form::hexahedron;
  return Form::other;
}

template <const Shape& shape, class Use>
void for_each_plain_face(const std::uint32_t* entry, const Use& use) {
  [&]<std::size_t... face>(std::index_sequence<face...>) {
    const auto points = [&](const Shape::Face& of) {
      return std::array{entry[of.corners[0]], entry[of.corners[1]], entry[of.corners[2]],
                        entry[of.corners[3]]};
    };
    (use(Points(points(shape.faces[face]).data(), shape.faces[face].size)), ...);
  }
  (std::make_index_sequence<shape.face_count>());
}

/// The same faces as for any cell.
template <class Use>
void for_each_face(const CellList& cells, std::size_t cell, Form form, const Use& use) {
  switch (form) {
    case Form::tetrahedron:
      return for_each_plain_face<tetrahedron>(entry_of(cells, cell).data(), use);
    case Form::hexahedron:
      return for_each_plain_face<hexahedron>(entry_of(cells, cell).data(), use);
    case Form::other: return for_each_face(cells, cell, use);
  }
}

}  // namespace weft::listed
