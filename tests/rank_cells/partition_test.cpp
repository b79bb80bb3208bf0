// Nothing may depend on how cells are split into pieces, nor on how those are dealt.

#include <map>

#include "data/mesh_normals.h"
#include "data/mesh_sharing.h"
#include "data/shared_normals.h"
#include "rank_cells/block.h"
#include "support/meshes.h"

namespace weft::test {
namespace {

using Partitions = OnEachDevice;
WEFT_ON_EACH_DEVICE(Partitions);

/// Each cell goes to a piece at random, so that pieces also touch by edges and corners.
Block scattered(int pieces, std::uint64_t seed) {
  return {.pieces = pieces, .piece_of = [=](const Index3& cell) {
            return static_cast<int>(noise(seed)(cell)) % pieces;
          }};
}

double count_faces(Communicator& ranks, CellData& cells, int patch) {
  double count = 0;
  for (const FaceRun& run : cells.mesh(Device::scalar)->faces.boundary)
    if (run.patch == patch) count += run.end - run.begin;
  return ranks.reduce(count, Communicator::Reduction::sum);
}

Index3 index_of(const Block& block, const CellMesh& mesh, std::size_t point) {
  return block.index_at(mesh.to_world.point(vector_cast<double>(mesh.positions[point])));
}

/// The lowest of a face's or a cell's corners.
Index3 lowest(const Index3& a, const Index3& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}

std::vector<Index3> cell_indices(const Block& block, const CellMesh& mesh) {
  const CellFaces& faces = mesh.faces;
  std::vector<Index3> cells(faces.cell_count, block.cells);
  for (std::size_t face = 0; face < faces.count(); ++face)
    for (const std::uint32_t point : faces.points_of(face)) {
      const auto lower = [&](Index3& cell) { cell = lowest(cell, index_of(block, mesh, point)); };
      lower(cells[faces.owners[face]]);
      if (face < faces.inner_count()) lower(cells[faces.neighbours[face]]);
    }
  return cells;
}

void expect_plain_means(const Block& block, int ranks, Device device) {
  const auto check = [&](Communicator&, CellData& cells) {
    const auto mesh = cells.mesh(Device::scalar);
    const auto means = cells.point_values(noise_field, Device::scalar);
    for (std::size_t point = 0; point < mesh->positions.size(); ++point) {
      double sum = 0, count = 0;
      for (int k = 0; k < 8; ++k) {
        const Index3 cell = index_of(block, *mesh, point) - Index3{k & 1, k >> 1 & 1, k >> 2};
        if (block.has(cell)) sum += noise_at(cell), ++count;
      }
      EXPECT_EQ(means->values.as<float>()[point], static_cast<float>(sum / count));
    }
  };
  with_cells(block, ranks, check, {}, device);
}

TEST_P(Partitions, GiveEachPointThePlainMeanOfItsCells) {
  for (const int pieces : {1, 2, 7})
    for (const int ranks : {1, 3, 5}) {
      SCOPED_TRACE(testing::Message() << pieces << " pieces, " << ranks << " ranks");
      expect_plain_means(scattered(pieces, ranks), ranks, device());
    }
}

TEST(Shares, KeepPointsTogetherWhereCellsTouchByACornerAlone) {
  const Block sieve{.piece_of = [](const Index3& cell) { return noise(9)(cell) < 60 ? -1 : 0; }};
  std::int64_t points = 0;
  with_cells(sieve, 1, [&](Communicator&, CellData& cells) {
    points = std::ssize(cells.mesh(Device::scalar)->positions);
  });
  expect_plain_means(sieve, 6, fastest_cpu());
  with_cells(sieve, 6,
             [&](Communicator&, CellData& cells) { EXPECT_EQ(cells.count_points(), points); });
}

TEST(Shares, WorkWithMoreRanksThanCellsAndFarFromTheOrigin) {
  const Block pair{.cells = {2, 1, 1}, .origin = {1e7, -3e7, 0}};
  expect_plain_means(pair, 5, fastest_cpu());
  with_cells(pair, 5, [](Communicator& ranks, CellData& cells) {
    EXPECT_EQ(cells.facts().cells, 2);
    EXPECT_EQ(cells.count_points(), 12);
    EXPECT_EQ(count_faces(ranks, cells, FaceRun::unnamed), 10);
  });
}

TEST(Histograms, CountASharedPointOnce) {
  for (const int ranks : {1, 3})
    with_cells(scattered(4, ranks), ranks, [](Communicator&, CellData& cells) {
      const Histogram all = cells.histogram({flow_at_points}, {0, 1e9}, 1);
      EXPECT_EQ(all.counts[0], 7 * 6 * 5);
    });
}

TEST(Seams, AreFoundBetweenPiecesThatDoNotKnowThem) {
  for (const int ranks : {1, 4, 9})
    with_cells(scattered(5, ranks), ranks, [](Communicator& all, CellData& cells) {
      EXPECT_EQ(count_faces(all, cells, FaceRun::unnamed), 2 * (6 * 5 + 5 * 4 + 4 * 6));
    });
}

TEST(Seams, NeverJoinTheSidesOfABaffle) {
  const Block cut{.detached = [](const Index3& cell) { return cell.x >= 3; }};
  for (const int ranks : {1, 2, 7})
    with_cells(cut, ranks, [](Communicator& all, CellData& cells) {
      EXPECT_EQ(count_faces(all, cells, FaceRun::unnamed), 2 * (6 * 5 + 2 * 5 * 4 + 4 * 6));
      EXPECT_EQ(cells.count_points(), 8 * 6 * 5);
    });
}

TEST(Seams, BecomeBoundaryWhereAZoneEnds) {
  const auto check = [](Communicator& all, CellData& cells) {
    EXPECT_EQ(cells.facts().cells, low_zone_end * 5 * 4);
    EXPECT_EQ(count_faces(all, cells, FaceRun::unnamed), 2 * (low_zone_end * (5 + 4) + 5 * 4));
  };
  for (const int pieces : {1, 3})
    for (const int ranks : {1, 5}) with_cells(scattered(pieces, 2), ranks, check, {{"l*"}});
  EXPECT_TRUE(mentions(error_of([&] { with_cells({}, 2, check, {{"law"}}); }), "'low'"));
}

TEST(Seams, TellWhetherTheCellBeyondIsMarked) {
  const Block block = scattered(4, 3);
  const auto is_marked = [](const Index3& cell) { return noise_at(cell) > 7; };
  with_cells(block, 3, [&](Communicator&, CellData& cells) {
    const auto mesh = cells.mesh(Device::scalar);
    const CellFaces& faces = mesh->faces;
    const std::vector<Index3> indices = cell_indices(block, *mesh);
    Buffer<std::uint8_t> marked(indices.size());
    std::ranges::transform(indices, marked.data(), is_marked);
    const Buffer<std::uint8_t> beyond = cells.marked_beyond_seams(marked);
    for (std::size_t face = faces.inner_count(); face < faces.count(); ++face) {
      Index3 sum{0, 0, 0};
      for (const std::uint32_t point : faces.points_of(face))
        sum = sum + index_of(block, *mesh, point);
      const Index3 other = sum / 2 - Index3{1, 1, 1} - indices[faces.owners[face]];
      EXPECT_EQ(beyond[face - faces.inner_count()], block.has(other) && is_marked(other));
    }
  });
}

void expect_everywhere(CellData& cells, const std::string& name,
                       const std::vector<double>& wanted) {
  cells.offer(name);
  const auto field = cells.values({cells.fields().size() - 1}, Device::scalar);
  ASSERT_EQ(field->values.info.components, wanted.size());
  for (std::size_t i = 0; i < field->values.elements() * wanted.size(); ++i)
    ASSERT_NEAR(field->values.as<float>()[i], wanted[i % wanted.size()], 1e-3) << name;
}

TEST_P(Partitions, GiveExactDerivativesOfALinearFlow) {
  const auto [u, v, w] = flow_gradient;
  const std::vector gradient{u.x, u.y, u.z, v.x, v.y, v.z, w.x, w.y, w.z};
  const std::vector vorticity{w.y - v.z, u.z - w.x, v.x - u.y};
  const double q = -(u.x * u.x + v.y * v.y + w.z * w.z) / 2 - (u.y * v.x + u.z * w.x + v.z * w.y);
  // The cell values are those of the centroids only if the cells are regular.
  for (const std::string flow : {"V", "U"}) {
    Block block = scattered(3, 1);
    if (flow == "U") block.distortion = 0;
    const auto check = [&](Communicator&, CellData& cells) {
      expect_everywhere(cells, "grad(" + flow + ")", gradient);
      expect_everywhere(cells, "vorticity(" + flow + ")", vorticity);
      expect_everywhere(cells, "Q(" + flow + ")", {q});
    };
    with_cells(block, 4, check, {}, device());
  }
}

TEST(Derivatives, AreZeroAcrossASheet) {
  const Block sheet{.cells = {5, 4, 1}, .distortion = 0};
  with_cells(sheet, 2, [&](Communicator&, CellData& cells) {
    EXPECT_EQ(cells.survey().thin_axis, 2);
    const auto [u, v, w] = flow_gradient;
    expect_everywhere(cells, "grad(U)", {u.x, u.y, 0, v.x, v.y, 0, w.x, w.y, 0});
  });
}

TEST(Derivatives, NeedAFittingField) {
  with_cells({}, 1, [](Communicator&, CellData& cells) {
    EXPECT_TRUE(mentions(error_of([&] { cells.offer("Q(noise)"); }), "needs a vector"));
    EXPECT_TRUE(mentions(error_of([&] { cells.offer("grad(nose)"); }), "'noise'"));
  });
}

TEST(PointGradients, AreTheSameOnAnyPartition) {
  std::map<std::array<std::int64_t, 3>, Vec3f> alone;
  for (const int ranks : {1, 5}) {
    const Block block = scattered(ranks, 8);
    with_cells(block, ranks, [&](Communicator&, CellData& cells) {
      const auto mesh = cells.mesh(Device::scalar);
      const auto gradients = cells.point_gradients({noise_field}, Device::scalar);
      for (std::size_t point = 0; point < mesh->positions.size(); ++point) {
        const auto [x, y, z] = index_of(block, *mesh, point);
        const Vec3f found = gradients->values.as<Vec3f>()[point];
        if (ranks == 1) alone[{x, y, z}] = found;
        EXPECT_LT(length(vector_cast<double>(found - alone.at({x, y, z}))), 1e-6);
      }
    });
  }
}

/// Hills with a sharp ridge.
Mesh terrain() {
  constexpr std::uint32_t side = 12;
  std::vector<Vec3f> positions;
  std::vector<std::uint32_t> triangles;
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const Index3 at{i % side, i / side, 0};
    const double height = std::abs(at.x - 5.0) + noise(6)(at) / 500;
    positions.push_back(vector_cast<float>(vector_cast<double>(at) + Vec3{0, 0, height}));
    if (at.x > 0 && at.y > 0)
      triangles.insert(triangles.end(), {i, i - 1, i - side, i - side, i - 1, i - side - 1});
  }
  return {.positions = to_buffer(positions), .triangles = to_buffer(triangles)};
}

TEST(SharedNormals, AreThoseOfTheWholeSurface) {
  Mesh whole = terrain();
  add_normals(whole);
  run_on_threads(7, [&](Communicator& ranks) {
    Mesh mine = share_out(ranks, ranks.is_root() ? terrain() : Mesh());
    add_shared_normals(ranks, mine);
    std::size_t corner = 0;
    for (const Mesh& part : gather_meshes(ranks, std::move(mine)))
      for (const std::uint32_t vertex : part.triangles.span()) {
        const Vec3f wanted = whole.normals[whole.triangles[corner++]];
        EXPECT_LT(length(vector_cast<double>(part.normals[vertex] - wanted)), 1e-6);
      }
    EXPECT_EQ(corner, ranks.is_root() ? whole.triangles.size() : 0);
  });
}

}  // namespace
}  // namespace weft::test
