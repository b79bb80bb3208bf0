// The GPU's way through a frame, which the scalar target shares: a thread draws a small element
// with atomic operations on one visibility buffer, and teams of threads share the large ones.

#include "core/kernel.h"
#include "render/raster/frame_jobs.h"

#if WEFT_LANES == 1
#include "render/raster/scatter.kernel.h"
#include "render/raster/shade.kernel.h"
#endif

namespace weft::WEFT_TARGET {

#if WEFT_LANES == 1
namespace {

using raster::LargeElement;
using raster::Scatter;

WEFT_KERNEL int blocks_in(int pixels) {
  return (pixels + LargeElement::block_side - 1) / LargeElement::block_side;
}
WEFT_KERNEL int blocks_in(const Rect& box) {
  return blocks_in(box.width()) * blocks_in(box.height());
}

struct ScatterCanvas {
  /// More pixels than this would keep the thread's neighbours waiting.
  static constexpr int most_pixels = 128;

  const Scatter& scatter;
  Rect clip;
  bool may_postpone;

  /// Once the list is full, large elements are drawn on the spot.
  WEFT_KERNEL bool postpones(const Rect& pixels, std::uint32_t tag) {
    if (!may_postpone || pixels.width() * pixels.height() <= most_pixels) return false;
    constexpr std::uint64_t one_element = std::uint64_t{1} << Scatter::block_count_bits;
    if (peek(&scatter.counts->large) / one_element >= scatter.large_room) return false;
    const std::uint64_t before =
        atomic_add(&scatter.counts->large, one_element + blocks_in(pixels));
    if (before / one_element >= scatter.large_room) return false;
    scatter.large[before / one_element] = {before % one_element, pixels, tag};
    return true;
  }

