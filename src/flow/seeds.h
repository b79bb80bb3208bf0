#pragma once

#include <span>
#include <vector>

#include "data/cell_mesh.h"
#include "weft/communicator.h"
#include "weft/scene.h"

namespace weft::flow {

/// Of a list of points; or of a line, plane or sphere, which have their count set.
[[nodiscard]] std::vector<Vec3> points_of(const Seeds& seeds);

/// `count` points scattered by area just inside the `patches`, which ascend (empty is the whole
/// boundary), or none if those have no area. They are the same on all ranks and for any partition.
/// Collective; on the host.
[[nodiscard]] std::vector<Vec3> points_on_patches(Communicator& ranks, const CellMesh& mesh,
                                                  std::span<const int> patches, int count);

/// One of a sequence whose every beginning fills the unit cube evenly.
[[nodiscard]] Vec3 scattered(std::size_t index);

}  // namespace weft::flow
