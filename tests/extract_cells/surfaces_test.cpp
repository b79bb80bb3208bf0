#include <map>
#include <set>

#include "extract_cells/polyhedra.h"

namespace weft::test {
namespace {

using CellSurfaces = OnEachDevice;
WEFT_ON_EACH_DEVICE(CellSurfaces);

constexpr Vec3 middle{0.5, 0.5, 0.5};

/// Edges, by their vertices' numbers, that are passed more often one way than the other.
std::ptrdiff_t unmatched_edges(const Mesh& mesh) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const std::uint32_t from = mesh.triangles[i], to = mesh.triangles[i - i % 3 + (i + 1) % 3];
    balance[std::minmax(from, to)] += from < to ? 1 : -1;
  }
  return std::ranges::count_if(balance, [](const auto& edge) { return edge.second != 0; });
}

double volume_of(const Mesh& mesh) {
  double volume = 0;
  for (std::size_t i = 0; i < mesh.triangle_count(); ++i)
    volume += dot(area_vector(mesh, i), world_position(mesh, mesh.triangles[3 * i])) / 3;
  return volume;
}

/// Of the lines and the flagged edges.
double drawn_length(const Mesh& mesh) {
  double sum = 0;
  const auto add = [&](std::uint32_t from, std::uint32_t to) {
    sum += length(world_position(mesh, from) - world_position(mesh, to));
  };
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i)
    if (mesh.edge_flags[i / 3] >> i % 3 & 1)
      add(mesh.triangles[i], mesh.triangles[i - i % 3 + (i + 1) % 3]);
  for (std::size_t i = 0; i < mesh.line_count(); ++i) add(mesh.lines[2 * i], mesh.lines[2 * i + 1]);
  return sum;
}

TEST_P(CellSurfaces, AreTheSameBitsInAnyPartitionAndNumbering) {
  const auto waves = [](const Vec3& p) {
    return p.x == 0.5 && p.z == 0.25 ? NAN
                                     : std::sin(23 * p.x) + std::sin(19 * p.y) * std::cos(17 * p.z);
  };
  const auto surfaces = [](Communicator& ranks, Device device, const Share& share) {
    const auto fields = share.fields();
    std::vector<Mesh> all;
    for (const ChosenCells& cells : {ChosenCells{share.mesh}, {share.mesh, &share.two_in_three}}) {
      all.push_back(cell_boundary(device, cells, fields));
      all.push_back(smooth_cell_isosurface(ranks, device, cells, share.at_points.values,
                                           std::array{0.0, 0.6}, fields));
      for (const Vec3& normal : {Vec3{1, 2, 3}, {0, -1, 0}, {1, 1, 0}}) {
        all.push_back(cell_slice(device, cells, middle, normal, fields));
        all.push_back(cell_clip(device, cells, middle, normal, fields));
      }
    }
    return all;
  };
  const auto gathered = [&](Device device, const Polyhedra& all, int ranks, int seed) {
    std::map<int, std::vector<std::string>> primitives;
    std::vector<std::vector<Mesh>> meshes(ranks);
    run_on_threads(ranks, [&](Communicator& team) {
      meshes[team.rank()] =
          surfaces(team, device, share_of(device, all, waves, team.rank(), ranks, seed));
    });
    for (auto& mine : meshes)
      for (int which = 0; which < std::ssize(mine); ++which)
        std::ranges::move(primitives_of(on_host(std::move(mine[which]))),
                          std::back_inserter(primitives[which]));
    for (auto& each : primitives) std::ranges::sort(each.second);
    return primitives;
  };
  std::mt19937 random(1);
  int seed = 0;
  for (const Polyhedra& all : {lumps(random, 1, 0.3F), lumps(random, 9, 0.3F), lumps(random, 9, 0),
                               notched_prisms(), notched_sheet()}) {
    auto whole = gathered(Device::scalar, all, 1, 0);
    EXPECT_FALSE(whole[0].empty() || whole[1].empty() || whole[2].empty());
    for (const int ranks : {1, 3})
      for (const auto& [which, primitives] : gathered(device(), all, ranks, ++seed))
        EXPECT_TRUE(primitives == whole[which]) << "surface " << which << ", seed " << seed;
  }
}

