#pragma once

// For formats that list cells by their points. A reader gives whole pieces as they are stored;
// finding faces, dropping ghosts and taking shares is done for it.

#include <array>
#include <memory>

#include "io/cell_source.h"

namespace weft {

/// Cells by VTK's type numbers and in its order of points. A higher-order cell may keep its type,
/// or be given as the linear cell of its corners.
struct CellList {
  std::string path;  ///< For errors: the indices here need not have been checked.
  std::size_t point_count = 0;
  Buffer<std::uint8_t> types;
  Buffer<std::uint64_t> starts;  ///< Of each cell in `points`, and the end of the last.
  /// A polyhedron's entry is its number of faces, then each face's number of points and points.
  Buffer<std::uint32_t> points;
  Buffer<std::uint8_t> ghosts;        ///< Optional, for each cell: vtkGhostType's flags.
  Buffer<std::uint8_t> point_ghosts;  ///< Optional, for each point.
  /// Optional, for each cell: the patch of a polygon, line or vertex cell, or FaceRun::unnamed.
  Buffer<std::int32_t> patches;
  /// Of a lattice, which leaves `types`, `starts` and `points` empty: its points along each axis.
  std::array<std::int64_t, 3> lattice{};

  [[nodiscard]] std::size_t cell_count() const;
};

/// The cells of a curvilinear or rectilinear grid with so many points along each axis. Points
/// and cells are numbered with the first axis running fastest. Ghost flags may be added.
[[nodiscard]] CellList lattice_cells(std::string path, const std::array<std::int64_t, 3>& points);

/// `coordinates` are three float32 or float64 a point, and tell which cells are inside out. Points
/// keep their numbers. Cells keep their order, but ghost, blanked and faceless ones are left out.
[[nodiscard]] CellFaces faces_of(CellList cells, const Field& coordinates);

class CellLister : public CellSteps {
 public:
  // As in CellPiece, for whole pieces.
  [[nodiscard]] virtual CellList read_cells(std::size_t piece, std::size_t time) = 0;
  [[nodiscard]] virtual Field read_points(std::size_t piece, std::size_t time) = 0;
  [[nodiscard]] virtual Field read_field(std::size_t piece, const FieldInfo& field,
                                         std::size_t time) = 0;
  [[nodiscard]] virtual std::vector<std::uint32_t> read_zone(std::size_t piece, std::size_t zone,
                                                             std::size_t time) = 0;
};

/// Its pieces hold only the points that their faces use. The lister is called on several threads
/// if the pieces are. The only piece of a region knows its seams, whatever the lister says.
[[nodiscard]] std::unique_ptr<CellSource> source_of(std::unique_ptr<CellLister> lister);

}  // namespace weft
