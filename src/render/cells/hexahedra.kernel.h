#pragma once

// Most cells are hexahedra. Their faces share eight corners and twelve edges, so they can be
// crossed by the rules of faces.kernel.h in a third of the work, and without a branch.

#include "render/cells/faces.kernel.h"

namespace weft::WEFT_TARGET {

using cells::Hexahedron;

/// As cross_polyhedron().
WEFT_KERNEL bool cross_hexahedron(const SeenCells& cells, const Sights& sights,
                                  const Hexahedron& cell, Mask inside, Exit& ray) {
  Corner corners[8];
  WEFT_UNROLL
  for (int k = 0; k < 8; ++k) corners[k] = sights.corner(cells, cell.points[k]);

  // Calls `use(from, to, face that runs along it, face that runs against it)` on the edges.
  const auto each_edge = [](const auto& use) WEFT_LAMBDA {
    WEFT_UNROLL
    for (int k = 0; k < 4; ++k) {
      use(k, (k + 1) % 4, Hexahedron::bottom, k);
      use(k + 4, (k + 1) % 4 + 4, k, Hexahedron::top);
      use(k, k + 4, k, (k + 3) % 4);
    }
  };
  Int windings[6] = {};
  each_edge([&](int from, int to, int along, int against) WEFT_LAMBDA {
    const Int winding = Edge(corners[from], corners[to]).winding();
    windings[along] += winding;
    windings[against] -= winding;
  });
  Float leaves[6], exits{};
  Int beyond = cell_in_lanes(cells::no_cell);
  WEFT_UNROLL
  for (int face = 0; face < 6; ++face) {
    const Mask leaving = windings[face] == cells.outwards;
    leaves[face] = leaving ? splat(small_weight) : Float{};
    exits += leaves[face];
    beyond = leaving ? cell_in_lanes(cell.beyond[face]) : beyond;
  }
  exits = inside ? exits : Float{};
  if (any(exits > small_weight)) return false;

  Float weights[8] = {};
  each_edge([&](int from, int to, int along, int against) WEFT_LAMBDA {
    const Float weight = Edge(corners[from], corners[to]).weight(leaves[along] - leaves[against]);
    weights[from] = fma(weight, corners[to].height, weights[from]);
    weights[to] = fma(weight, corners[from].height, weights[to]);
  });
  Mean mean;
  WEFT_UNROLL
  for (int k = 0; k < 8; ++k) mean.add(cells, cell.points[k], weights[k]);
  ray.at.take(cells, exits > 0.f, mean.result());
  ray.beyond = inside ? beyond : ray.beyond;
  return true;
}

/// Moves the rays `inside` a cell to its far side. Those that find none stay, and have no cell.
WEFT_KERNEL void cross_cell(const SeenCells& cells, const Sights& sights, std::uint32_t cell,
                            Mask inside, Exit& ray) {
  Face faces = cells.words + cell;
  std::uint32_t spelled_out[6 * 5];
  if (*faces == Hexahedron::mark) {
    const auto& hexahedron = *reinterpret_cast<const Hexahedron*>(faces);
    if (cross_hexahedron(cells, sights, hexahedron, inside, ray)) return;
    std::uint32_t* word = spelled_out;
    for (int face = 0; face < 6; ++face) {
      *word++ = hexahedron.beyond[face];
      for (int k = 0; k < 4; ++k) *word++ = hexahedron.points[Hexahedron::corner(face, k)];
      word[-1] |= cells::ends_face;
    }
    word[-1] |= cells::ends_cell;
    faces = spelled_out;
  } else if (cross_polyhedron(cells, sights, faces, inside, ray)) {
    return;
  }
  Exit exit;
  const Float entered = ray.at.z;
  pair_exit(cells, sights, faces, entered, exit);
  ray.at.take(cells, inside & (exit.at.z < endless), exit.at);
  ray.beyond = inside ? exit.beyond : ray.beyond;
}

}  // namespace weft::WEFT_TARGET
