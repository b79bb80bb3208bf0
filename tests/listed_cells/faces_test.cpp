#include <numeric>
#include <random>

#include "listed_cells/measures.h"

namespace weft::test {
namespace {

constexpr int unnamed = FaceRun::unnamed;

/// One cell with these corners, and `extra` further points.
Listing lone_cell(int type, std::vector<Vec3> points, int extra = 0) {
  points.resize(points.size() + extra, {9, 9, 9});
  Corners corners(points.size());
  std::iota(corners.begin(), corners.end(), 0);
  return {points, {{type, corners}}};
}

std::vector<Vec3> extruded(std::vector<Vec3> base) {
  for (std::size_t i = 0, sides = base.size(); i < sides; ++i)
    base.push_back(base[i] + Vec3{0, 0, 1});
  return base;
}

std::vector<Vec3> mirrored(std::vector<Vec3> points) {
  for (Vec3& point : points) point.x = -point.x;
  return points;
}

const std::vector<Vec3> triangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
const std::vector<Vec3> square{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
const std::vector<Vec3> pixel{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};

TEST(ListedFaces, CloseEverySolidTypeOfEitherHand) {
  struct Solid {
    std::vector<int> types;
    std::vector<Vec3> corners;
    std::size_t faces;
    double volume;
  };
  const Solid solids[]{
      {{10, 24, 64, 71, 78}, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 4, 1. / 6},
      {{11}, extruded(pixel), 6, 1},
      {{12, 25, 29, 33, 67, 72, 79}, extruded(square), 6, 1},
      {{13, 26, 31, 32, 65, 73, 80}, extruded(triangle), 5, 0.5},
      {{14, 27, 37, 66, 74, 81}, {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 3}}, 5, 1},
      {{15}, extruded({{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 2, 0}, {0, 1, 0}}), 7, 3},
      {{16}, extruded({{0, 0, 0}, {1, -1, 0}, {2, 0, 0}, {2, 1, 0}, {1, 2, 0}, {0, 1, 0}}), 8, 4}};
  for (const Solid& solid : solids)
    for (const int type : solid.types)
      for (const auto& corners : {solid.corners, mirrored(solid.corners)}) {
        Measures cell(lone_cell(type, corners, type > 16 ? 6 : 0));
        EXPECT_NEAR(cell.volume, solid.volume, 1e-12) << type;
        EXPECT_EQ(cell.faces[unnamed], solid.faces) << type;
      }
}

TEST(ListedFaces, OfSheetsLinesAndDotsAreTheCellsThemselves) {
  const auto faces = [](int type, int extra) {
    const Listing cell = lone_cell(type, {}, extra);
    const CellFaces all = faces_of(cell.list(), cell.coordinates());
    EXPECT_EQ(all.solid.to_vector(), std::vector<std::uint8_t>{0});
    std::vector<Corners> each;
    for (std::size_t i = 0; i < all.count(); ++i)
      each.emplace_back(&all.points[all.starts[i]], all.points.data() + all.starts[i + 1]);
    return each;
  };
  using Faces = std::vector<Corners>;
  EXPECT_EQ(faces(1, 1), Faces{{0}});
  EXPECT_EQ(faces(2, 2), (Faces{{0}, {1}}));
  EXPECT_EQ(faces(4, 3), (Faces{{0, 1}, {1, 2}}));
  EXPECT_EQ(faces(6, 5), (Faces{{0, 1, 2}, {2, 1, 3}, {2, 3, 4}}));
  EXPECT_EQ(faces(7, 5), (Faces{{0, 1, 2, 3, 4}}));
  EXPECT_EQ(faces(8, 4), (Faces{{0, 1, 3, 2}}));
  EXPECT_EQ(faces(36, 8), (Faces{{0, 1, 2, 3}}));
  for (const int type : {21, 35, 68, 75}) EXPECT_EQ(faces(type, 4), (Faces{{0, 1}}));
  for (const int type : {22, 34, 69, 76}) EXPECT_EQ(faces(type, 7), (Faces{{0, 1, 2}}));
  for (const int type : {23, 28, 30, 70, 77}) EXPECT_EQ(faces(type, 9), (Faces{{0, 1, 2, 3}}));
}

TEST(ListedFaces, JoinCubesHoweverEachIsWritten) {
  std::mt19937 random(5);
  Listing mixed = cubes(40, 30, 29);  // more than one thread's worth
  for (auto& [type, c] : mixed.cells) {
    if (random() % 2) std::rotate(c.begin(), c.begin() + 4, c.end());
    if (random() % 3 == 0) {
      type = 11, std::swap(c[2], c[3]), std::swap(c[6], c[7]);
    } else if (random() % 2) {
      Corners entry{6};
      for (std::array face : {std::array{0, 3, 2, 1},
                              {4, 5, 6, 7},
                              {0, 1, 5, 4},
                              {1, 2, 6, 5},
                              {2, 3, 7, 6},
                              {3, 0, 4, 7}}) {
        if (random() % 2) std::ranges::reverse(face);
        entry.insert(entry.end(), {4, c[face[0]], c[face[1]], c[face[2]], c[face[3]]});
      }
      type = 42, c = entry;
    }
  }
  std::ranges::shuffle(mixed.cells, random);
  Measures all(mixed);
  EXPECT_EQ(all.faces[unnamed], 2 * (40 * 30 + 30 * 29 + 29 * 40));
  EXPECT_EQ(2 * all.inner + all.faces[unnamed], 6 * mixed.cells.size());
  EXPECT_NEAR(std::ranges::min(all.volumes), 1, 1e-9);
  EXPECT_NEAR(std::ranges::max(all.volumes), 1, 1e-9);
}

TEST(ListedFaces, JoinTetrahedraHoweverTheyAreNumbered) {
  std::mt19937 random(7);
  const Listing boxes = cubes(20, 19, 18);  // several batches' worth
  Corners numbers(boxes.points.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, random);
  Listing tetrahedra{boxes.points};
  for (std::size_t i = 0; i < numbers.size(); ++i) tetrahedra.points[numbers[i]] = boxes.points[i];
  constexpr int ring[]{1, 2, 3, 7, 4, 5, 1};
  for (const auto& [type, c] : boxes.cells)
    for (int i = 0; i < 6; ++i) {
      Corners corners{numbers[c[0]], numbers[c[6]], numbers[c[ring[i]]], numbers[c[ring[i + 1]]]};
      std::ranges::shuffle(corners, random);
      tetrahedra.cells.emplace_back(10, corners);
    }
  std::ranges::shuffle(tetrahedra.cells, random);
  Measures all(tetrahedra);
  EXPECT_EQ(all.faces[unnamed], 4 * (20 * 19 + 19 * 18 + 18 * 20));
  EXPECT_EQ(2 * all.inner + all.faces[unnamed], 4 * tetrahedra.cells.size());
  EXPECT_NEAR(std::ranges::min(all.volumes), 1. / 6, 1e-9);
  EXPECT_NEAR(std::ranges::max(all.volumes), 1. / 6, 1e-9);
}

TEST(ListedFaces, JoinCollapsedHexahedraToWhatTheyStandFor) {
  Listing halves = cubes(1, 1, 1);
  halves.cells = {{12, {0, 1, 3, 3, 4, 5, 7, 7}}, {13, {0, 3, 2, 4, 7, 6}}};
  Measures wedges(halves);
  EXPECT_EQ(wedges.inner, 1);
  EXPECT_EQ(wedges.faces[unnamed], 8);
  EXPECT_NEAR(wedges.volume, 1, 1e-12);

  for (const Corners& corners :
       {Corners{0, 1, 2, 2, 4, 4, 4, 4}, {0, 2, 1, 1, 4, 4, 4, 4}, {0, 0, 1, 1, 2, 4, 4, 2}}) {
    halves.cells = {{12, corners}};
    Measures tetrahedron(halves);
    EXPECT_EQ(tetrahedron.faces[unnamed], 4);
    EXPECT_NEAR(tetrahedron.volume, 1. / 6, 1e-12);
  }
}

TEST(ListedFaces, LeaveOutCellsThatAreFlatOrEmpty) {
  Listing pair = cubes(1, 1, 2);
  pair.cells.insert(pair.cells.begin() + 1,
                    {{12, {4, 5, 7, 6, 4, 5, 7, 6}}, {0, {}}, {5, {1, 2, 1}}, {10, {3, 3, 3, 3}}});
  Measures all(pair);
  EXPECT_EQ(all.volumes.size(), 2);
  EXPECT_EQ(all.inner, 1);
  EXPECT_EQ(all.faces[unnamed], 10);
}

TEST(ListedFaces, KeepATangledCellInStepWithItsNeighbours) {
  for (const bool mirror : {false, true})
    for (const int tangled : {0, 1}) {
      Listing row = cubes(1, 1, 4);
      for (int i = 0; i < 4; ++i) row.points[4 * tangled + 4 + i].z = tangled - 0.5;
      if (mirror) row.points = mirrored(row.points);
      const Measures all(row);
      EXPECT_EQ(all.inner, 3);
      EXPECT_NEAR(all.volumes[tangled], -0.5, 1e-12);
      EXPECT_NEAR(all.volume, 4, 1e-12);
    }
}

TEST(ListedFaces, PairOnlyOppositeCellsWhereThreeMeet) {
  Listing fan = lone_cell(10, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 6}, {0, 0, 12}, {0, 0, -6}});
  fan.cells = {{10, {0, 1, 2, 3}}, {10, {0, 1, 2, 4}}, {10, {0, 1, 2, 5}}};
  Measures three(fan);
  EXPECT_EQ(three.inner, 1);
  EXPECT_NEAR(three.volume, 4, 1e-12);

