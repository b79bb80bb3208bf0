#include "data/outline.h"

#include <algorithm>

#include "core/parallel.h"
#include "data/threshold.h"

namespace weft {
namespace {

/// Space cut into beams along x, each with the bounds of the points in it. A point between two
/// others of one line along x changes nothing, so it does not matter where bricks end.
class Beams {
 public:
  explicit Beams(const Bounds& space)
      : low_(space.low),
        per_y_(side / space.extent().y),
        per_z_(side / space.extent().z),
        least_(thread_count() * numbers, infinity) {}

  /// `slot` is the calling thread's.
  void add(int slot, const Vec3& point) {
    if (!std::isfinite(point.x + point.y + point.z)) return;
    const auto bin = [](double at) {
      return at > 0 ? static_cast<int>(std::min(at, side - 1.0)) : 0;
    };
    const int beam = bin((point.z - low_.z) * per_z_) * side + bin((point.y - low_.y) * per_y_);
    double* least = &least_[slot * numbers + 6 * static_cast<std::size_t>(beam)];
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], point[axis]);
      least[3 + axis] = std::min(least[3 + axis], -point[axis]);
    }
  }

  /// The corners of all ranks' beams, each after `adjust`.
  template <class Adjust>
  std::vector<Vec3> corners(Communicator& ranks, const Adjust& adjust) {
    for (std::size_t i = numbers; i < least_.size(); ++i)
      least_[i % numbers] = std::min(least_[i % numbers], least_[i]);
    ranks.reduce(std::span(least_).first(numbers), Communicator::Reduction::min);
    std::vector<Vec3> points;
    for (std::size_t i = 0; i < numbers; i += 6) {
      const double* least = &least_[i];
      const Bounds beam{{least[0], least[1], least[2]}, {-least[3], -least[4], -least[5]}};
      for (int corner = 0; corner < 8 && !beam.empty(); ++corner)
        points.push_back(adjust(beam.corner(corner), corner));
    }
    return points;
  }

 private:
  static constexpr int side = 32;
  static constexpr std::size_t numbers = std::size_t{6} * side * side;

  Vec3 low_;
  double per_y_, per_z_;
  std::vector<double> least_;  // by thread and beam: the low corner, then the high one negated
};

template <class Voxel>
void add_row_ends(Beams& beams, const Box& points, const Voxel* voxels, const Threshold& above) {
  const Index3 size = points.size();
  const auto shows = [pivot = above.pivot<Voxel>(), inverted = above.inverted](Voxel voxel) {
    return (voxel >= pivot) != inverted;
  };
  parallel_for(size.y * size.z, 64, [&](std::int64_t begin, std::int64_t end) {
    const int slot = thread_slot();
    for (std::int64_t row = begin; row < end; ++row) {
      const std::span line(voxels + row * size.x, size.x);
      const std::int64_t first = std::find_if(line.begin(), line.end(), shows) - line.begin();
      if (first == size.x) continue;
      const std::int64_t last = line.rend() - std::find_if(line.rbegin(), line.rend(), shows) - 1;
      for (const std::int64_t x : {first, last})
        beams.add(slot, vector_cast<double>(points.low + Index3{x, row % size.y, row / size.y}));
    }
  });
}

}  // namespace

std::vector<Vec3> outline_of(Communicator& ranks, const Mesh& mesh, const Bounds& bounds) {
  std::vector<std::uint8_t> used(mesh.positions.size());
  for (const auto* indices : {&mesh.triangles, &mesh.lines, &mesh.points})
    for (const std::uint32_t vertex : indices->span()) used[vertex] = 1;
  return outline_of(ranks, mesh.positions.span(), used, mesh.to_world, bounds);
}

std::vector<Vec3> outline_of(Communicator& ranks, std::span<const Vec3f> positions,
                             std::span<const std::uint8_t> used, const Affine& to_world,
                             const Bounds& bounds) {
  Beams beams(bounds.transformed(to_world.inverse()));
  parallel_for(std::ssize(used), 65536, [&](std::int64_t begin, std::int64_t end) {
    const int slot = thread_slot();
    for (std::int64_t vertex = begin; vertex < end; ++vertex)
      if (used[vertex]) beams.add(slot, vector_cast<double>(positions[vertex]));
  });
  return beams.corners(ranks, [&](const Vec3& point, int) { return to_world.point(point); });
}

std::vector<Vec3> outline_above(Communicator& ranks, const Brick& brick, const Field& field,
                                double limit) {
  const Bounds whole = brick.grid.index_bounds();
  Beams beams(whole);
  if (!brick.cells.empty())
    with_type(field.info.type, [&]<class Voxel>(Voxel) {
      add_row_ends(beams, brick.stored_points(), field.as<Voxel>(),
                   at_least(field.info, std::nextafter(limit, infinity)));
    });
  // A voxel's value reaches to its neighbours.
  return beams.corners(ranks, [&](Vec3 point, int corner) {
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = std::clamp(point[axis] + (corner >> axis & 1 ? 1 : -1), 0.0, whole.high[axis]);
    return brick.grid.to_world.point(point);
  });
}

}  // namespace weft
