#pragma once

// Reads all of an array, for the data sets that are not read by boxes.

#include "io/mesh/arrays.h"
#include "io/mesh/polygon_mesh.h"
#include "io/vtk/data_set.h"

namespace weft {

/// As they are stored, in the host's byte order.
void read_bytes(InputFile& file, const StoredValues& values, std::byte* out);

/// Indices that are not possible become UINT32_MAX.
template <class To>
void read_as(InputFile& file, const StoredValues& values, To* out) {
  read_stretches(file, values, [&](std::uint64_t first, std::span<const std::byte> bytes) {
    convert_values(values.info.type, bytes, out + first);
  });
}

[[nodiscard]] Buffer<std::uint32_t> read_indices(InputFile& file, const StoredValues& values);

/// The ends are checked. `corners` may run on past the last cell.
[[nodiscard]] CornerLists read_corner_lists(InputFile& file, const StoredCells& stored);

}  // namespace weft
