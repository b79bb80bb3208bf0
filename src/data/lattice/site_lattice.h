#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/geometry.h"
#include "data/lattice/blocks.h"
#include "data/sites.h"
#include "weft/communicator.h"

namespace weft {

/// Tells sites, blocks or corners apart. No coordinate is below -1 or above the lattice's size.
[[nodiscard]] inline std::uint64_t key_of_place(const SiteIndex& at) {
  const auto bits = [](std::int32_t along) { return static_cast<std::uint64_t>(along) + 1; };
  return bits(at.z) << 42 | bits(at.y) << 21 | bits(at.x);
}

[[nodiscard]] inline SiteIndex block_of(const SiteIndex& site) {
  return {site.x >> 3, site.y >> 3, site.z >> 3};
}

/// Bits 0, 1 and 2 of a corner's number choose the high side along x, y and z.
[[nodiscard]] inline SiteIndex corner_offset(int corner) {
  return {corner & 1, corner >> 1 & 1, corner >> 2};
}

[[nodiscard]] inline Bounds bounds_of(const SiteBox& box) {
  return {vector_cast<double>(box.low), vector_cast<double>(box.high)};
}

/// One rank's sites of a lattice, in the blocks that hold any of them. Nothing in it grows with
/// the bounding box. It lies on the host, and never changes.
///
/// Its space has the low corner of all ranks' sites at the origin, and a site is a cube of side 1.
class SiteLattice {
 public:
  static constexpr std::int32_t largest_side = 1 << 20;

  struct Cluster {
    SiteBox box;
    std::uint32_t first, end;  ///< Its blocks.
  };

  /// Collective. Any sites may be on any rank, but none twice. `centres` is as in CellHeader.
  SiteLattice(Communicator& ranks, const Sites& sites, const Affine& centres,
              const std::string& path);

  // The same on all ranks.
  Affine to_world;
  SiteIndex size{};
  std::int64_t total = 0;
  /// The mean length of a line through the fluid, in sites. For a pipe it is the diameter.
  double thickness = 0;
  std::vector<Vec3> outline;  ///< In its own space; see data/outline.h.

  std::vector<Cluster> clusters;
  std::vector<SiteBox> blocks;  ///< Around the sites of each.
  Buffer<std::int32_t> slots;   ///< For each place in each block: the number of its site, or -1.
  std::unordered_map<std::uint64_t, std::uint32_t> block_numbers;  ///< By key_of_place().

  // For each site. They are numbered in the order of their slots, so neighbours lie together.
  Buffer<std::int32_t> listed;  ///< Its place among the Sites that were given.
  // Other ranks' sites count for these, so neither depends on the partition.
  Buffer<std::uint8_t> walls;    ///< A bit for each face without fluid beyond it, as in Sites.
  Buffer<std::int32_t> normals;  ///< Of the smoothed wall, outwards; 0 without `walls`.

  [[nodiscard]] Bounds space() const { return bounds_of({{}, size}); }
  /// Of the sites' cubes, and of their centres, in the world.
  [[nodiscard]] Bounds bounds() const;
  [[nodiscard]] Bounds bounds_of_centres() const;
  /// One along which there is a single layer of sites.
  [[nodiscard]] std::optional<int> thin_axis() const;
  /// The slots of the block with these indices, or null.
  [[nodiscard]] const std::int32_t* block_at(const SiteIndex& block) const;

  /// Calls `use(place, number)` for each site of a block.
  template <class Use>
  void for_each_site(std::size_t block, const Use& use) const {
    const auto [low, high] = blocks[block];
    const std::int32_t* numbers = slots.data() + block * sites_a_block;
    for (int z = low.z; z < high.z; ++z)
      for (int y = low.y; y < high.y; ++y)
        for (int x = low.x; x < high.x; ++x)
          if (const std::int32_t site = numbers[slot_in_block(x, y, z)]; site >= 0)
            use(SiteIndex{x, y, z}, site);
  }

  /// Throws for the site at `place`, which occurs twice.
  [[noreturn]] void fail_for_twin(const SiteIndex& place, const std::string& path) const;

 private:
  void find_extent(Communicator& ranks, const Sites& sites, const std::string& path);
  void fill_blocks(const Sites& sites, const std::string& path);
  void find_outline(Communicator& ranks);

  SiteIndex first_{};  // the indices of the site at the origin
};

}  // namespace weft
