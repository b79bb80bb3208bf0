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

struct VtkPiece {
  Box extent;  ///< Of a structured piece's points, in the file's own indices.
  StoredValues points;
  std::array<StoredCells, 4> cells;  ///< Vertices, lines, polygons and strips.
  std::vector<StoredField> fields;

  [[nodiscard]] std::uint64_t point_count() const {
    return extent.empty() ? points.count / 3 : extent.count();
  }
  [[nodiscard]] std::uint64_t cell_count() const;
  [[nodiscard]] std::uint64_t count(Association association) const {
    return association == Association::point ? point_count() : cell_count();
  }
  /// Names it if need be, and differently from the others.
  void add_field(StoredValues values, Association association, StoredField::Role role);
  /// Throws, naming `path`, unless the piece has this field.
  [[nodiscard]] const StoredValues& values_of(const FieldInfo& info, const std::string& path) const;
};

struct VtkDataSet {
  std::string format;
  std::vector<VtkPiece> pieces;  ///< None is without points.
  std::vector<double> times;

  // For images.
  Box extent;
  Affine to_world;  ///< From the file's own indices.

  /// Those of the first piece that has any, with the active scalars in front.
  [[nodiscard]] std::vector<StoredField> fields() const;
};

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
