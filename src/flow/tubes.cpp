#include <algorithm>
#include <numbers>

#include "core/parallel.h"
#include "data/mesh_picking.h"
#include "flow/polylines.h"

namespace weft::flow {
namespace {

constexpr std::uint32_t sides = 8;

/// Relative to the mesh's origin, in radii.
class Places {
 public:
  Places(const Mesh& mesh, double radius) : positions_(mesh.positions.span()) {
    for (int axis = 0; axis < 3; ++axis) to_radii.axes[axis] = mesh.to_world.axes[axis] / radius;
  }
  Vec3 operator[](std::uint32_t vertex) const {
    return to_radii.vector(vector_cast<double>(positions_[vertex]));
  }

  Affine to_radii;

 private:
  std::span<const Vec3f> positions_;
};

Vec3 unit(const Vec3& v) { return v / std::sqrt(dot(v, v)); }

/// The vertices that get a ring: none much closer to the one before than the tube is wide.
std::vector<std::uint32_t> rings_of(const Places& places, std::uint32_t first, std::uint32_t end) {
  std::vector<std::uint32_t> rings;
  Vec3 last{};
  for (std::uint32_t vertex = first; vertex < end; ++vertex) {
    const Vec3 place = places[vertex], step = place - last;
    if (!rings.empty() && dot(step, step) < 2) continue;
    rings.push_back(vertex);
    last = place;
  }
  if (rings.size() < 2) return {};
  rings.back() = end - 1;
  return rings;
}

/// Writes the rings and the two tips, each with the vertex of the line that it belongs to.
void sweep(const Places& places, std::span<const std::uint32_t> rings, Vec3f* positions,
           Vec3f* normals, std::uint32_t* sources) {
  static const auto turns = [] {
    std::array<std::array<double, 2>, sides> all{};
    for (std::uint32_t side = 0; side < sides; ++side)
      all[side] = {std::cos(2 * std::numbers::pi * side / sides),
                   std::sin(2 * std::numbers::pi * side / sides)};
    return all;
  }();
  const Affine to_mesh = places.to_radii.inverse(), for_normals = to_mesh.for_normals();
  const auto put = [&](std::uint32_t vertex, const Vec3& center, const Vec3& outward) {
    *positions++ = vector_cast<float>(to_mesh.vector(center + outward));
    *normals++ = vector_cast<float>(unit(for_normals.vector(outward)));
    *sources++ = vertex;
  };
  Vec3 tangent{1, 0, 0}, first_tangent{}, across{};
  for (std::size_t i = 0; i < rings.size(); ++i) {
    const Vec3 chord = places[rings[std::min(i + 1, rings.size() - 1)]] -
                       places[rings[std::max<std::size_t>(i, 1) - 1]];
    if (chord != Vec3{}) tangent = unit(chord);
    if (i == 0) first_tangent = tangent;
    // The ring turns as little as it can.
    across = across - tangent * dot(across, tangent);
    if (dot(across, across) < 0.01)
      across = cross(tangent, std::abs(tangent.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0});
    across = unit(across);
    const Vec3 center = places[rings[i]], up = cross(tangent, across);
    for (const auto& [cosine, sine] : turns) put(rings[i], center, across * cosine + up * sine);
  }
  put(rings.front(), places[rings.front()], first_tangent * -0.5);
  put(rings.back(), places[rings.back()], tangent * 0.5);
}

/// Two triangles for each vertex of a ring, anticlockwise from outside.
void connect(std::uint32_t first, std::uint32_t rings, bool mirrored, std::uint32_t* corners) {
  const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    *corners++ = first + a, *corners++ = first + (mirrored ? c : b),
    *corners++ = first + (mirrored ? b : c);
  };
  const std::uint32_t tips = rings * sides, last = tips - sides;
  for (std::uint32_t ring = 0; ring < last; ring += sides)
    for (std::uint32_t side = 0; side < sides; ++side) {
      const std::uint32_t here = ring + side, next = ring + (side + 1) % sides;
      add(here, next, next + sides);
      add(here, next + sides, here + sides);
    }
  for (std::uint32_t side = 0; side < sides; ++side) {
    add(tips, (side + 1) % sides, side);
    add(tips + 1, last + side, last + (side + 1) % sides);
  }
}

}  // namespace

Mesh tubes_around(const Polylines& lines, double radius) {
  const Places places(lines.mesh, radius);
  std::vector<std::vector<std::uint32_t>> rings(lines.starts.size() - 1);
  const auto for_each_line = [&](const auto& use) {
    parallel_for(std::ssize(rings), 8, [&](std::int64_t line, std::int64_t end) {
      for (; line < end; ++line) use(line);
    });
  };
  for_each_line([&](std::size_t line) {
    rings[line] = rings_of(places, lines.starts[line], lines.starts[line + 1]);
  });
  std::vector<std::size_t> first_vertices{0}, first_corners{0};
  for (const std::vector<std::uint32_t>& line : rings) {
    first_vertices.push_back(first_vertices.back() + (line.empty() ? 0 : line.size() * sides + 2));
    first_corners.push_back(first_corners.back() + line.size() * sides * 6);
  }

  Buffer<Vec3f> positions(first_vertices.back()), normals(positions.size());
  Buffer<std::uint32_t> sources(positions.size()), triangles(first_corners.back());
  for_each_line([&](std::size_t line) {
    if (rings[line].empty()) return;
    const std::size_t first = first_vertices[line];
    sweep(places, rings[line], &positions[first], &normals[first], &sources[first]);
    connect(first, rings[line].size(), places.to_radii.determinant() < 0,
            &triangles[first_corners[line]]);
  });
  Mesh tubes = empty_like(lines.mesh);
  pick_vertices(lines.mesh, sources.span(), tubes);
  tubes.positions = std::move(positions);
  tubes.normals = std::move(normals);
  tubes.triangles = std::move(triangles);
  return tubes;
}

}  // namespace weft::flow