  template <class Figure>
  WEFT_KERNEL void draw(const Figure& figure, const Rects& rects, Mask live, Uint tag) {
    const Rect pixels = rects.at(0);
    if (!live || postpones(pixels, tag)) return;
    if (pixels.height() > 8 &&
        !figure.touches(pixels.left, pixels.top, {pixels.width(), pixels.height()}))
      return;
    for (int y = pixels.top; y < pixels.bottom; ++y)
      for (int x = pixels.left; x < pixels.right; ++x) {
        const auto [outside, nearness] = figure.sample(x, y);
        if (outside < 0 || !(nearness > 0)) continue;
        Visible* const pixel = scatter.pixels + place_of(scatter.pass, x, y).index;
        if (!scatter.pass.sink.fragments)
          atomic_max(pixel, visible(nearness, tag));
        else if (nearness > nearness_of(*pixel))
          if (LooseFragment* const kept = reserve(scatter.pass.sink, 1))
            *kept = unshaded(x, y, nearness, tag);
      }
  }
};

WEFT_KERNEL bool is_hidden(const Scatter& scatter, const Rect& pixels, float nearness) {
  constexpr int side = Scatter::coarse_side;
  // Looking at more would take one thread longer than drawing takes its team.
  if (pixels.width() * pixels.height() > 256 * side * side) return false;
  for (int y = pixels.top / side; y * side < pixels.bottom; ++y)
    for (int x = pixels.left / side; x * side < pixels.right; ++x)
      if (scatter.farthest[y * scatter.coarse_width + x] <= nearness) return false;
  return true;
}

/// Whether all of a cluster is in view, and so small that it can hold only narrow triangles.
WEFT_KERNEL bool is_plain(const Pass& pass, int cluster) {
  const Rect pixels = cluster_pixels(pass.footprints, cluster);
  const Extent frame = pass.lens.size;
  return max(pixels.width(), pixels.height()) < narrow_pixels - 1 && pixels.left > 0 &&
         pixels.top > 0 && pixels.right < frame.width && pixels.bottom < frame.height &&
         pass.footprints.nearest[cluster] < 1 && pass.footprints.farthest[cluster] > 0 &&
         part_with_cluster(pass, cluster).elements.shape == Shape::triangle;
}

/// Deals the clusters out to the teams, and their elements to each team's members.
template <bool Plain>
WEFT_KERNEL void draw_clusters(const Scatter& scatter, const int* clusters, int count, int thread) {
  const Pass& pass = scatter.pass;
  ScatterCanvas canvas{scatter, pass.drawn, true};
  for (int i = thread / Scatter::team_size; i < count; i += scatter.teams) {
    const int cluster = clusters[i];
    const Part& part = part_with_cluster(pass, cluster);
    const int* range = part.clusters.starts + (cluster - part.first_cluster);
    for (int at = range[0] + thread % Scatter::team_size, end = range[1]; at < end;
         at += Scatter::team_size) {
      if constexpr (Plain)
        draw_narrow_triangles(pass.lens, part, part.clusters.order[at], true, canvas);
      else
        draw_elements(pass.lens, part, part.clusters.order[at], true, canvas);
    }
  }
}

WEFT_KERNEL const LargeElement& element_with_block(const LargeElement* elements, int count,
                                                   std::uint64_t block) {
  int low = 0;
  for (int high = count; high - low > 1;) {
    const int middle = (low + high) / 2;
    (elements[middle].first_block <= block ? low : high) = middle;
  }
  return elements[low];
}

}  // namespace

template <>
WEFT_KERNEL void run(const raster::ClearJob& job, std::int64_t item) {
  const auto [x, y, index] = place_in_drawn(job.pass, item);
  job.pixels[index] = visible(cleared_nearness(job.pass, x, y), raster::no_tag);
}

template <>
WEFT_KERNEL void run(const raster::FarthestJob& job, std::int64_t item) {
  constexpr int side = Scatter::coarse_side;
  const int left = static_cast<int>(item) % job.coarse_width * side;
  const int top = static_cast<int>(item) / job.coarse_width * side;
  const Rect square = job.pass.drawn.within({left, top, left + side, top + side});
  float farthest = FLT_MAX;
  for (int y = square.top; y < square.bottom; ++y)
    for (int x = square.left; x < square.right; ++x)
      farthest = min(farthest, nearness_of(job.pixels[place_of(job.pass, x, y).index]));
  job.farthest[item] = farthest;
}

template <>
WEFT_KERNEL void run(const raster::ChooseClustersJob& job, std::int64_t item) {
  const auto cluster = static_cast<int>(item);
  const float nearness = job.pass.footprints.nearest[cluster];
  if (!(nearness > job.low && nearness <= job.high)) return;
  const Rect pixels = cluster_pixels(job.pass.footprints, cluster).within(job.pass.drawn);
  if (pixels.empty() || (job.skip_hidden && is_hidden(job, pixels, nearness))) return;
  if (is_plain(job.pass, cluster))
    job.plain[atomic_add(&job.counts->plain, 1U)] = cluster;
  else
    job.mixed[atomic_add(&job.counts->mixed, 1U)] = cluster;
}

template <>
WEFT_KERNEL void run(const raster::DrawPlainJob& job, std::int64_t item) {
  draw_clusters<true>(job, job.plain, static_cast<int>(job.counts->plain), static_cast<int>(item));
}

template <>
WEFT_KERNEL void run(const raster::DrawMixedJob& job, std::int64_t item) {
  draw_clusters<false>(job, job.mixed, static_cast<int>(job.counts->mixed), static_cast<int>(item));
}

/// Each member takes a column of the team's block, so that together they write whole rows.
template <>
WEFT_KERNEL void run(const raster::DrawLargeJob& job, std::int64_t item) {
  constexpr int side = LargeElement::block_side;
  const auto count = static_cast<int>(
      min<std::uint64_t>(job.counts->large >> Scatter::block_count_bits, job.large_room));
  if (count == 0) return;
  const std::uint64_t blocks =
      job.large[count - 1].first_block + blocks_in(job.large[count - 1].box);
  for (std::uint64_t block = item / side; block < blocks; block += job.teams) {
    const auto& [first_block, box, tag] = element_with_block(job.large, count, block);
    const auto in_box = static_cast<int>(block - first_block);
    const int x = box.left + in_box % blocks_in(box.width()) * side + static_cast<int>(item % side);
    const int top = box.top + in_box / blocks_in(box.width()) * side;
    ScatterCanvas canvas{job, box.within({x, top, x + 1, top + side}), false};
    if (canvas.clip.empty()) continue;
    const Part& part = part_with_tag(job.pass, tag);
    draw_elements(job.pass.lens, part, static_cast<int>(part.first_tag - tag), true, canvas);
  }
}

template <>
WEFT_KERNEL void run(const raster::ShadeJob& job, std::int64_t item) {
  const Pass& pass = job.pass;
  const auto [x, y, index] = place_in_drawn(pass, item);
  const Visible pixel = job.pixels[index];
  const auto tag = static_cast<std::uint32_t>(pixel);
  Uint color = 0;
  if (tag != raster::no_tag) {
    const Part& part = part_with_tag(pass, tag);
    Patch patch{};
    patch.fetch(pass.lens, part, static_cast<int>(part.first_tag - tag));
    color = patch.shade(pass.lens, part, to_float(x), to_float(y));
  }
  store(pass.color + index, color);
  pass.depth[index] = tag != raster::no_tag ? -nearness_of(pixel) : empty_depth;
}

#else

/// Targets with SIMD take tiles.kernel.cpp's way.
template <class Job>
WEFT_KERNEL void run(const Job&, std::int64_t) {}

#endif

WEFT_EXPORT_JOB(raster::ClearJob);
WEFT_EXPORT_JOB(raster::FarthestJob);
WEFT_EXPORT_JOB(raster::ChooseClustersJob);
WEFT_EXPORT_JOB(raster::DrawPlainJob);
WEFT_EXPORT_JOB(raster::DrawMixedJob);
WEFT_EXPORT_JOB(raster::DrawLargeJob);
WEFT_EXPORT_JOB(raster::ShadeJob);

}  // namespace weft::WEFT_TARGET