  Listing twice = cubes(2, 1, 1);
  twice.cells.push_back(twice.cells[0]);
  Measures doubled(twice);
  EXPECT_EQ(doubled.faces[unnamed], 16);
  EXPECT_NEAR(doubled.volume, 3, 1e-12);
}

TEST(ListedFaces, KeepSheetsApartFromTheSolidsThatTheyLieOn) {
  Listing pair = cubes(1, 1, 2);
  pair.cells.insert(pair.cells.begin(), {{9, {4, 5, 7, 6}}, {9, {0, 1, 3, 2}}, {3, {0, 1}}});
  pair.patches = {2, 0, unnamed, 1, 1};
  const Measures all(pair);
  EXPECT_EQ(all.inner, 1);
  EXPECT_EQ(all.faces, (std::map<int, std::size_t>{{unnamed, 11}, {0, 1}, {2, 1}}));
  EXPECT_NEAR(all.volume, 2, 1e-12);
}

TEST(ListedFaces, OfFlatLatticesAreSheetsLinesOrADot) {
  for (const Listing& sheet :
       {cube_lattice(0, 3, 2), cube_lattice(3, 0, 2), cube_lattice(3, 2, 0)}) {
    Measures all(sheet);
    EXPECT_EQ(all.volumes, std::vector<double>(6));
    EXPECT_EQ(all.areas[unnamed], 6);
  }
  EXPECT_EQ(Measures(cube_lattice(0, 4, 0)).faces[unnamed], 4);
  EXPECT_EQ(Measures(cube_lattice(0, 0, 0)).faces[unnamed], 1);
}