TEST_P(CellSurfaces, SlicesAndClipsHaveTheCubesAreasAndVolumes) {
  std::mt19937 random(2);
  for (const Polyhedra& all : {lumps(random, 1, 0.1F), lumps(random, 9, 0), notched_prisms()}) {
    const Share share = share_of(device(), all, slope);
    for (const auto& [normal, area] : {std::pair{Vec3{1, 1, 1}, 0.75 * std::sqrt(3.0)},
                                       {{1, -1, 0}, std::sqrt(2.0)},
                                       {{0.1, -1, 0.2}, std::sqrt(1.05)}}) {
      const Mesh slice =
          on_host(cell_slice(device(), {share.mesh}, middle, normal, share.fields()));
      EXPECT_NEAR(area_of(slice), area, 1e-4);
      for (std::uint32_t i = 0; i < slice.positions.size(); ++i)
        ASSERT_NEAR(value_at(slice.fields[0], i), slope(world_position(slice, i)), 1e-5);
      const Mesh clip = on_host(cell_clip(device(), {share.mesh}, middle, normal, {}));
      EXPECT_EQ(unmatched_edges(clip), 0);
      EXPECT_NEAR(volume_of(clip), 0.5, 1e-5);
      EXPECT_NEAR(area_of(clip), 3 + area, 1e-4);
    }
  }
}

TEST_P(CellSurfaces, APlaneInFacesHasOneOwner) {
  std::mt19937 random(3);
  for (const Polyhedra& all : {lumps(random, 1, 0), lumps(random, 9, 0), notched_prisms()})
    for (const double y : {0.0, 1e-8, 0.25, 1.0, 1 + 1e-7})
      for (const double way : {-1, 1}) {
        double area = 0, volume = 0;
        for (int rank = 0; rank < 3; ++rank) {
          const Share share = share_of(device(), all, slope, rank, 3);
          area += area_of(on_host(cell_slice(device(), {share.mesh}, {0, y, 0}, {0, way, 0}, {})));
          volume +=
              volume_of(on_host(cell_clip(device(), {share.mesh}, {0, y, 0}, {0, way, 0}, {})));
        }
        EXPECT_NEAR(area, 1, 1e-6) << y << " " << way;
        EXPECT_NEAR(volume, way > 0 ? y : 1 - y, 1e-6) << y << " " << way;
      }
}

TEST_P(CellSurfaces, ACellRoundAnotherLeavesItsHoleOpen) {
  std::mt19937 random(4);
  Polyhedra all = lumps(random, 1, 0);
  // All boxes but three are joined into cell 0.
  const auto joined = [](int cell) {
    return cell < 0 ? -1 : cell == 281 ? 1 : cell == 285 ? 2 : cell == 307 ? 3 : 0;
  };
  for (Polyhedra::Face& face : all.faces)
    face.owner = joined(face.owner), face.neighbour = joined(face.neighbour);
  std::erase_if(all.faces, [](const auto& face) { return face.owner == face.neighbour; });
  all.cells = 4;
  const Share share = share_of(device(), all, slope);
  const Mesh slice = on_host(cell_slice(device(), {share.mesh}, {0, 0, 0.55}, {0, 0, 1}, {}));
  EXPECT_NEAR(area_of(slice), 1, 1e-6);
  EXPECT_NEAR(drawn_length(slice), 4 + 3 * 2 * 0.5, 1e-5);
}

