#include "extract/glyphs.h"
#include "extract_cells/polyhedra.h"

namespace weft::test {
namespace {

using CellSamples = OnEachDevice;
WEFT_ON_EACH_DEVICE(CellSamples);

/// The formula's value and the cell's number at each position.
std::vector<std::array<double, 2>> sampled(Device device, const Polyhedra& all,
                                           const PointFormula& formula,
                                           const std::vector<Vec3>& positions, int count) {
  std::vector<std::array<double, 2>> values;
  run_on_threads(count, [&](Communicator& ranks) {
    const Share share = share_of(device, all, formula, ranks.rank(), count, count);
    const Samples samples = sample_cells(ranks, device, {share.mesh}, positions, share.fields());
    for (std::size_t i = 0; ranks.rank() == count - 1 && i < positions.size(); ++i)
      values.push_back({value_at(samples.fields[0], i), value_at(samples.fields[1], i)});
  });
  return values;
}

/// Inside and outside the unit cube, half of them on its lattice's faces, edges and points.
std::vector<Vec3> awkward_positions(std::mt19937& random, bool flat) {
  std::vector<Vec3> positions(300);
  for (Vec3& position : positions)
    for (int axis = 0; axis < (flat ? 2 : 3); ++axis)
      position[axis] = random() % 2 == 0 ? static_cast<double>(random() % 11) / 8 - 0.125
                                         : static_cast<double>(random() % 1000) / 999;
  return positions;
}

TEST_P(CellSamples, GiveLinearFieldsExactlyAndOneCellInAnyPartition) {
  std::mt19937 random(11);
  for (const Polyhedra& all : {lumps(random, 1, 0.2F), lumps(random, 9, 0.2F), lumps(random, 9, 0),
                               notched_prisms(), notched_sheet()}) {
    const auto positions = awkward_positions(random, !all.solid);
    const auto alone = sampled(device(), all, slope, positions, 1);
    const auto shared = sampled(device(), all, slope, positions, 3);
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const auto [x, y, z] = positions[i];
      if (std::min({x, y, z}) < 0 || std::max({x, y, z}) > 1) {
        ASSERT_TRUE(std::isnan(alone[i][0]) && std::isnan(shared[i][0]));
        continue;
      }
      ASSERT_NEAR(alone[i][0], slope(positions[i]), 1e-5) << x << " " << y << " " << z;
      ASSERT_NEAR(shared[i][0], alone[i][0], 1e-6);
      ASSERT_EQ(shared[i][1], alone[i][1]);
    }
  }
}

TEST_P(CellSamples, AreTrilinearInHexahedraAndFindTheNotch) {
  std::mt19937 random(12);
  const auto product = [](const Vec3& p) { return p.x * p.y * p.z; };
  const auto in_box = sampled(device(), lumps(random, 1, 0), product, {{0.3, 0.45, 0.9}}, 2);
  EXPECT_NEAR(in_box[0][0], 0.3 * 0.45 * 0.9, 1e-7);
  EXPECT_EQ(in_box[0][1], 2 + 8 * 3 + 64 * 7);
  const auto row = sampled(device(), notched_prisms(), slope,
                           {{0.1, 0.6, 0.5}, {0.5, 0.6, 0.5}, {0.9, 0.6, 0.5}}, 2);
  EXPECT_EQ((std::array{row[0][1], row[1][1], row[2][1]}), (std::array{0.0, 1.0, 0.0}));
}

TEST_P(CellSamples, GlyphsStandInTheSamePlacesInAnyPartition) {
  std::mt19937 random(13);
  const Polyhedra all = lumps(random, 4, 0.2F);
  const auto tips = [&](int count, const GlyphLayout& layout) {
    std::vector<Mesh> meshes(count);
    run_on_threads(count, [&](Communicator& ranks) {
      const Share share = share_of(device(), all, slope, ranks.rank(), count, count);
      meshes[ranks.rank()] = on_host(
          glyphs_of(ranks.rank(), device(), share.mesh.to_world, layout, [&](auto positions) {
            std::vector<const CellValues*> fields{&share.positions};
            for (const CellValues* field : share.fields()) fields.push_back(field);
            return sample_cells(ranks, device(), {share.mesh}, positions, fields);
          }));
    });
    // Each arrow is 80 vertices from its tail to its tip, and its vector is its position.
    std::vector<std::array<double, 3>> found;
    for (const Mesh& mesh : meshes)
      for (std::uint32_t tail = 0; tail < mesh.positions.size(); tail += 80) {
        const Vec3 at = world_position(mesh, tail);
        EXPECT_NEAR(value_at(mesh.fields[0], tail + 40), slope(at), 1e-5);
        EXPECT_NEAR(length(world_position(mesh, tail + 79) - at * 1.3), 0, 1e-5);
        found.push_back(to_array(at));
      }
    std::ranges::sort(found);
    return found;
  };
  GlyphLayout layout{.bounds = {{0, 0, 0}, {1, 1, 1}}, .count = 125, .scale = 3, .longest = 2};
  EXPECT_EQ(tips(1, layout).size(), 125);
  EXPECT_EQ(tips(1, layout), tips(4, layout));
  layout.plane = {{0, 0, 1}, {0, 0, 1}};
  layout.count = 25;
  EXPECT_EQ(tips(1, layout).size(), 25);
  EXPECT_EQ(tips(1, layout), tips(4, layout));
}

}  // namespace
}  // namespace weft::test
