#include "frame/cargo.h"

#include <cmath>

#include "data/shares.h"

#include "data/mesh_pieces.h"

namespace weft {

double bytes_held(const BuiltLayer& layer) {
  if (layer.brick) return static_cast<double>(layer.brick->values_on_host().values.bytes());
  const Mesh& mesh = layer.surface->mesh();
  constexpr std::size_t prepared_bytes_a_primitive = 8;
  return static_cast<double>(size_in_bytes(mesh) +
                             prepared_bytes_a_primitive * mesh.primitive_count());
}

std::vector<double> evened(std::span<const double> costs, std::span<const double> sizes,
                           double evenness) {
  const double cost = Profile(costs).total(), size = Profile(sizes).total();
  std::vector<double> mixed(costs.size());
  for (std::size_t i = 0; i < costs.size(); ++i)
    mixed[i] = std::lerp(cost > 0 ? costs[i] / cost : 0, sizes[i] / size, evenness);
  return mixed;
}

Vec3 cutting_lengths(const Affine& to_world, std::span<const Glance> glances) {
  Vec3 lengths{0, 0, 0};
  for (const Glance& glance : glances) {
    const Affine to_view = glance.view.from_world() * to_world;
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3& along = to_view.axes[axis];
      lengths[axis] += length({0.5 * along.x, along.y, 0.15 * along.z});
    }
  }
  return lengths;
}

}  // namespace weft
