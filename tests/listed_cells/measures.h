#pragma once

// Lists of cells to try, and what their faces add up to.

#include <algorithm>
#include <map>

#include "io/listed_cells.h"
#include "support/support.h"

namespace weft::test {

using Corners = std::vector<std::uint32_t>;

struct Listing {
  std::vector<Vec3> points;
  std::vector<std::pair<int, Corners>> cells;
  std::vector<std::uint8_t> ghosts, point_ghosts;
  std::vector<std::int32_t> patches;
  std::array<std::int64_t, 3> lattice{};

  [[nodiscard]] Field coordinates() const {
    return {{"", Association::point, 3, ValueType::float64},
            Buffer<std::byte>(Device::scalar, std::as_bytes(std::span(points)))};
  }

  [[nodiscard]] CellList list() const {
    CellList list{"listing", points.size()};
    if (lattice[0] > 0) {
      list = lattice_cells("listing", lattice);
    } else {
      std::vector<std::uint8_t> types;
      std::vector<std::uint64_t> starts{0};
      Corners all;
      for (const auto& [type, corners] : cells) {
        types.push_back(type);
        all.insert(all.end(), corners.begin(), corners.end());
        starts.push_back(all.size());
      }
      list.types = to_buffer(types), list.starts = to_buffer(starts), list.points = to_buffer(all);
    }
    list.ghosts = to_buffer(ghosts), list.point_ghosts = to_buffer(point_ghosts);
    list.patches = to_buffer(patches);
    return list;
  }
};

/// Unit cubes, listed as hexahedra. They may have no extent along an axis if used as a lattice.
inline Listing cubes(std::uint32_t nx, std::uint32_t ny, std::uint32_t nz) {
  Listing cubes;
  const std::uint32_t y = nx + 1, z = y * (ny + 1);
  for (std::uint32_t p = 0; p < z * (nz + 1); ++p) {
    const Vector3<std::uint32_t> at{p % y, p % z / y, p / z};
    cubes.points.push_back(vector_cast<double>(at));
    if (at.x < nx && at.y < ny && at.z < nz)
      cubes.cells.push_back(
          {12, {p, p + 1, p + y + 1, p + y, p + z, p + z + 1, p + z + y + 1, p + z + y}});
  }
  return cubes;
}

inline Listing cube_lattice(std::uint32_t nx, std::uint32_t ny, std::uint32_t nz) {
  Listing lattice = cubes(nx, ny, nz);
  lattice.lattice = {nx + 1, ny + 1, nz + 1};
  return lattice;
}

struct Measures {
  std::vector<double> volumes;  ///< Of each cell; 0 unless it is solid.
  double volume = 0;
  std::size_t inner = 0;
  std::map<int, std::size_t> faces;  ///< By patch.
  std::map<int, double> areas;

  Measures() = default;
  Measures(const CellFaces& cell_faces, const Field& coordinates) { add(cell_faces, coordinates); }
  explicit Measures(const Listing& listing)
      : Measures(faces_of(listing.list(), listing.coordinates()), listing.coordinates()) {}

  /// Also expects each solid to be closed: its faces pass each edge once in each direction.
  void add(const CellFaces& all, const Field& coordinates) {
    const auto at = [&](std::uint32_t corner) {
      const std::uint32_t point = all.points[corner];
      EXPECT_LT(point, coordinates.elements());
      return coordinates.info.type == ValueType::float64
                 ? coordinates.as<Vec3>()[point]
                 : vector_cast<double>(coordinates.as<Vec3f>()[point]);
    };
    const std::size_t first = volumes.size();
    volumes.resize(first + all.cell_count);
    std::vector<std::uint64_t> open_edges(all.cell_count);
    std::vector<double> area_of(all.count());
    for (std::size_t face = 0; face < all.count(); ++face) {
      const std::uint32_t begin = all.starts[face], end = all.starts[face + 1];
      Vec3 centre{0, 0, 0};
      for (std::uint32_t i = begin; i < end; ++i) centre = centre + at(i) / (end - begin);
      double cone = 0;
      std::uint64_t edges = 0;
      for (std::uint32_t i = begin, before = end - 1; i < end; before = i++) {
        const Vec3 area = cross(at(before) - centre, at(i) - centre) / 2;
        area_of[face] += length(area);
        cone += dot(area, centre) / 3;
        const std::uint64_t from = all.points[before] + 1, to = all.points[i] + 1;
        edges += from * to * from * to * (to - from);
      }
      const std::uint32_t owner = all.owners[face];
      if (!all.solid.empty() && !all.solid[owner]) continue;
      volumes[first + owner] += cone, open_edges[owner] += edges;
      if (face >= all.inner_count())
        volume += cone;
      else
        volumes[first + all.neighbours[face]] -= cone, open_edges[all.neighbours[face]] -= edges;
    }
    EXPECT_EQ(std::ranges::count(open_edges, 0), all.cell_count);

    inner += all.inner_count();
    std::size_t next = all.inner_count();
    for (const FaceRun& run : all.boundary) {
      EXPECT_EQ(run.begin, next);
      for (; next < run.end; ++next) ++faces[run.patch], areas[run.patch] += area_of[next];
    }
    EXPECT_EQ(next, all.count());
  }
};

}  // namespace weft::test
