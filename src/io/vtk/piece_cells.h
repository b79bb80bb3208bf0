#pragma once

// A piece of any kind of VTK data set, in the terms of io/listed_cells.h.

#include "io/listed_cells.h"
#include "io/vtk/data_set.h"

namespace weft {

/// The file must be mapped already, since threads may read its text.
struct OpenPiece {
  InputFile& file;
  const VtkDataSet& data;
  const VtkPiece& piece;
};

[[nodiscard]] bool is_ghost_array(const FieldInfo& info);

[[nodiscard]] CellList cells_of(const OpenPiece& open);
[[nodiscard]] Field coordinates_of(const OpenPiece& open);
/// Without values if the piece lacks the field.
[[nodiscard]] Field field_of(const OpenPiece& open, const FieldInfo& info);

/// Checksums of what is stored for the cells and for the points. Nothing is decompressed or parsed.
[[nodiscard]] std::uint64_t checksum_of_cells(const OpenPiece& open);
[[nodiscard]] std::uint64_t checksum_of_points(const OpenPiece& open);

}  // namespace weft
