#pragma once

// What stays on a GPU whole, and what stays on the host to be streamed through it.

#include "data/mesh.h"

namespace weft {

/// Whether there is room on `device` to draw all of a mesh at once, wherever it lies now.
[[nodiscard]] bool fits_whole(Device device, const Mesh& mesh);

/// Moves a mesh to `device` if it fits there whole, and else to the host.
void move_where_it_fits(Device device, Mesh& mesh);

/// A copy on `device`, made without another on the host.
[[nodiscard]] Mesh copy_on(Device device, const Mesh& mesh);

/// Fragments that a pool for translucency should hold, if `usual` leaves room for other things.
[[nodiscard]] std::size_t fragments_that_fit(Device device, std::size_t usual);

}  // namespace weft
