#include "data/mesh_sharing.h"

#include <set>
#include <utility>

#include "support/meshes.h"
#include "support/support.h"

namespace weft::test {
namespace {

/// Has every kind of primitive and of array.
Mesh mixed_mesh(std::uint32_t rings) {
  std::mt19937 random(rings);
  Mesh mesh = tube(3, rings);
  mesh.to_world = Affine::scaling({1, 2, -3}, {1e7, 0, 5});
  mesh.lines = to_buffer<std::uint32_t>({0, 2, 1, 0});
  mesh.points = to_buffer<std::uint32_t>({2, 1, 1});
  mesh.normals = mesh.positions.copy_to(Device::scalar);
  decorate(mesh, random);
  return mesh;
}

std::size_t used_vertices(const Mesh& mesh) {
  std::set<std::uint32_t> used;
  for (const auto indices : {mesh.triangles.span(), mesh.lines.span(), mesh.points.span()})
    used.insert(indices.begin(), indices.end());
  return used.size();
}

void expect_alike_but_for_geometry(const Mesh& part, const Mesh& whole) {
  EXPECT_TRUE(part.to_world == whole.to_world);
  ASSERT_EQ(part.fields.size(), whole.fields.size());
  for (std::size_t i = 0; i < part.fields.size(); ++i) {
    const auto tied = [](const FieldInfo& f) {
      return std::tie(f.name, f.association, f.components, f.type, f.slope, f.intercept);
    };
    EXPECT_TRUE(tied(part.fields[i].info) == tied(whole.fields[i].info));
  }
  ASSERT_EQ(part.textures.size(), 1);
  EXPECT_EQ(part.textures[0].width, 3);
  EXPECT_EQ(part.textures[0].height, 2);
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(part.textures[0].texels.span()),
                                 std::as_bytes(whole.textures[0].texels.span())));
}

}  // namespace

TEST(MeshSharing, DealsEqualRunsThatGatherToTheWhole) {
  for (const int size : {1, 2, 3, 7, 16})
    for (const std::uint32_t rings : {1, 2, 500}) {
      const Mesh whole = mixed_mesh(rings);
      run_on_threads(size, [&](Communicator& ranks) {
        Mesh mine = share_out(ranks, ranks.is_root() ? mixed_mesh(rings) : Mesh{});
        EXPECT_LE(mine.primitive_count() - whole.primitive_count() / size, 1);
        EXPECT_EQ(used_vertices(mine), mine.positions.size());
        expect_alike_but_for_geometry(mine, whole);

        const std::vector<Mesh> parts = gather_meshes(ranks, std::move(mine));
        ASSERT_EQ(parts.size(), ranks.is_root() ? size : 0);
        std::vector<std::string> all;
        for (const Mesh& part : parts) {
          expect_alike_but_for_geometry(part, whole);
          std::ranges::move(primitives_of(part), std::back_inserter(all));
        }
        EXPECT_TRUE(!ranks.is_root() || all == primitives_of(whole)) << size << " ranks";
      });
    }
}

TEST(MeshSharing, TakesAnEmptyMesh) {
  run_on_threads(3, [](Communicator& ranks) {
    EXPECT_EQ(gather_meshes(ranks, share_out(ranks, {})).size(), ranks.is_root() ? 3 : 0);
  });
}

TEST(MeshSharing, TradesAnyRunsAndJoinsThemInOrder) {
  const Mesh whole = mixed_mesh(40);
  const std::vector<std::string> all = primitives_of(whole);
  const auto owner_of = [](std::size_t primitive, int size) { return primitive / 3 * 7 % size; };
  for (const int size : {1, 2, 5})
    run_on_threads(size, [&](Communicator& ranks) {
      const Mesh mine = share_out(ranks, ranks.is_root() ? mixed_mesh(40) : Mesh{});
      const std::size_t first = all.size() * ranks.rank() / size;
      std::vector<std::vector<PrimitiveRun>> runs(size);
      for (std::size_t i = 0; i < mine.primitive_count(); ++i)
        append_run(runs[owner_of(first + i, size)], {i, 1});
      std::vector<Mesh> parts = trade_parts(ranks, host_copy_of(mine), runs).parts;
      std::vector<std::string> expected;
      for (std::size_t i = 0; i < all.size(); ++i)
        if (std::cmp_equal(owner_of(i, size), ranks.rank())) expected.push_back(all[i]);
      EXPECT_TRUE(primitives_of(joined_meshes(parts)) == expected) << size << " ranks";
    });
}

TEST(MeshParts, HoldTheirRunsAcrossKindsOfPrimitive) {
  const Mesh whole = mixed_mesh(4);
  const std::vector<std::string> all = primitives_of(whole);
  const Mesh part = part_of(whole, {{{1, 2}, {5, 0}, {17, 2}, {21, 1}}});
  EXPECT_TRUE(primitives_of(part) == (std::vector{all[1], all[2], all[17], all[18], all[21]}));
  EXPECT_EQ(used_vertices(part), part.positions.size());
}

}  // namespace weft::test