TEST_P(CellSurfaces, IsosurfacesAreClosedAndFaceLowerValues) {
  std::mt19937 random(5);
  for (const int most : {1, 9}) {
    const Polyhedra all = lumps(random, most, 0.3F);
    const auto rough = [&](const Vec3& p) {
      const Vec3 from_middle = p - middle;
      return dot(from_middle, from_middle) < 0.2 ? static_cast<double>(random() % 5) : 0;
    };
    const Share share = share_of(device(), all, rough);
    for (const double value : {1.5, 2.0}) {
      const Mesh mesh =
          on_host(cell_isosurface(device(), {share.mesh}, share.at_points.values, {&value, 1}, {}));
      EXPECT_EQ(unmatched_edges(mesh), 0);
      EXPECT_GT(volume_of(mesh), 0.05);
    }
  }
  Share share = share_of(device(), lumps(random, 1, 0.2F), [](const Vec3& p) { return dot(p, p); });
  const Mesh ball = on_host(smooth_cell_isosurface(*thread_ranks(1)[0], device(), {share.mesh},
                                                   share.at_points.values, std::array{0.81}, {}));
  EXPECT_NEAR(area_of(ball), 0.81 * std::numbers::pi / 2, 0.02);
  for (std::uint32_t i = 0; i < ball.positions.size(); ++i)
    ASSERT_LT(dot(vector_cast<double>(ball.normals[i]), normalized(world_position(ball, i))),
              -0.98);
}

TEST_P(CellSurfaces, OnlyIsosurfacesSkipCellsWithANonFiniteCorner) {
  std::mt19937 random(6);
  const Share share = share_of(device(), lumps(random, 1, 0),
                               [](const Vec3& p) { return p == middle ? infinity : p.z; });
  const Mesh level = on_host(
      cell_isosurface(device(), {share.mesh}, share.at_points.values, std::array{0.55}, {}));
  EXPECT_NEAR(area_of(level), 60 / 64.0, 1e-6);
  EXPECT_NEAR(
      area_of(on_host(cell_slice(device(), {share.mesh}, {0, 0, 0.55}, {0, 0, 1}, share.fields()))),
      1, 1e-6);
}

TEST_P(CellSurfaces, BoundariesShowChosenPatchesWithTheirValuesAndOwnEdges) {
  std::mt19937 random(7);
  const Share share = share_of(device(), lumps(random, 1, 0), slope);
  const Mesh sides =
      on_host(cell_patches(device(), {share.mesh}, std::array{0, 5}, share.fields()));
  EXPECT_NEAR(area_of(sides), 2, 1e-6);
  EXPECT_NEAR(drawn_length(sides), 2 * 64 * 0.5, 1e-6);
  for (std::size_t i = 0; i < sides.triangle_count(); ++i)
    if (area_vector(sides, i).x < 0)
      ASSERT_EQ(value_at(sides.fields[1], i), -1);
    else
      ASSERT_GE(value_at(sides.fields[1], i), 7 * 64);

  const Share prisms = share_of(device(), notched_prisms(), slope);
  const Mesh whole = on_host(cell_boundary(device(), {prisms.mesh}, {}));
  EXPECT_NEAR(area_of(whole), 6, 1e-6);
  EXPECT_EQ(unmatched_edges(whole), 0);
  for (std::size_t i = 0; i < whole.triangle_count(); ++i)
    EXPECT_GT(length(area_vector(whole, i)), 0);
}

TEST_P(CellSurfaces, BothSidesOfABaffleAreSplitAlike) {
  std::mt19937 random(9);
  Polyhedra all = notched_sheet();
  for (Vec3f& point : all.points) point.z = static_cast<float>(random() % 100) / 1000;
  for (int side = 0; side < 2; ++side) {
    all.faces.push_back({all.faces[side].points, all.cells++});
    std::ranges::reverse(all.faces.back().points);
  }
  const Mesh mesh = on_host(cell_boundary(device(), {share_of(device(), all, slope).mesh}, {}));
  std::map<std::set<std::uint32_t>, int> times;
  for (std::size_t i = 0; i < mesh.triangles.size(); i += 3)
    ++times[{mesh.triangles[i], mesh.triangles[i + 1], mesh.triangles[i + 2]}];
  EXPECT_EQ(times.size(), 7 + 2);
  EXPECT_EQ(unmatched_edges(mesh), 0);
}

