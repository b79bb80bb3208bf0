#include <numeric>
#include <random>

#include "listed_cells/measures.h"

namespace weft::test {
namespace {

/// Each field holds the numbers of the cells or points. The zone is every third cell.
class OnePiece final : public CellLister {
 public:
  explicit OnePiece(Listing listing) : listing_(std::move(listing)) {}

  [[nodiscard]] const std::vector<double>& times() const override { return times_; }
  CellHeader header(std::size_t) override { return {.pieces = {{}}}; }
  CellList read_cells(std::size_t, std::size_t) override { return listing_.list(); }
  Field read_points(std::size_t, std::size_t) override { return listing_.coordinates(); }
  Field read_field(std::size_t, const FieldInfo& info, std::size_t) override {
    const bool on_cells = info.association == Association::cell;
    Field field{info,
                Buffer<std::byte>(4 * (on_cells ? listing_.cells.size() : listing_.points.size()))};
    std::iota(field.as<std::uint32_t>(), field.as<std::uint32_t>() + field.elements(), 0);
    return field;
  }
  std::vector<std::uint32_t> read_zone(std::size_t, std::size_t, std::size_t) override {
    Corners zone;
    for (std::uint32_t cell = 0; cell < listing_.cells.size(); cell += 3) zone.push_back(cell);
    return zone;
  }

 private:
  Listing listing_;
  std::vector<double> times_;
};

Corners numbers_in(CellPiece& piece, Association association) {
  const Field field = piece.read_field({"", association, 1, ValueType::uint32}, 0).values;
  return {field.as<std::uint32_t>(), field.as<std::uint32_t>() + field.elements()};
}

/// Also expects values, points and zones to follow the cells, and each cell to come once.
Measures of_shares(const Listing& listing, int parts) {
  const auto source = source_of(std::make_unique<OnePiece>(listing));
  EXPECT_TRUE(source->header(0).pieces[0].knows_seams);
  Measures all;
  std::vector<int> seen(listing.cells.size());
  for (int part = 0; part < parts; ++part) {
    const auto piece = source->open({0, part, parts}, 0);
    const CellFaces faces = piece->read_faces();
    const Field coordinates = piece->read_points(0);
    all.add(faces, coordinates);
    const Corners cells = numbers_in(*piece, Association::cell);
    const Corners points = numbers_in(*piece, Association::point);
    EXPECT_EQ(cells.size(), faces.cell_count);
    EXPECT_EQ(points.size(), coordinates.elements());
    for (std::size_t i = 0; i < points.size(); ++i)
      EXPECT_TRUE(coordinates.as<Vec3>()[i] == listing.points[points[i]]);
    if (parts > 1) {
      EXPECT_TRUE(std::ranges::equal(piece->read_point_numbers().numbers.span(), points));
    }
    for (std::size_t face = 0; face < faces.count(); ++face)
      EXPECT_EQ(std::ranges::count(listing.cells[cells[faces.owners[face]]].second,
                                   points[faces.points[faces.starts[face]]]),
                1);
    Corners zone;
    for (std::uint32_t i = 0; i < cells.size(); ++i) {
      EXPECT_EQ(++seen[cells[i]], 1);
      if (cells[i] % 3 == 0) zone.push_back(i);
    }
    EXPECT_EQ(piece->read_zone(0), zone);
  }
  return all;
}

TEST(Shares, MakeUpThePieceAndMeetInSmallSeams) {
  Listing shuffled = cubes(8, 6, 12), left_handed = cube_lattice(8, 6, 12);
  std::ranges::shuffle(shuffled.cells, std::mt19937(3));
  for (Vec3& point : left_handed.points) point.y = 1e7 - point.y;
  for (const Listing& listing : {shuffled, cube_lattice(8, 6, 12), left_handed})
    for (const int parts : {1, 2, 3, 5}) {
      Measures all = of_shares(listing, parts);
      EXPECT_NEAR(all.volume, 576, 1e-3);
      EXPECT_EQ(all.areas[FaceRun::unnamed], 432);
      EXPECT_EQ(2 * all.inner + all.faces[FaceRun::seam], 6 * 576 - 432);
      EXPECT_LE(all.faces[FaceRun::seam], 2 * 56 * (parts - 1));
    }
}

TEST(Shares, MayBeMoreThanTheCells) {
  for (const Listing& listing : {cubes(2, 1, 1), cube_lattice(2, 1, 1)})
    EXPECT_EQ(of_shares(listing, 7).faces,
              (std::map<int, std::size_t>{{FaceRun::seam, 2}, {FaceRun::unnamed, 10}}));
  EXPECT_TRUE(of_shares({}, 2).volumes.empty());
}

TEST(Shares, HaveSeamsTowardsGhostsAndBoundariesTowardsBlankedCells) {
  for (Listing row : {cubes(1, 1, 7), cube_lattice(1, 1, 7)}) {
    row.ghosts = {1, 0, 0, 32, 0, 0, 0};
    row.point_ghosts.resize(row.points.size(), 1);
    row.point_ghosts.back() = 2;
    for (const int parts : {1, 3}) {
      Measures all = of_shares(row, parts);
      EXPECT_EQ(all.volumes.size(), 4);
      EXPECT_EQ(all.faces[FaceRun::unnamed], 4 * 4 + 3);
      EXPECT_EQ(2 * all.inner + all.faces[FaceRun::seam], 2 * 2 + 1);
    }
  }
}

TEST(Shares, DropAndCountThePointsThatNoCellUses) {
  Listing cube = cubes(1, 1, 2);
  cube.cells.erase(cube.cells.begin());
  const auto source = source_of(std::make_unique<OnePiece>(cube));
  const auto piece = source->open({}, 0);
  (void)piece->read_faces();
  EXPECT_EQ(numbers_in(*piece, Association::point), (Corners{4, 5, 6, 7, 8, 9, 10, 11}));
  EXPECT_EQ(piece->read_point_numbers().unused, 4);
}

}  // namespace
}  // namespace weft::test
