#include "io/vtk/whole_arrays.h"

#include "core/error.h"

namespace weft {
namespace {

/// Takes out the size that precedes each cell, and returns where the cells then end.
Buffer<std::uint32_t> remove_sizes(Buffer<std::uint32_t>& corners, std::size_t cells,
                                   const std::string& path) {
  const auto fail_sizes = [&] {
    fail("{} is damaged: its {} cells do not add up to the {} numbers that it gives for them", path,
         cells, corners.size());
  };
  if (cells > corners.size()) fail_sizes();
  Buffer<std::uint32_t> ends(cells);
  std::size_t from = 0, to = 0;
  for (std::uint32_t& end : ends.span()) {
    if (from == corners.size() || corners[from] >= corners.size() - from) fail_sizes();
    for (std::uint32_t left = corners[from++]; left > 0; --left) corners[to++] = corners[from++];
    end = static_cast<std::uint32_t>(to);
  }
  if (from != corners.size()) fail_sizes();
  return ends;
}

}  // namespace

void read_bytes(InputFile& file, const StoredValues& values, std::byte* out) {
  read_stretches(file, values, [&](std::uint64_t first, std::span<const std::byte> bytes) {
    std::ranges::copy(bytes, out + first * size_of(values.info.type));
  });
}

Buffer<std::uint32_t> read_indices(InputFile& file, const StoredValues& values) {
  check_mesh_size(file.path(), values.count);
  Buffer<std::uint32_t> indices(values.count);
  read_as(file, values, indices.data());
  return indices;
}

CornerLists read_corner_lists(InputFile& file, const StoredCells& stored) {
  if (stored.count == 0) return {};
  CornerLists cells{read_indices(file, stored.corners)};
  if (!stored.offsets) {
    cells.ends = remove_sizes(cells.corners, stored.count, file.path());
    return cells;
  }
  cells.ends = read_indices(file, *stored.offsets);
  const bool leading_zero = cells.ends.size() > stored.count;
  if (!std::ranges::is_sorted(cells.ends.span()) || (leading_zero && cells.ends[0] != 0) ||
      cells.ends.span().back() != cells.corners.size())
    fail("{} is damaged: the offsets of its cells do not rise from 0 to their {} corners",
         file.path(), cells.corners.size());
  if (leading_zero)
    cells.ends = Buffer<std::uint32_t>(Device::scalar, cells.ends.span().subspan(1));
  return cells;
}

}  // namespace weft
