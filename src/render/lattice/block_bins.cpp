#include "render/lattice/block_bins.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/error.h"
#include "core/parallel.h"

namespace weft {
namespace {

Rect on_tiles(const Rect& pixels) {
  if (pixels.empty()) return {};
  return {pixels.left & -ray_tile_side, pixels.top & -ray_tile_side,
          (pixels.right + quad_side - 1) & -quad_side,
          (pixels.bottom + quad_side - 1) & -quad_side};
}

/// As View::footprint(), but a box is cut at the near plane: from inside a vessel, a whole layer of
/// blocks would otherwise count as covering the screen.
class BoxProjector {
 public:
  BoxProjector(const Affine& to_scene, const View& view)
      : view_(view), area_(view.area()), to_view_(view.from_world() * to_scene) {}

  [[nodiscard]] Rect operator()(const Bounds& box) const {
    std::array<Vec3, 8> corners{};
    for (int corner = 0; corner < 8; ++corner) corners[corner] = to_view_.point(box.corner(corner));
    Bounds screen;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3& from = corners[corner];
      if (from.z < view_.near_z) continue;
      screen.include(view_.project(from));
      for (const int edge : {1, 2, 4})
        if (const Vec3& to = corners[corner ^ edge]; to.z < view_.near_z) {
          const Vec3 cut = from + (to - from) * ((from.z - view_.near_z) / (from.z - to.z));
          screen.include(view_.project({cut.x, cut.y, view_.near_z}));
        }
    }
    if (screen.empty()) return {};
    // A pixel to spare, for jitter and rounding.
    const auto pixel = [](double at) { return static_cast<int>(std::clamp(at, 0.0, 1e6)); };
    return area_.within({pixel(screen.low.x - 1), pixel(screen.low.y - 1), pixel(screen.high.x + 2),
                         pixel(screen.high.y + 2)});
  }

 private:
  const View& view_;
  Rect area_;
  Affine to_view_;
};

}  // namespace

Rect tiles_under(const Bounds& box, const Affine& to_scene, const View& view) {
  return on_tiles(BoxProjector(to_scene, view)(box));
}

void BlockBins::fill(const SiteLattice& lattice, const Affine& to_scene, const View& view) {
  const BoxProjector project(to_scene, view);
  const Rect whole = project(lattice.space());
  blocks.assign(lattice.blocks.size(), {});
  parallel_for(std::ssize(lattice.clusters), 16, [&](std::size_t begin, std::size_t end) {
    for (const auto& cluster : std::span(lattice.clusters).subspan(begin, end - begin)) {
      if (project(bounds_of(cluster.box)).empty()) continue;
      for (std::uint32_t block = cluster.first; block < cluster.end; ++block) {
        const SiteBox& box = lattice.blocks[block];
        blocks[block] = {vector_cast<float>(box.low), vector_cast<float>(box.high),
                         static_cast<std::int32_t>(block * sites_a_block),
                         project(bounds_of(box)).within(whole)};
      }
    }
  });
  std::erase_if(blocks, [](const SeenBlock& block) { return block.pixels.empty(); });
  pixels = {};
  for (const SeenBlock& block : blocks) pixels = pixels.joined(block.pixels);
  pixels = on_tiles(pixels);

  const auto tiles_for = [](int count) { return (count + ray_tile_side - 1) / ray_tile_side; };
  const int across = tiles_for(pixels.width());
  const auto for_each_tile = [&](const SeenBlock& block, const auto& use) {
    const auto [left, top, right, bottom] = block.pixels;
    for (int y = (top - pixels.top) / ray_tile_side; y < tiles_for(bottom - pixels.top); ++y)
      for (int x = (left - pixels.left) / ray_tile_side; x < tiles_for(right - pixels.left); ++x)
        use(starts[y * across + x]);
  };
  starts.assign(across * tiles_for(pixels.height()) + 1, 0);
  for (const SeenBlock& block : blocks) for_each_tile(block, [](std::uint32_t& count) { ++count; });
  const auto entries = std::accumulate(starts.begin(), starts.end(), std::uint64_t{0});
  if (entries > INT32_MAX) fail("one rank has too many blocks in view\n  Use more ranks.");
  // Each list is filled from its end, which leaves its start behind.
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  lists.resize(entries);
  for (std::uint32_t block = 0; block < blocks.size(); ++block)
    for_each_tile(blocks[block], [&](std::uint32_t& end) { lists[--end] = block; });
}

}  // namespace weft
