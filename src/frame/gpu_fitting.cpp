#include "frame/gpu_fitting.h"

#include <algorithm>

#include "core/gpu_share.h"
#include "data/mesh_picking.h"
#include "data/mesh_pieces.h"
#include "render/raster/drawable.h"
#include "render/streaming/streamed_mesh.h"

namespace weft {

bool fits_whole(Device device, const Mesh& mesh) {
  if (std::max(mesh.primitive_count(), mesh.positions.size()) > most_per_mesh) return false;
  return gpu::fits(device,
                   bytes_to_draw(mesh) + (mesh.positions.on_gpu() ? 0 : size_in_bytes(mesh)));
}

void move_where_it_fits(Device device, Mesh& mesh) {
  mesh.move_to(fits_whole(device, mesh) ? device : Device::scalar);
}

Mesh copy_on(Device device, const Mesh& mesh) {
  Mesh copy = empty_like(mesh);
  for (const Texture& texture : mesh.textures)
    copy.textures.push_back({texture.width, texture.height});
  std::vector<std::span<const std::byte>> arrays;
  for_each_array(mesh, [&](const auto& array) { arrays.push_back(std::as_bytes(array.span())); });
  auto from = arrays.begin();
  copy.for_each_buffer([&]<class T>(Buffer<T>& array) {
    array = Buffer<T>(device, {reinterpret_cast<const T*>(from->data()), from->size() / sizeof(T)});
    ++from;
  });
  return copy;
}

std::size_t fragments_that_fit(Device device, std::size_t usual) {
  // Loose and grouped, for colours and for soundings.
  constexpr std::size_t bytes_each =
      2 * (sizeof(LooseFragment) + sizeof(std::uint32_t) + sizeof(Fragment));
  const auto share = device == Device::cuda ? gpu::driven() : nullptr;
  return share ? std::clamp<std::size_t>(share->limit() / 8 / bytes_each, 1024, usual) : usual;
}

}  // namespace weft
