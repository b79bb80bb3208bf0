#include "data/lattice/site_lattice.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "core/trace.h"
#include "data/lattice/lattice_walls.h"
#include "data/outline.h"
#include "data/statistics.h"

namespace weft {
namespace {

constexpr SiteBox no_sites{{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};

inline void widen(SiteBox& box, const SiteIndex& low, const SiteIndex& high) {
  box = {
      {std::min(box.low.x, low.x), std::min(box.low.y, low.y), std::min(box.low.z, low.z)},
      {std::max(box.high.x, high.x), std::max(box.high.y, high.y), std::max(box.high.z, high.z)}};
}

std::uint64_t key_of_cluster(const SiteBox& block) {
  return key_of_place(block_of(block.low) / cluster_side);
}

}  // namespace

SiteLattice::SiteLattice(Communicator& ranks, const Sites& sites, const Affine& centres,
                         const std::string& path) {
  const TraceSpan span("sort sites");
  find_extent(ranks, sites, path);
  to_world = {centres.axes, centres.point(vector_cast<double>(first_) - Vec3{0.5, 0.5, 0.5})};
  fill_blocks(sites, path);
  find_walls(ranks, *this, path);
  if (total > 0) find_outline(ranks);
}

void SiteLattice::find_extent(Communicator& ranks, const Sites& sites, const std::string& path) {
  SiteBox mine = no_sites;
  for (const SiteIndex& site : sites.indices.span()) widen(mine, site, site);
  Bounds all = sites.indices.empty() ? Bounds() : bounds_of(mine);
  unite(ranks, {&all, 1});
  total = std::llround(
      ranks.reduce(static_cast<double>(sites.indices.size()), Communicator::Reduction::sum));
  if (total == 0) return;
  for (int axis = 0; axis < 3; ++axis)
    if (all.extent()[axis] >= largest_side)
      fail("the sites of {} run from {} to {} along {}, and a lattice is at most {} sites wide",
           path, all.low[axis], all.high[axis], "xyz"[axis], largest_side);
  first_ = vector_cast<std::int32_t>(all.low);
  size = vector_cast<std::int32_t>(all.extent()) + SiteIndex{1, 1, 1};
}

void SiteLattice::fill_blocks(const Sites& sites, const std::string& path) {
  // First the blocks are numbered as they are met. Sites mostly follow others of their block.
  std::vector<SiteBox> met;
  Buffer<std::uint32_t> homes(sites.indices.size());
  std::uint64_t last_key = UINT64_MAX;
  for (std::uint32_t home = 0, *next = homes.data(); const SiteIndex& site : sites.indices.span()) {
    const SiteIndex place = site - first_;
    if (const std::uint64_t key = key_of_place(block_of(place));
        std::exchange(last_key, key) != key) {
      home = block_numbers.try_emplace(key, met.size()).first->second;
      if (home == met.size()) met.push_back(no_sites);
    }
    widen(met[home], place, place + SiteIndex{1, 1, 1});
    *next++ = home;
  }
  if (met.size() > INT32_MAX / sites_a_block)
    fail("one rank has too many blocks of {}: {}\n  Use more ranks.", path, met.size());

  std::vector<std::uint32_t> order(met.size()), numbers(met.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t block) {
    return std::pair(key_of_cluster(met[block]), key_of_place(block_of(met[block].low)));
  });
  for (const std::uint32_t block : order) {
    const std::uint32_t number = numbers[block] = blocks.size();
    if (blocks.empty() || key_of_cluster(blocks.back()) != key_of_cluster(met[block]))
      clusters.push_back({no_sites, number});
    blocks.push_back(met[block]);
    widen(clusters.back().box, met[block].low, met[block].high);
    clusters.back().end = number + 1;
  }
  for (auto& [key, number] : block_numbers) number = numbers[number];

  memory::check_host_has(blocks.size(), sites_a_block * sizeof(std::int32_t));
  slots = Buffer<std::int32_t>(blocks.size() * sites_a_block);
  slots.fill_bytes(0xff);
  for (std::size_t site = 0; site < homes.size(); ++site) {
    const SiteIndex place = sites.indices[site] - first_;
    std::int32_t& slot =
        slots[numbers[homes[site]] * sites_a_block + slot_in_block(place.x, place.y, place.z)];
    if (slot >= 0) fail_for_twin(place, path);
    slot = static_cast<std::int32_t>(site);
  }
  listed = Buffer<std::int32_t>(homes.size());
  for (std::int32_t number = 0; std::int32_t & slot : slots.span())
    if (slot >= 0) listed[number] = slot, slot = number++;
}

// Only the ends of the runs of fluid along x matter, and no partition changes which those are.
void SiteLattice::find_outline(Communicator& ranks) {
  std::vector<Vec3f> corners;
  for (std::size_t block = 0; block < blocks.size(); ++block)
    for_each_site(block, [&](const SiteIndex& at, std::int32_t site) {
      for (int end = 0; end < 2; ++end)
        if ((walls[site] >> end & 1) != 0)
          for (int corner = 0; corner < 4; ++corner)
            corners.push_back(vector_cast<float>(at + SiteIndex{end, corner % 2, corner / 2}));
    });
  outline = outline_of(ranks, corners, std::vector<std::uint8_t>(corners.size(), 1), {}, space());
}

void SiteLattice::fail_for_twin(const SiteIndex& place, const std::string& path) const {
  const SiteIndex site = place + first_;
  fail("{} has the site {},{},{} twice", path, site.x, site.y, site.z);
}

Bounds SiteLattice::bounds() const { return total > 0 ? space().transformed(to_world) : Bounds(); }

Bounds SiteLattice::bounds_of_centres() const {
  const Vec3 half{0.5, 0.5, 0.5};
  return total > 0 ? Bounds{half, vector_cast<double>(size) - half}.transformed(to_world)
                   : Bounds();
}

std::optional<int> SiteLattice::thin_axis() const {
  for (int axis = 2; axis >= 0; --axis)
    if (size[axis] == 1) return axis;
  return std::nullopt;
}

const std::int32_t* SiteLattice::block_at(const SiteIndex& block) const {
  const auto found = block_numbers.find(key_of_place(block));
  return found == block_numbers.end() ? nullptr
                                      : slots.data() + std::size_t{found->second} * sites_a_block;
}

}  // namespace weft