TEST_P(CellSurfaces, ThresholdsEncloseTheCellsInRange) {
  std::mt19937 random(8);
  Share share = share_of(device(), lumps(random, 1, 0), [](const Vec3& p) { return p.z; });
  const auto volume = [&](const CellValues& field, double low, double high, bool invert) {
    share.two_in_three.cells = cells_between(device(), share.mesh, field.values, low, high, invert);
    const Mesh mesh = on_host(cell_boundary(device(), {share.mesh, &share.two_in_three}, {}));
    EXPECT_EQ(unmatched_edges(mesh), 0);
    return volume_of(mesh);
  };
  EXPECT_NEAR(volume(share.numbers, 100, 199, false), 100 / 512.0, 1e-6);
  EXPECT_NEAR(volume(share.numbers, 100, infinity, true), 100 / 512.0, 1e-6);
  EXPECT_NEAR(volume(share.at_points, 0.25, 0.6, false), 0.25, 1e-6);
  EXPECT_NEAR(volume(share.at_points, 0.25, 0.6, true), 0.5, 1e-6);
}

TEST_P(CellSurfaces, SheetsLinesAndVerticesGiveWhatTheirShapeAllows) {
  Polyhedra all = notched_sheet();
  all.points.push_back({0, 1, 1});
  all.faces.push_back({{0, 9}, all.cells++});
  all.faces.push_back({{9}, all.cells++});
  const Share share = share_of(device(), all, [](const Vec3& p) { return p.y; });
  const Mesh whole = on_host(cell_boundary(device(), {share.mesh}, share.fields()));
  EXPECT_NEAR(area_of(whole), 1, 1e-6);
  ASSERT_EQ(whole.line_count() + whole.points.size(), 2);
  EXPECT_EQ(value_at(whole.fields[1], whole.triangle_count()), 2);
  EXPECT_EQ(value_at(whole.fields[1], whole.triangle_count() + 1), 3);

  EXPECT_NEAR(area_of(on_host(cell_slice(device(), {share.mesh}, {0, 0, 0}, {0, 0, 1}, {}))), 1,
              1e-6);
  const Mesh across = on_host(cell_slice(device(), {share.mesh}, middle, {0, 1, 0}, {}));
  EXPECT_EQ(across.triangle_count(), 0);
  EXPECT_NEAR(drawn_length(across), 1, 1e-6);
  EXPECT_EQ(across.points.size(), 1);
  const Mesh contours = on_host(
      cell_isosurface(device(), {share.mesh}, share.at_points.values, std::array{0.1, 0.6}, {}));
  EXPECT_NEAR(drawn_length(contours), 2, 1e-6);
  const Mesh half = on_host(cell_clip(device(), {share.mesh}, middle, {0, -1, 0}, {}));
  EXPECT_NEAR(area_of(half), 0.5, 1e-6);
  EXPECT_EQ(half.line_count(), 1);
}

TEST_P(CellSurfaces, NoCellsGiveAnEmptyMeshWithAllFields) {
  const Share none = share_of(device(), {}, slope);
  const auto fields = none.fields();
  for (const Mesh& mesh :
       {cell_boundary(device(), {none.mesh}, fields),
        cell_clip(device(), {none.mesh}, middle, middle, fields),
        cell_isosurface(device(), {none.mesh}, none.at_points.values, std::array{1.0}, fields)}) {
    EXPECT_EQ(mesh.primitive_count(), 0);
    EXPECT_EQ(mesh.fields.size(), 2);
  }
}

}  // namespace
}  // namespace weft::test
