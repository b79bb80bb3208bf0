#pragma once

#include <vector>

#include "data/mesh.h"

namespace weft {

/// Mesh::for_each_buffer(), for reading.
template <class Use>
void for_each_array(const Mesh& mesh, const Use& use) {
  const_cast<Mesh&>(mesh).for_each_buffer([&](const auto& buffer) { use(buffer); });
}

/// Of all its arrays.
[[nodiscard]] std::size_t size_in_bytes(const Mesh& mesh);

/// Copies a host mesh, but for its textures, into pieces of at most `most_primitives` that each lie
/// close together. Within a piece the primitives keep their order.
[[nodiscard]] std::vector<Mesh> compact_pieces(const Mesh& mesh, std::size_t most_primitives);

}  // namespace weft
