#include <isa-l/crc64.h>

#include <atomic>

#include "io/mesh/arrays.h"
#include "io/mesh/distinct.h"
#include "io/vtk/piece_cells.h"

namespace weft {
namespace {

template <class Plain>
std::uint64_t checksum(std::uint64_t seed, const Plain* values, std::size_t count = 1) {
  return crc64_ecma_refl(seed, reinterpret_cast<const unsigned char*>(values),
                         count * sizeof(Plain));
}

std::uint64_t checksum(const InputFile& file, std::uint64_t seed, const StoredValues& values) {
  if (values.count == 0) return seed;
  StoredBytes bytes = values.bytes;
  const std::uint64_t size = values.block_starts.empty()
                                 ? values.decoded_bytes()
                                 : values.block_starts.back() - values.block_starts[0];
  if (values.text) bytes = {values.block_starts.front(), values.block_starts.back()};

  constexpr std::uint64_t stretch = 256 << 10;
  std::atomic<std::uint64_t> sum = static_cast<std::uint64_t>(values.info.type);
  for_each_task((size + stretch - 1) / stretch, [&](std::uint64_t task) {
    Buffer<std::byte> part(std::min(stretch, size - task * stretch));
    bytes.read(file, task * stretch, part.span());
    sum += mix_hash(task, checksum(0, part.data(), part.size()));
  });
  return mix_hash(mix_hash(seed, values.count), sum);
}

}  // namespace

std::uint64_t checksum_of_cells(const OpenPiece& open) {
  const VtkPiece& piece = open.piece;
  const Index3 size = piece.extent.size();
  std::uint64_t sum = checksum(piece.point_count(), &size);
  const auto add = [&](const StoredValues& values) { sum = checksum(open.file, sum, values); };
  const auto add_cells = [&](const StoredCells& cells) {
    sum = mix_hash(sum, cells.count);
    add(cells.corners);
    if (cells.offsets) add(*cells.offsets);
  };
  std::ranges::for_each(piece.cells, add_cells);
  add(piece.types), add(piece.visible);
  if (piece.polyhedra) {
    add(piece.polyhedra->ends), add(piece.polyhedra->entries);
    if (piece.polyhedra->faces) add_cells(*piece.polyhedra->faces);
  }
  for (const StoredField& field : piece.fields)
    if (is_ghost_array(field.values.info)) add(field.values);
  return sum;
}

std::uint64_t checksum_of_points(const OpenPiece& open) {
  std::uint64_t sum = checksum(checksum(0, &open.data.to_world), &open.piece.extent);
  for (const StoredValues& axis : open.piece.axes) sum = checksum(open.file, sum, axis);
  return checksum(open.file, sum, open.piece.points);
}

}  // namespace weft
