#include "extract/glyphs.h"

#include <algorithm>
#include <numbers>

#include "extract/slice_plane.h"

namespace weft {
namespace {

/// Two unit vectors that make a right-handed frame with a third.
std::array<Vec3, 2> across(const Vec3& unit) {
  int least = 0;
  for (int axis = 1; axis < 3; ++axis)
    if (std::abs(unit[axis]) < std::abs(unit[least])) least = axis;
  Vec3 other{0, 0, 0};
  other[least] = 1;
  const Vec3 first = normalized(cross(other, unit));
  return {first, cross(unit, first)};
}

struct Lattice {
  std::vector<Vec3> positions;
  double step = 0;
};

/// About `count` positions. Along an axis shorter than the step there is one, in the middle.
Lattice lattice_of(const GlyphLayout& layout, double count) {
  Affine frame;
  if (layout.plane) {
    const Vec3 normal = slice_plane_in({}, layout.plane->origin, layout.plane->normal).normal;
    const auto [u, v] = across(normal);
    frame = {{u, v, normal}, layout.plane->origin};
  }
  Bounds box = layout.bounds.transformed(frame.inverse());
  if (layout.plane) box.low.z = box.high.z = 0;
  const Vec3 extent = box.extent();
  auto sides = to_array(extent);
  std::ranges::sort(sides, std::greater{});

  Lattice lattice;
  lattice.step = std::max({sides[0] / count, std::sqrt(sides[0] * sides[1] / count),
                           std::cbrt(sides[0] * sides[1] * sides[2] / count)});
  if (layout.bounds.empty() || !(lattice.step > 0)) return {};
  Index3 size{};
  for (int axis = 0; axis < 3; ++axis)
    size[axis] = std::max<std::int64_t>(1, std::llround(extent[axis] / lattice.step));
  for (std::int64_t i = 0; i < size.x * size.y * size.z; ++i) {
    const Index3 index{i % size.x, i / size.x % size.y, i / size.x / size.y};
    const Vec3 from_middle = vector_cast<double>(index * 2 + Index3{1, 1, 1} - size) * 0.5;
    lattice.positions.push_back(frame.point(box.center() + from_middle * lattice.step));
  }
  return lattice;
}

/// An arrow of length 1 along z, from its tail: the tail's disc, the shaft, the head's disc and
/// its cone. Each is a band between two rings.
struct Arrow {
  std::vector<Vec3> positions, normals;
  std::vector<std::uint32_t> triangles;

  Arrow() {
    constexpr int sides = 10;
    struct Rim {
      double radius, z;
    };
    constexpr Rim profile[] = {{0, 0}, {0.04, 0}, {0.04, 0.65}, {0.12, 0.65}, {0, 1}};
    for (std::size_t band = 1; band < std::size(profile); ++band) {
      const Rim from = profile[band - 1];
      const Rim to = profile[band];
      const auto first = static_cast<std::uint32_t>(positions.size());
      for (std::uint32_t i = 0; i < sides; ++i) {
        const double angle = 2 * std::numbers::pi * i / sides;
        const Vec3 out{std::cos(angle), std::sin(angle), 0};
        for (const Rim& rim : {from, to}) {
          positions.push_back(out * rim.radius + Vec3{0, 0, rim.z});
          normals.push_back(
              normalized(out * (to.z - from.z) + Vec3{0, 0, from.radius - to.radius}));
        }
        const std::uint32_t here = first + 2 * i;
        const std::uint32_t next = first + 2 * ((i + 1) % sides);
        if (from.radius > 0) triangles.insert(triangles.end(), {here, next, here + 1});
        if (to.radius > 0) triangles.insert(triangles.end(), {next, next + 1, here + 1});
      }
    }
  }
};

/// The first of the samples' fields is the vectors; the others are carried.
Mesh arrows_at(const Affine& to_world, const Lattice& lattice, const Samples& samples,
               const std::vector<std::size_t>& shown, double length_a_unit) {
  const Arrow arrow;
  const std::size_t corners = arrow.positions.size();
  Mesh mesh;
  mesh.to_world = to_world;
  mesh.positions = Buffer<Vec3f>(shown.size() * corners);
  mesh.normals = Buffer<Vec3f>(shown.size() * corners);
  mesh.triangles = Buffer<std::uint32_t>(shown.size() * arrow.triangles.size());
  const Affine to_mesh = to_world.inverse();
  std::uint32_t* index = mesh.triangles.data();
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const Vec3 vector = vector_cast<double>(samples.fields[0].as<Vec3f>()[shown[i]]);
    const auto [u, v] = across(normalized(vector));
    const double size = length(vector) * length_a_unit;
    const Affine place =
        to_mesh * Affine{{u * size, v * size, vector * length_a_unit}, lattice.positions[shown[i]]};
    const Affine turn = place.for_normals();
    for (std::size_t k = 0; k < corners; ++k) {
      mesh.positions[i * corners + k] = vector_cast<float>(place.point(arrow.positions[k]));
      mesh.normals[i * corners + k] = vector_cast<float>(normalized(turn.vector(arrow.normals[k])));
    }
    for (const std::uint32_t corner : arrow.triangles) *index++ = i * corners + corner;
  }
  for (const Field& sampled : std::span(samples.fields).subspan(1)) {
    const std::size_t bytes = sampled.info.bytes_per_element();
    Field& field = mesh.fields.emplace_back(
        Field{sampled.info, Buffer<std::byte>(mesh.positions.size() * bytes)});
    field.info.association = Association::point;
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
      std::copy_n(&sampled.values[shown[vertex / corners] * bytes], bytes,
                  &field.values[vertex * bytes]);
  }
  return mesh;
}

}  // namespace

Mesh glyphs_of(int rank, Device device, const Affine& to_world, const GlyphLayout& layout,
               const Sampler& sample) {
  const double count = layout.count;
  Lattice lattice = lattice_of(layout, count);
  Samples samples = sample(lattice.positions);
  // Cells that fill little of their bounds need a finer lattice.
  const auto found = static_cast<double>(
      std::ranges::count_if(samples.ranks, [](int holder) { return holder != Samples::nowhere; }));
  if (found < 0.7 * count) {
    constexpr double most_tries_an_arrow = 64;
    constexpr double most_tries = 1e6;
    const double tries = count * std::min(count / std::max(found, 1.0), most_tries_an_arrow);
    lattice = lattice_of(layout, std::min(tries, std::max(count, most_tries)));
    samples = sample(lattice.positions);
  }

  const double length_a_unit = layout.scale * lattice.step / layout.longest;
  std::vector<std::size_t> shown;
  for (std::size_t i = 0; i < samples.ranks.size(); ++i) {
    const double size =
        length(vector_cast<double>(samples.fields[0].as<Vec3f>()[i])) * length_a_unit;
    if (samples.ranks[i] == rank && size > 0 && std::isfinite(size)) shown.push_back(i);
  }
  Mesh mesh = arrows_at(to_world, lattice, samples, shown, length_a_unit);
  mesh.move_to(device);
  return mesh;
}

}  // namespace weft
