// The SIMD targets' way through a frame: each tile draws its clusters from front to back, skipping
// those that are hidden, and is shaded while it is still in the cache.

#include "core/kernel.h"
#include "render/raster/frame_jobs.h"

#if WEFT_LANES > 1
#include "render/raster/prefetch.kernel.h"
#include "render/raster/shade.kernel.h"
#include "render/raster/tile_canvas.kernel.h"
#endif

namespace weft::WEFT_TARGET {

#if WEFT_LANES > 1
namespace {

using raster::Footprints;
using raster::TileScratch;

/// Which of the `count` rectangles from `at` on reach into `tile`.
WEFT_KERNEL unsigned overlapping(const int* first_corners, const int* end_corners, int at,
                                 int count, const Rect& tile) {
  const Rects rects = rects_between(load<Int>(first_corners + at), load<Int>(end_corners + at));
  return mask_bits(rects.within(tile).filled() & lanes_below(count));
}

/// Lists the tile's clusters, from `group` on, until the list is full. Returns how many.
WEFT_KERNEL int find_clusters(const Footprints& footprints, const Rect& tile, int& group,
                              int* found) {
  const int groups = footprints.count / lanes;
  int count = 0;
  for (; group < groups && count + lanes * lanes <= TileScratch::cluster_room; group += lanes)
    for (unsigned rest = overlapping(footprints.group_first_corners, footprints.group_end_corners,
                                     group, groups - group, tile);
         rest != 0; rest &= rest - 1) {
      const int first = (group + first_set(rest)) * lanes;
      const unsigned hits =
          overlapping(footprints.first_corners, footprints.end_corners, first, lanes, tile);
      store(found + count, compress(first + lane_index(), hits));
      count += __builtin_popcount(hits);
    }
  return count;
}

/// Roughly: the order changes only how much is culled.
WEFT_KERNEL_CALL void sort_front_to_back(const float* nearness, const int* found, int count,
                                         int* sorted) {
  constexpr int buckets = 256;
  const auto bits = [&](int i) { return bit_cast<int>(nearness[found[i]]); };
  int nearest = 0, farthest = INT32_MAX;
  for (int i = 0; i < count; ++i) {
    nearest = max(nearest, bits(i));
    farthest = min(farthest, bits(i));
  }
  int shift = 0;
  while ((nearest - farthest) >> shift >= buckets) ++shift;
  int starts[buckets + 1] = {};
  for (int i = 0; i < count; ++i) ++starts[((nearest - bits(i)) >> shift) + 1];
  for (int bucket = 0; bucket < buckets; ++bucket) starts[bucket + 1] += starts[bucket];
  for (int i = 0; i < count; ++i) sorted[starts[(nearest - bits(i)) >> shift]++] = found[i];
}

/// Draws each register of elements some time after it came, when its data is in the cache.
class DrawQueue {
 public:
  WEFT_KERNEL DrawQueue(const Pass& pass, TileCanvas& canvas) : pass_(pass), canvas_(canvas) {}

  WEFT_KERNEL void add_cluster(int cluster) {
    const Part& part = part_with_cluster(pass_, cluster);
    const int* range = part.clusters.starts + (cluster - part.first_cluster);
    for (int at = range[0], end = range[1]; at < end; at += lanes) {
      __builtin_prefetch(part.clusters.order + at + lanes - 1);
      advance({&part, at, end});
    }
    canvas_.flush();
  }

  WEFT_KERNEL void finish() {
    for (int i = 0; i < 3 * lead; ++i) advance({});
    canvas_.flush();
  }

 private:
  struct Run {
    const Part* part;  ///< Null for none.
    int at, end;

    [[nodiscard]] WEFT_KERNEL Int elements() const { return elements_at(part->clusters, at, end); }
  };

  static constexpr int lead = 32 / lanes;

  __attribute__((noinline)) void advance(Run newest) {
    const auto aged = [&](unsigned steps) -> Run& { return runs_[(next_ - steps) % (4 * lead)]; };
    aged(0) = newest;
    if (const Run& run = aged(lead); run.part) prefetch_indices(run.part->elements, run.elements());
    if (const Run& run = aged(2 * lead); run.part)
      prefetch_corners(run.part->elements.positions,
                       corners_of(run.part->elements, run.elements()));
    if (const Run& run = aged(3 * lead); run.part)
      draw_elements(pass_.lens, *run.part, run.elements(), lanes_below(run.end - run.at), canvas_);
    ++next_;
  }

