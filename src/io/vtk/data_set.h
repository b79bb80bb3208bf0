#pragma once

// What a VTK file says it holds, in the same terms for the legacy and the XML formats. No values
// have been read yet.

#include <array>
#include <memory>
#include <optional>

#include "io/vtk/stored_values.h"

namespace weft {

/// Cells of one kind.
struct StoredCells {
  std::uint64_t count = 0;
  StoredValues corners;
  /// Where each cell ends, maybe after a leading 0. If absent, its size precedes each in `corners`.
  std::optional<StoredValues> offsets;
};

struct StoredField {
  enum Role { plain, scalars, normals };
  StoredValues values;
  Role role = plain;
};

/// The faces of an unstructured grid's polyhedra, where they lie apart from its cells.
struct StoredPolyhedra {
  StoredValues ends;  ///< For each cell: where its part of `entries` ends.
  /// Since XML version 2.3, numbers of `faces`. Before, what CellList has for a polyhedron.
  StoredValues entries;
  std::optional<StoredCells> faces;
};

struct VtkPiece {
  Box extent;  ///< Of a structured piece's points, in the file's own indices.
  StoredValues points;
  std::array<StoredValues, 3> axes;  ///< A rectilinear grid has these instead.
  /// Polydata's vertices, lines, polygons and strips. An unstructured grid has only the first.
  std::array<StoredCells, 4> cells;
  StoredValues types;
  std::optional<StoredPolyhedra> polyhedra;
  StoredValues visible;  ///< Optional: 0 for each blanked point, in old legacy files.
  std::vector<StoredField> fields;
  std::string source;  ///< The file of a parallel image's piece. Only its extent is known then.

  [[nodiscard]] std::uint64_t point_count() const {
    return extent.empty() ? points.count / 3 : extent.count();
  }
  [[nodiscard]] std::uint64_t cell_count() const;
  [[nodiscard]] std::uint64_t count(Association association) const {
    return association == Association::point ? point_count() : cell_count();
  }
  /// Names it if need be, and differently from the others.
  void add_field(StoredValues values, Association association, StoredField::Role role);
  /// Of any type and width; null if there is none.
  [[nodiscard]] const StoredValues* find(std::string_view name, Association association) const;
  /// Throws, naming `path`, unless the piece has this field.
  [[nodiscard]] const StoredValues& values_of(const FieldInfo& info, const std::string& path) const;
};

enum class VtkKind { image, rectilinear, curvilinear, unstructured, poly_data };

struct VtkKindNames {
  std::string_view legacy, xml, for_people;
};

/// By VtkKind.
inline constexpr std::array<VtkKindNames, 5> vtk_kinds{{
    {"structured_points", "ImageData", "image"},
    {"rectilinear_grid", "RectilinearGrid", "rectilinear grid"},
    {"structured_grid", "StructuredGrid", "curvilinear grid"},
    {"unstructured_grid", "UnstructuredGrid", "unstructured grid"},
    {"polydata", "PolyData", "polydata"},
}};

/// From its name in either format. Throws, naming `path`, for any other.
[[nodiscard]] VtkKind vtk_kind_named(std::string_view name, const std::string& path);

[[nodiscard]] inline bool has_extent(VtkKind kind) { return kind <= VtkKind::curvilinear; }

struct VtkDataSet {
  VtkKind kind;
  std::string format;
  std::vector<VtkPiece> pieces;  ///< None is without points.
  std::vector<double> times;

  // For images.
  Box extent;
  Affine to_world;  ///< From the file's own indices.

  /// Those of the first piece that has any, with the active scalars in front.
  [[nodiscard]] std::vector<StoredField> fields() const;
};

/// For a legacy or XML file that holds a data set itself.
[[nodiscard]] VtkDataSet describe_vtk(InputFile& file);

/// From the first and last index along x, then y, then z. Throws if it is too large to be real.
[[nodiscard]] Box read_extent(TextCursor& text);
[[nodiscard]] Box checked_extent(const Box& extent, const TextCursor& place);
[[nodiscard]] Vec3 read_vector(TextCursor& text);
[[nodiscard]] int read_components(TextCursor& text);

/// A flat axis has one layer of cells.
[[nodiscard]] Box cells_of_extent(const Box& extent);

[[nodiscard]] std::unique_ptr<VolumeSource> open_image_data(std::unique_ptr<InputFile> file,
                                                            VtkDataSet image);
[[nodiscard]] MeshFile read_poly_data(InputFile& file, const VtkDataSet& poly_data);

}  // namespace weft
