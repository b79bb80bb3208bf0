#pragma once

// How a solver describes its data to a Situ. All arrays are borrowed; see weft/situ.h.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "weft/image.h"
#include "weft/live.h"

namespace weft {

enum class Scalar { uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64 };

template <class T>
requires std::is_arithmetic_v<T> &&(sizeof(T) <= 8) [[nodiscard]] constexpr Scalar scalar_type() {
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Scalar::float32 : Scalar::float64;
  const int width = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
  return static_cast<Scalar>(2 * width + std::is_signed_v<T>);
}

/// Numbers in the caller's memory, in any layout and with any alignment. Strides are in bytes and
/// may be negative; 0 means "without gaps". An array without `data` or `separate` is absent.
struct HeldArray {
  const void* data = nullptr;  ///< The first component of the first element.
  Scalar type = Scalar::float32;
  int components = 1;
  /// To the next element along x, y and z. A list has only the first.
  std::array<std::ptrdiff_t, 3> strides{};
  /// To an element's next component. If it is set, elements without gaps are one number apart.
  std::ptrdiff_t component_stride = 0;
  /// In place of `data`: an array for each component, all with the same `strides`.
  std::vector<const void*> separate;
  /// Work that writes to GPU memory must be finished when weft is called.
  Memory memory = Memory::host;

  [[nodiscard]] bool absent() const { return !data && separate.empty(); }
};

/// An array without gaps, of interleaved components.
template <class T>
[[nodiscard]] HeldArray array_at(const T* data, int components = 1) {
  return {data, scalar_type<T>(), components};
}

/// All blocks that are not empty have the same fields, with the same types, in the same order.
struct HeldField {
  std::string name;
  HeldArray values;
  bool on_cells = false;  ///< If not, on points or sites.
};

/// What blocks of all kinds have.
struct BlockValues {
  std::vector<HeldField> fields;
  /// Optional whole numbers, not 0 for a ghost. A ghost's values are never used, so they may be
  /// stale, and it may lie outside the domain.
  HeldArray ghost_cells, ghost_points;
  /// Layers are reported as the least complete block of their data.
  Completeness completeness = Completeness::full;
};

/// Points along x, y and z. There is one cell fewer along each, but never none.
using Extent3 = std::array<std::int64_t, 3>;
/// How many of a block's outermost layers are ghosts: at low x, high x, low y and so on.
using GhostLayers = std::array<int, 6>;

/// A box of a regular grid. Blocks may share points, or leave out the cells between them if they
/// have only point fields. What no block has is NaN.
struct GridBlock : BlockValues {
  Extent3 first{};   ///< The whole grid's index of the arrays' first point. Ghosts may be below 0.
  Extent3 points{};  ///< Of the arrays, with ghosts.
  GhostLayers ghost_layers{};
};

struct HeldGrid {
  Extent3 points{};  ///< Of the whole grid.
  Triple origin{};
  Triple spacing{1, 1, 1};
  std::vector<GridBlock> blocks;  ///< This rank's.
};

/// VTK's numbers, and its order of corners. Its other types can be given by number.
enum class CellShape : std::uint8_t {
  vertex = 1,
  line = 3,
  polyline = 4,
  triangle = 5,
  polygon = 7,
  quad = 9,
  tetrahedron = 10,
  voxel = 11,
  hexahedron = 12,
  wedge = 13,
  pyramid = 14,
  polyhedron = 42  ///< Its number of faces, then each face's number of points and its points.
};

/// Cells of any shape, a surface or points. Blocks are joined where their faces have the same
/// corners. One of three forms is filled in:
///
///   rectilinear   `points` and `axes`
///   curvilinear   `points` and `coordinates`, indexed along x, y and z as the fields are
///   listed        `point_count` and `coordinates`; without `corners`, each point is a cell
struct CellBlock : BlockValues {
  HeldArray coordinates;  ///< Three components, or two for z = 0.

  Extent3 points{};
  std::array<HeldArray, 3> axes;  ///< An absent one is 0.
  GhostLayers ghost_layers{};

  std::int64_t point_count = 0;
  std::int64_t cell_count = 0;
  /// Indices of points: with `starts` one list, else an element for each cell, whose components
  /// are its corners.
  HeldArray corners;
  HeldArray starts;  ///< Optional: of each cell in `corners`, and the end of the last.
  /// Of `corners` with `starts`, if known: a start beyond it is then an error, and not followed.
  std::optional<std::int64_t> corner_count;
  int index_base = 0;  ///< What `corners` and `starts` count from; 1 for Fortran.
  CellShape shape = CellShape::hexahedron;
  HeldArray shapes;  ///< Optional, in place of `shape`: one for each cell.
};

struct HeldCells {
  std::vector<CellBlock> blocks;  ///< This rank's.
  /// What is derived from the mesh is kept while that stays the same, which a checksum tells. To
  /// spare that, give a number that changes whenever this rank's coordinates, cells or ghosts do.
  std::optional<std::uint64_t> mesh_version;
  /// Whether new coordinates for the same cells are the last mesh, moved: its blocks meet where
  /// they did, and no cell is mirrored. Its faces are then kept, unless `mesh_version` changes.
  bool deforms = true;
};

/// Fluid sites of a sparse lattice, in any order. `ghost_points` flags those of other blocks.
struct SiteBlock : BlockValues {
  std::int64_t count = 0;
  HeldArray sites;  ///< Three whole numbers each, from 0.
};

/// A site lies at `origin + spacing * site`.
struct HeldSites {
  Triple origin{};
  double spacing = 1;
  std::vector<SiteBlock> blocks;              ///< This rank's.
  std::optional<std::uint64_t> mesh_version;  ///< As in HeldCells, for the sites and their ghosts.
};

using Held = std::variant<HeldGrid, HeldCells, HeldSites>;

/// Whether the arrays may have changed since a Situ last read them. hold() always means they have.
enum class Arrays { changed, unchanged };

}  // namespace weft
