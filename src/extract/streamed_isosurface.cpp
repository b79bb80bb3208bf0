#include "extract/streamed_isosurface.h"

#include <algorithm>
#include <deque>

#include "core/gpu_transfers.h"
#include "data/box_pieces.h"
#include "data/box_trade.h"
#include "data/mesh_sharing.h"

namespace weft {

Mesh streamed_isosurface(Device device, std::size_t piece_bytes, const Brick& brick,
                         const Field& field, std::span<const double> values,
                         CarriedFields carried) {
  std::vector<const Field*> sources{&field};
  for (const Field* other : carried)
    if (std::ranges::count(sources, other) == 0) sources.push_back(other);
  std::size_t bytes = 0;
  for (const Field* source : sources) bytes += source->values.size();
  const BoxPieces pieces =
      pieces_of(brick.cells, static_cast<double>(bytes) / static_cast<double>(piece_bytes));

  std::deque<gpu::Upload> coming;
  const auto send = [&](int piece) {
    for (const Field* source : sources) {
      const Association association = source->info.association;
      const Box part = Brick{brick.grid, pieces.partition.cells_of(piece)}.stored(association);
      const std::size_t element = source->info.bytes_per_element();
      coming.emplace_back(device, part.count() * element, [&](std::byte* to) {
        copy_overlap(source->values.data(), brick.stored(association), to, part, element);
      });
    }
  };
  std::vector<Mesh> meshes;
  send(0);
  for (int piece = 0; piece < pieces.count; ++piece) {
    std::vector<Field> parts;
    for (const Field* source : sources) {
      parts.push_back({source->info, coming.front().take()});
      coming.pop_front();
    }
    if (piece + 1 < pieces.count) send(piece + 1);
    std::vector<const Field*> carried_parts;
    for (const Field* other : carried)
      carried_parts.push_back(&parts[std::ranges::find(sources, other) - sources.begin()]);
    meshes.push_back(grid_isosurface(device, {brick.grid, pieces.partition.cells_of(piece)},
                                     parts[0], values, carried_parts));
    meshes.back().move_to(Device::scalar);
  }
  const bool is_empty =
      std::ranges::all_of(meshes, [](const Mesh& mesh) { return mesh.primitive_count() == 0; });
  // An empty mesh still has its place and its fields.
  return is_empty ? std::move(meshes[0]) : joined_meshes(meshes);
}

}  // namespace weft
