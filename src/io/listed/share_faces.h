#pragma once

// The faces of one share of a piece, with the piece's own numbers for the points.

#include <algorithm>
#include <vector>

#include "io/listed/cell_shapes.h"
#include "io/listed/face_matching.h"
#include "io/mesh/arrays.h"

namespace weft::listed {

struct ShareFaces {
  CellFaces faces;
  Buffer<std::uint32_t> cells;    ///< Ascending: what the piece calls each of the share's cells.
  std::size_t unused_points = 0;  ///< Those that are no corner of any cell of the piece.
  bool uses_all_points = false;   ///< Where that is known without a look at the faces.
};

[[nodiscard]] ShareFaces listed_faces(CellList cells, const Coordinates& coordinates,
                                      const PieceShare& share);
[[nodiscard]] ShareFaces lattice_faces(const CellList& list, const Coordinates& coordinates,
                                       const PieceShare& share);

/// A face as one of the share's cells has it.
struct SeenFace {
  Points points;
  std::uint32_t across = outside;  ///< One of the share's cells, `outside` or `another_share`.
  bool reversed = false;
  int patch = FaceRun::unnamed;
};

/// Puts faces in the order of CellFaces. `faces_of(cell, use)` calls `use(SeenFace)` for each face
/// of a cell; it is called twice for each, on threads.
template <class FacesOf>
[[nodiscard]] CellFaces assemble_faces(const std::string& path, std::size_t cells, int patches,
                                       const FacesOf& faces_of) {
  struct Place {
    std::uint64_t face = 0, corner = 0;
  };
  // The groups are the inner faces, the seams, the unnamed faces and then the patches.
  constexpr int first_patch = 1 - FaceRun::seam;
  constexpr std::size_t chunk_cells = 1 << 14;
  std::vector<std::vector<Place>> places((cells + chunk_cells - 1) / chunk_cells,
                                         std::vector<Place>(first_patch + patches));
  const auto visit = [&](const auto& use) {
    for_each_task(
        places.size(), [&](std::size_t chunk) __attribute__((flatten)) {
          std::vector<Place> own = places[chunk];  // a copy, to stay off other threads' cache lines
          Place inner = own[0];                    // and one that can stay in registers
          const std::size_t end = std::min(cells, (chunk + 1) * chunk_cells);
          for (auto cell = static_cast<std::uint32_t>(chunk * chunk_cells); cell < end; ++cell)
            faces_of(cell, [&](const SeenFace& face) {
              const auto add_at = [&](Place& place) {
                use(cell, face, place);
                place = {place.face + 1, place.corner + face.points.size()};
              };
              if (face.across < cell) return;
              if (face.across < most_items) return add_at(inner);
              add_at(
                  own[first_patch + (face.across == another_share ? FaceRun::seam : face.patch)]);
            });
          own[0] = inner;
          places[chunk] = own;
        });
  };
  visit([](std::uint32_t, const SeenFace&, const Place&) {});

  CellFaces faces{static_cast<std::uint32_t>(cells)};
  Place total;
  for (int group = 0; group < first_patch + patches; ++group) {
    const auto begin = static_cast<std::uint32_t>(total.face);
    for (std::vector<Place>& chunk : places) {
      const Place size = std::exchange(chunk[group], total);
      total = {total.face + size.face, total.corner + size.corner};
    }
    check_share_size(path, total.corner, "corners of faces");
    if (group == 0)
      faces.neighbours = Buffer<std::uint32_t>(total.face);
    else if (total.face > begin)
      faces.boundary.push_back(
          {group - first_patch, begin, static_cast<std::uint32_t>(total.face)});
  }
  faces.starts = Buffer<std::uint32_t>(total.face + 1);
  faces.points = Buffer<std::uint32_t>(total.corner);
  faces.owners = Buffer<std::uint32_t>(total.face);
  faces.starts[total.face] = static_cast<std::uint32_t>(total.corner);
  visit([&](std::uint32_t cell, const SeenFace& face, const Place& place) {
    faces.starts[place.face] = static_cast<std::uint32_t>(place.corner);
    faces.owners[place.face] = cell;
    if (face.across < most_items) faces.neighbours[place.face] = face.across;
    const std::size_t size = face.points.size();
    std::uint32_t* const out = &faces.points[place.corner];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < size; ++i) out[face.reversed ? size - 1 - i : i] = face.points[i];
  });
  return faces;
}

}  // namespace weft::listed
