#include "data/lattice/site_samples.h"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

constexpr std::size_t numbers_a_batch = 1 << 20;
/// A point so many sites outside the fluid, as a picked one may be, still counts as on its wall.
constexpr double wall_slack = 0.01;

/// The eight centres around a point.
struct SitesAround {
  SiteIndex low{-1, -1, -1};
  Vec3 share{};  ///< Of the way to the high ones. Far from the lattice, all is the missing low one.

  SitesAround(const SiteLattice& lattice, const Vec3& place) {
    for (int axis = 0; axis < 3; ++axis)
      if (!(std::abs(place[axis] - lattice.size[axis] / 2.0) < (lattice.size[axis] + 1) / 2.0))
        return;
    for (int axis = 0; axis < 3; ++axis) {
      // A centre, given in rounded numbers, gives its own value alone.
      const double along = std::round((place[axis] - 0.5) * 0x1p20) * 0x1p-20;
      low[axis] = static_cast<std::int32_t>(std::floor(along));
      share[axis] = along - low[axis];
    }
  }

  /// Along each axis, 1 minus the distance to a centre.
  [[nodiscard]] Vec3 closeness(int corner) const {
    Vec3 near = share;
    for (int axis = 0; axis < 3; ++axis)
      if (corner_offset(corner)[axis] == 0) near[axis] = 1 - near[axis];
    return near;
  }
};

/// `found` has, for each corner, 1 if it is a site, and then its components.
void blend_sites(const SitesAround& around, std::span<const double> found, bool interpolate,
                 std::span<double> out) {
  const auto row = [&](std::size_t corner) { return found.subspan(corner * (1 + out.size())); };
  int own = -1;
  double best = 0.5 - wall_slack;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 near = around.closeness(corner);
    if (const double least = std::min({near.x, near.y, near.z});
        row(corner)[0] > 0 && least >= best)
      own = corner, best = least;
  }
  for (std::size_t part = 0; part < out.size() && own >= 0; ++part) {
    out[part] = row(own)[1 + part];
    if (!interpolate || !std::isfinite(out[part])) continue;
    double sum = 0, weights = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 near = around.closeness(corner);
      if (const double value = row(corner)[1 + part]; row(corner)[0] > 0 && std::isfinite(value))
        sum += near.x * near.y * near.z * value, weights += near.x * near.y * near.z;
    }
    out[part] = static_cast<float>(sum / weights);
  }
}

}  // namespace

std::vector<double> sample_sites(Communicator& ranks, const SiteLattice& lattice,
                                 const Field& field, bool interpolate,
                                 std::span<const Vec3> points) {
  const std::size_t width = field.info.components, a_point = 8 * (1 + width);
  const Affine to_lattice = lattice.to_world.inverse();
  std::vector<double> values(points.size() * width, NAN), found;
  for (std::size_t first = 0; first < points.size(); first += found.size() / a_point) {
    std::vector<SitesAround> batch;
    while (first + batch.size() < points.size() && batch.size() * a_point < numbers_a_batch)
      batch.emplace_back(lattice,
                         to_lattice.vector(points[first + batch.size()] - lattice.to_world.origin));
    // Only one rank has each site, so the sums are exact.
    found.assign(batch.size() * a_point, 0);
    for (std::size_t i = 0; i < 8 * batch.size(); ++i) {
      const SiteIndex at = batch[i / 8].low + corner_offset(static_cast<int>(i % 8));
      const std::int32_t* block = lattice.block_at(block_of(at));
      const std::int32_t site = block ? block[slot_in_block(at.x, at.y, at.z)] : -1;
      if (site < 0) continue;
      found[i * (1 + width)] = 1;
      std::copy_n(field.as<float>() + site * width, width, &found[i * (1 + width) + 1]);
    }
    ranks.reduce(found, Communicator::Reduction::sum);
    for (std::size_t i = 0; i < batch.size(); ++i)
      blend_sites(batch[i], std::span(found).subspan(i * a_point, a_point), interpolate,
                  std::span(values).subspan((first + i) * width, width));
  }
  return values;
}

}  // namespace weft
