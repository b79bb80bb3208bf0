#include "data/lattice/lattice_walls.h"

#include <array>
#include <bit>
#include <cmath>

#include "core/parallel.h"
#include "data/vicinity.h"

namespace weft {
namespace {

/// A normal points away from the fluid within so many sites, weighted along each axis by these.
constexpr int normal_reach = 3;
constexpr std::array<int, 2 * normal_reach + 1> normal_weights{2, 4, 6, 7, 6, 4, 2};

/// The fluid of a block: a word for each z, and in it a byte for each y.
using FluidBits = std::array<std::uint64_t, site_block_side>;
using FluidBlocks = std::unordered_map<std::uint64_t, FluidBits>;

struct ToldBlock {
  SiteIndex block;
  FluidBits fluid;
};

FluidBits fluid_of(const SiteLattice& lattice, std::size_t block) {
  FluidBits bits{};
  lattice.for_each_site(block, [&](const SiteIndex& at, std::int32_t) {
    bits[at.z & 7] |= std::uint64_t{1} << slot_in_block(at.x, at.y, 0);
  });
  return bits;
}

/// Of this rank's blocks and those around them, with all ranks' sites.
FluidBlocks fluid_nearby(Communicator& ranks, const SiteLattice& lattice, const std::string& path) {
  Bounds reach;
  for (const SiteBox& block : lattice.blocks)
    reach.include(vector_cast<double>(block_of(block.low)));
  reach = {reach.low - Vec3{1, 1, 1}, reach.high + Vec3{1, 1, 1}};
  const Vicinity vicinity(ranks, {&reach, lattice.blocks.empty() ? 0U : 1U});

  std::vector<std::vector<ToldBlock>> letters(vicinity.slots());
  for (std::size_t number = 0; number < lattice.blocks.size(); ++number) {
    const ToldBlock told{block_of(lattice.blocks[number].low), fluid_of(lattice, number)};
    letters[vicinity.own_slot()].push_back(told);
    vicinity.for_each_near(0, vector_cast<float>(told.block),
                           [&](std::size_t slot) { letters[slot].push_back(told); });
  }
  FluidBlocks all;
  for (const std::vector<ToldBlock>& letter : vicinity.trade(std::move(letters)))
    for (const auto& [block, fluid] : letter) {
      FluidBits& known = all[key_of_place(block)];
      for (int z = 0; z < site_block_side; ++z) {
        if (const int twin = std::countr_zero(known[z] & fluid[z]); twin < 64)
          lattice.fail_for_twin(block * site_block_side + SiteIndex{twin % 8, twin / 8, z}, path);
        known[z] |= fluid[z];
      }
    }
  return all;
}

/// The fluid in a block and in the 26 around it. Places are those within the middle one.
class Surroundings {
 public:
  Surroundings(const FluidBlocks& fluid, const SiteIndex& block) {
    for (int near = 0; near < 27; ++near) {
      const SiteIndex side{near % 3, near / 3 % 3, near / 9};
      const auto found = fluid.find(key_of_place(block + side - SiteIndex{1, 1, 1}));
      for (int row = 0; row < 64 && found != fluid.end(); ++row)
        rows_[8 * side.z + row / 8][8 * side.y + row % 8] |=
            (found->second[row / 8] >> 8 * (row % 8) & 0xff) << 8 * side.x;
    }
  }

  [[nodiscard]] std::uint8_t walls(const SiteIndex& at) const {
    const auto fluid = [&](int x, int y, int z) {
      return row(at.y + y, at.z + z) >> (8 + at.x + x) & 1;
    };
    return 63 ^ (fluid(-1, 0, 0) | fluid(1, 0, 0) << 1 | fluid(0, -1, 0) << 2 |
                 fluid(0, 1, 0) << 3 | fluid(0, 0, -1) << 4 | fluid(0, 0, 1) << 5);
  }

  [[nodiscard]] std::int32_t normal(const SiteIndex& at) const {
    SiteIndex away{};
    for (int z = -normal_reach; z <= normal_reach; ++z)
      for (int y = -normal_reach; y <= normal_reach; ++y) {
        const auto [mass, moment] =
            row_sums[row(at.y + y, at.z + z) >> (8 + at.x - normal_reach) & (row_sums.size() - 1)];
        away = away - SiteIndex{moment, y * mass, z * mass} *
                          (normal_weights[normal_reach + y] * normal_weights[normal_reach + z]);
      }
    if (away == SiteIndex{}) return 0;
    const Vec3 real = vector_cast<double>(away);
    const Vec3 scaled = real * (site_normal_one / std::sqrt(dot(real, real)));
    const auto bits = [](double along) { return static_cast<int>(along) & 1023; };
    return bits(scaled.x) | bits(scaled.y) << 10 | bits(scaled.z) << 20;
  }

 private:
  /// For each pattern of fluid along x: the sum of its weights, and of those times x.
  static constexpr auto row_sums = [] {
    std::array<std::array<int, 2>, 1 << normal_weights.size()> sums{};
    for (unsigned pattern = 0; pattern < sums.size(); ++pattern)
      for (int x = -normal_reach; x <= normal_reach; ++x)
        if ((pattern >> (normal_reach + x) & 1) != 0) {
          sums[pattern][0] += normal_weights[normal_reach + x];
          sums[pattern][1] += normal_weights[normal_reach + x] * x;
        }
    return sums;
  }();

  [[nodiscard]] std::uint32_t row(int y, int z) const { return rows_[8 + z][8 + y]; }

  std::uint32_t rows_[24][24]{};
};

}  // namespace

void find_walls(Communicator& ranks, SiteLattice& lattice, const std::string& path) {
  const FluidBlocks fluid = fluid_nearby(ranks, lattice, path);
  lattice.walls = Buffer<std::uint8_t>(lattice.listed.size());
  lattice.normals = Buffer<std::int32_t>(lattice.listed.size());
  parallel_for(std::ssize(lattice.blocks), 16, [&](std::size_t block, std::size_t end) {
    for (; block < end; ++block) {
      const Surroundings around(fluid, block_of(lattice.blocks[block].low));
      lattice.for_each_site(block, [&](const SiteIndex& place, std::int32_t site) {
        const SiteIndex at{place.x & 7, place.y & 7, place.z & 7};
        lattice.walls[site] = around.walls(at);
        lattice.normals[site] = lattice.walls[site] != 0 ? around.normal(at) : 0;
      });
    }
  });
  std::int64_t mine = 0;
  for (const std::uint8_t walls : lattice.walls.span())
    if (walls != 0) mine += std::popcount(walls);
  const double faces = ranks.reduce(static_cast<double>(mine), Communicator::Reduction::sum);
  // The mean chord is 4 V / S, and steps have 3/2 of the area of the wall that they follow.
  lattice.thickness = faces > 0 ? 6 * static_cast<double>(lattice.total) / faces : 1;
}

}  // namespace weft
