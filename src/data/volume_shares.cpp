#include "data/volume_shares.h"

#include <algorithm>
#include <mutex>

#include "core/parallel.h"
#include "data/incidence.h"

namespace weft {
namespace {

struct Measures {
  double volume = 0;
  double low = infinity;
  double high = -infinity;
};

/// The volume is that of the pyramids from one corner to each face's fan about its mean point.
Measures measure(const CellMesh& mesh, std::span<const float> values, std::int64_t cell,
                 std::span<const std::uint32_t> own_faces) {
  const CellFaces& faces = mesh.faces;
  const auto point_at = [&](std::uint32_t corner) {
    return vector_cast<double>(mesh.positions[faces.points[corner]]);
  };
  Measures measures;
  for (const std::uint32_t face : own_faces) {
    const Vec3 apex = point_at(faces.starts[own_faces[0]]);
    const std::uint32_t begin = faces.starts[face], end = faces.starts[face + 1];
    Vec3 sum{}, area{}, from = point_at(end - 1) - apex;
    for (std::uint32_t corner = begin; corner < end; ++corner) {
      const Vec3 to = point_at(corner) - apex;
      sum = sum + to;
      area = area + cross(std::exchange(from, to), to);
      measures.low = std::min<double>(measures.low, values[faces.points[corner]]);
      measures.high = std::max<double>(measures.high, values[faces.points[corner]]);
    }
    measures.volume += dot(sum, area) / (faces.owners[face] == cell ? 6.0 : -6.0) / (end - begin);
  }
  return measures;
}

}  // namespace

std::vector<double> volume_by_value(Communicator& ranks, const CellMesh& mesh,
                                    std::span<const float> values, const ValueRange& range,
                                    int bins) {
  const Incidence faces_of = faces_of_cells(mesh.faces);
  const double scale = std::abs(mesh.to_world.determinant());
  const double per_value = range.high > range.low ? bins / (range.high - range.low) : 0;
  std::vector<double> volumes(bins);
  std::mutex adding;
  parallel_for(mesh.faces.cell_count, 16384, [&](std::int64_t begin, std::int64_t end) {
    std::vector<double> part(bins);
    for (std::int64_t cell = begin; cell < end; ++cell) {
      if (!mesh.faces.solid.empty() && !mesh.faces.solid[cell]) continue;
      const auto [volume, low, high] = measure(mesh, values, cell, faces_of[cell]);
      const double bin = ((low + high) / 2 - range.low) * per_value;
      if (std::isfinite(bin + volume))
        part[static_cast<int>(std::clamp(bin, 0.0, bins - 1.0))] += std::abs(volume) * scale;
    }
    const std::lock_guard lock(adding);
    std::ranges::transform(volumes, part, volumes.begin(), std::plus());
  });
  ranks.reduce(volumes, Communicator::Reduction::sum);
  return volumes;
}

}  // namespace weft