TEST(ListedFaces, RefuseImpossibleCells) {
  const auto error = [](const std::function<void(CellList&)>& damage,
                        std::pair<int, Corners> last = {1, {0}}) {
    Listing cube = cubes(1, 1, 1);
    cube.cells.push_back(std::move(last));
    CellList list = cube.list();
    if (damage) damage(list);
    return error_of([&] { (void)faces_of(std::move(list), cube.coordinates()); });
  };
  EXPECT_EQ(error({}), "no error");
  EXPECT_TRUE(mentions(error({}, {1, {8}}), "listing is damaged: cell 1 uses a point"));
  EXPECT_TRUE(mentions(error({}, {10, {0, 1, 2}}), "cell 1 has 3 points"));
  EXPECT_TRUE(mentions(error({}, {25, {0, 1, 2}}), "cell 1 has 3 points"));
  EXPECT_TRUE(mentions(error({}, {200, {0}}), "the type 200"));
  EXPECT_TRUE(mentions(error({}, {42, {1, 3, 0, 1, 8}}), "uses a point"));
  for (const Corners& entry : {Corners{}, {2, 3, 0, 1, 2}, {1, 4, 0, 1, 2}, {1, UINT32_MAX}})
    EXPECT_TRUE(mentions(error({}, {42, entry}), "do not add up"));
  EXPECT_TRUE(mentions(error([](CellList& list) { list.starts[2] = 7; }), "offsets"));
  EXPECT_TRUE(mentions(error([](CellList& list) { list.starts[2] = 10; }), "offsets"));
  EXPECT_TRUE(mentions(error([](CellList& list) { list.starts = {}; }), "0 offsets"));
  EXPECT_TRUE(mentions(error([](CellList& list) { ++list.point_count; }), "8 points, but needs 9"));
  EXPECT_TRUE(
      mentions(error([](CellList& list) { list.ghosts = Buffer<std::uint8_t>(1); }), "flags"));
  EXPECT_TRUE(mentions(error_of([] { (void)lattice_cells("big", {1 << 20, 1 << 20, 2}); }), "big"));
}

}  // namespace
}  // namespace weft::test
