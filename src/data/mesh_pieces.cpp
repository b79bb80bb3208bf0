#include "data/mesh_pieces.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/error.h"
#include "core/tasks.h"
#include "data/mesh_sharing.h"

namespace weft {
namespace {

/// Cubes over a mesh's vertices, numbered along a space-filling curve.
class Cubes {
 public:
  static constexpr int axis_bits = 6;
  static constexpr std::size_t count = std::size_t{1} << 3 * axis_bits;

  explicit Cubes(const Mesh& mesh) : mesh_(mesh) {
    // A sample will do: what lies outside it falls into the outer cubes.
    Bounds bounds;
    for (std::size_t i = 0; i < mesh.positions.size(); i += mesh.positions.size() / 65536 + 1)
      if (const Vec3 at = vector_cast<double>(mesh.positions[i]); std::isfinite(at.x + at.y + at.z))
        bounds.include(at);
    if (bounds.empty()) return;
    const Vec3 extent = bounds.extent();
    low_ = bounds.low;
    per_unit_ = (1 << axis_bits) / std::max({extent.x, extent.y, extent.z, 1e-30});
    for (std::uint32_t cube = 0; cube < spread_.size(); ++cube)
      for (int bit = 0; bit < axis_bits; ++bit) spread_[cube] |= (cube >> bit & 1) << 3 * bit;
  }

  /// That of its first corner.
  [[nodiscard]] std::uint32_t of(std::size_t primitive) const {
    const std::size_t triangles = mesh_.triangle_count(), lines = mesh_.line_count();
    const std::uint32_t vertex = primitive < triangles ? mesh_.triangles[3 * primitive]
                                 : primitive < triangles + lines
                                     ? mesh_.lines[2 * (primitive - triangles)]
                                     : mesh_.points[primitive - triangles - lines];
    std::uint32_t number = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double place = (mesh_.positions[vertex][axis] - low_[axis]) * per_unit_;
      const double last = (1 << axis_bits) - 1;
      number |= spread_[place > 0 ? static_cast<int>(std::min(place, last)) : 0] << axis;
    }
    return number;
  }

 private:
  const Mesh& mesh_;
  Vec3 low_{0, 0, 0};
  double per_unit_ = 0;
  std::array<std::uint32_t, 1 << axis_bits> spread_{};
};

/// A mesh's primitives, grouped by runs of cubes, and ascending within each group.
struct CubeGroups {
  Buffer<std::uint32_t> primitives;
  std::vector<std::size_t> ends;
};

/// A group exceeds `most` only if it is one cube.
CubeGroups grouped_by_cubes(const Mesh& mesh, std::size_t most) {
  const Cubes cubes(mesh);
  const std::size_t total = mesh.primitive_count();
  const std::size_t chunks = std::min<std::size_t>(thread_count(), total / Cubes::count + 1);
  const auto for_each_primitive = [&](const auto& use) {
    for_each_task(chunks, [&](std::size_t chunk) {
      for (std::size_t i = total * chunk / chunks; i < total * (chunk + 1) / chunks; ++i)
        use(chunk, cubes.of(i), i);
    });
  };
  std::vector<std::vector<std::uint32_t>> counts(chunks, std::vector<std::uint32_t>(Cubes::count));
  for_each_primitive([&](std::size_t chunk, std::uint32_t cube, auto) { ++counts[chunk][cube]; });

  std::vector<std::uint32_t> group_of(Cubes::count);
  std::vector<std::vector<std::size_t>> cursors(chunks);
  for (std::size_t cube = 0, filled = 0; cube < Cubes::count; ++cube) {
    std::size_t size = 0;
    for (const auto& chunk : counts) size += chunk[cube];
    if (cube == 0 || (size > 0 && filled > 0 && filled + size > most)) {
      for (auto& chunk : cursors) chunk.push_back(0);
      filled = 0;
    }
    filled += size;
    group_of[cube] = cursors[0].size() - 1;
    for (std::size_t chunk = 0; chunk < chunks; ++chunk)
      cursors[chunk].back() += counts[chunk][cube];
  }
  for (std::size_t group = 0, sum = 0; group < cursors[0].size(); ++group)
    for (auto& chunk : cursors) sum += std::exchange(chunk[group], sum);

  Buffer<std::uint32_t> primitives(total);
  for_each_primitive([&](std::size_t chunk, std::uint32_t cube, std::size_t primitive) {
    primitives[cursors[chunk][group_of[cube]]++] = primitive;
  });
  return {std::move(primitives), std::move(cursors.back())};
}

std::vector<PrimitiveRun> runs_among(std::span<const std::uint32_t> primitives) {
  std::vector<PrimitiveRun> runs;
  for (const std::uint32_t primitive : primitives) append_run(runs, {primitive, 1});
  return runs;
}

}  // namespace

std::size_t size_in_bytes(const Mesh& mesh) {
  std::size_t bytes = 0;
  for_each_array(mesh, [&](const auto& buffer) { bytes += buffer.bytes(); });
  return bytes;
}

std::vector<Mesh> compact_pieces(const Mesh& mesh, std::size_t most_primitives) {
  if (mesh.primitive_count() > UINT32_MAX)
    fail("one rank can draw at most {} primitives of a mesh\n  Use more ranks.", UINT32_MAX);
  const CubeGroups groups = grouped_by_cubes(mesh, most_primitives);
  std::vector<std::span<const std::uint32_t>> lists;
  std::size_t first = 0;
  for (const std::size_t end : groups.ends)
    while (first < end) {
      const std::size_t size = std::min(end - first, most_primitives);
      lists.push_back(groups.primitives.span().subspan(first, size));
      first += size;
    }
  std::vector<Mesh> pieces(lists.size());
  for_each_task(pieces.size(),
                [&](std::size_t i) { pieces[i] = bare_part_of(mesh, runs_among(lists[i])); });
  return pieces;
}

}  // namespace weft