  const Pass& pass_;
  TileCanvas& canvas_;
  Run runs_[4 * lead] = {};
  unsigned next_ = 0;
};

/// Calls `use` with what a stamp shows, unless that is one element, which soon is in the cache.
template <class Use>
WEFT_KERNEL void if_varied(const Pass& pass, const Uint& tags, const Use& use) {
  if (any(tags != tags[0])) use(Shown(pass, tags, mask_bits(tags != raster::no_tag)));
}

/// Asks for what the stamps some way after the one at (x, y) will need.
WEFT_KERNEL void prefetch_stamps(const Pass& pass, const TileCanvas& canvas, int x, int y) {
  constexpr int lead = 4;
  if_varied(pass, canvas.tags_after(x, y, 2 * lead),
            [](const Shown& shown) { prefetch_indices(shown.part->elements, shown.elements()); });
  if_varied(pass, canvas.tags_after(x, y, lead), [](const Shown& shown) {
    const Part& part = *shown.part;
    const Vector3<Int> corners = corners_of(part.elements, shown.elements());
    prefetch_corners(part.elements.positions, corners);
    if (part.paint.normals) prefetch_corners(part.paint.normals, corners);
  });
}

/// Remembers the last stamp's elements, since on large ones the next has the same.
class StampShader {
 public:
  WEFT_KERNEL Uint shade(const Pass& pass, Uint tags, int x, int y) {
    Uint colors{};
    for (unsigned rest = mask_bits(tags != raster::no_tag); rest != 0;) {
      const Shown shown(pass, tags, rest);
      if (any(shown.tags != fetched_)) patch_.fetch(pass.lens, *shown.part, shown.elements());
      fetched_ = shown.tags;
      const Uint shaded = patch_.shade(pass.lens, *shown.part, to_float(x + stamp_column()),
                                       to_float(y + stamp_row()));
      colors = shown.mask ? shaded : colors;
      rest &= ~mask_bits(shown.mask);
    }
    return colors;
  }

 private:
  Patch patch_{};
  Uint fetched_ = raster::no_tag + Uint{};
};

/// Writes the part of a stamp that lies within `room`, to an image of 4-byte pixels.
template <class Pixel, class Lanes>
WEFT_KERNEL void store_stamp(Pixel* corner, std::int64_t pitch, Lanes values, Extent room) {
  Pixel pixels[lanes];
  store(pixels, values);
  if (room.width >= stamp_size.width && room.height >= stamp_size.height) {
    WEFT_UNROLL
    for (std::int64_t row = 0; row < stamp_size.height; ++row)
      memcpy(corner + row * pitch, pixels + row * stamp_size.width,
             sizeof(Pixel[stamp_size.width]));
    return;
  }
  for (int i = 0; i < lanes; ++i)
    if (i % 4 < room.width && i / 4 < room.height) corner[i / 4 * pitch + i % 4] = pixels[i];
}

WEFT_KERNEL_CALL void shade_tile(const Pass& pass, const TileCanvas& canvas) {
  const Rect tile = canvas.clip;
  const std::int64_t pitch = pass.lens.size.width;
  StampShader shader;
  for (int y = tile.top; y < tile.bottom; y += stamp_size.height)
    for (int x = tile.left; x < tile.right; x += stamp_size.width) {
      prefetch_stamps(pass, canvas, x, y);
      const Stamp stamp = canvas.stamp_at(x, y);
      const Extent room{tile.right - x, tile.bottom - y};
      store_stamp(pass.depth + y * pitch + x, pitch,
                  stamp.tags != raster::no_tag ? -stamp.nearness : splat(empty_depth), room);
      store_stamp(pass.color + y * pitch + x, pitch, shader.shade(pass, stamp.tags, x, y), room);
    }
}

WEFT_KERNEL void draw_tile(const Pass& pass, const Rect& tile, TileScratch& scratch) {
  const Footprints& footprints = pass.footprints;
  TileCanvas canvas(pass, tile, scratch);
  canvas.clear(pass);
  DrawQueue queue(pass, canvas);
  for (int group = 0; group < footprints.count / lanes;) {
    const int count = find_clusters(footprints, tile, group, scratch.found);
    sort_front_to_back(footprints.nearest, scratch.found, count, scratch.sorted);
    for (int i = 0; i < count; ++i) {
      const int cluster = scratch.sorted[i];
      if (!canvas.hides(cluster_pixels(footprints, cluster).within(tile),
                        footprints.nearest[cluster]))
        queue.add_cluster(cluster);
    }
  }
  queue.finish();
  if (!pass.sink.fragments) shade_tile(pass, canvas);
}

}  // namespace

template <>
WEFT_KERNEL void run(const raster::TilesJob& job, std::int64_t item) {
  const Rect& drawn = job.pass.drawn;
  for (;;) {
    const auto index = static_cast<int>(atomic_add(job.next_tile, 1U));
    if (index >= job.columns * job.rows) return;
    const int left = drawn.left + index % job.columns * job.tile.width;
    const int top = drawn.top + index / job.columns * job.tile.height;
    draw_tile(job.pass, drawn.within({left, top, left + job.tile.width, top + job.tile.height}),
              job.scratch[item]);
  }
}

#else

/// Targets with one lane take scatter.kernel.cpp's way.
template <>
WEFT_KERNEL void run(const raster::TilesJob&, std::int64_t) {}

#endif

WEFT_EXPORT_JOB(raster::TilesJob);

}  // namespace weft::WEFT_TARGET
