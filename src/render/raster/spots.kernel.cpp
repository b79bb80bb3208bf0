#include "core/kernel.h"
#include "image/color.kernel.h"
#include "render/color_scale.h"
#include "render/raster/color.kernel.h"
#include "render/raster/scatter.kernel.h"
#include "render/raster/spot_jobs.h"

namespace weft::WEFT_TARGET {
namespace {

/// One in each lane, from the lens's origin. One that does not show lies far above the screen.
struct Disc {
  Float x, y, nearness;
  Int color;  ///< Straight.

  [[nodiscard]] WEFT_KERNEL Rects pixels(const Pass& pass, float radius) const {
    const Float3 center{x, y, nearness};
    return pixels_between(pass.lens, center, center, radius + rounding_margin).within(pass.drawn);
  }
  [[nodiscard]] WEFT_KERNEL Mask covers(const Lens& lens, Int column, Int row, float radius) const {
    const Float dx = to_float(column) - lens.origin.x - x, dy = to_float(row) - lens.origin.y - y;
    return fma(dx, dx, dy * dy) <= radius * radius;
  }
};

WEFT_KERNEL Disc project_spots(const raster::SpotPass& job, std::int64_t item) {
  const raster::Spots& spots = job.spots;
  const Spot* const first = spots.spots + item * lanes;
  const auto count = static_cast<int>(min<std::int64_t>(spots.count - item * lanes, lanes));
#if WEFT_LANES == 1
  const Spot spot = *first;
  const Float3 position = spot.position;
  const Float value = spot.value;
#else
  const Int words = min(lane_index(), splat(count - 1)) * 4;
  const Float3 position{gather<Float>(first, words), gather<Float>(first, words + 1),
                        gather<Float>(first, words + 2)};
  const auto value = gather<Float>(first, words + 3);
#endif
  const Float3 in_view = to_view(spots.projection, position);
  const Float3 at = to_screen(job.pass.lens, spots.projection, in_view);
  const Mask shows = (lane_index() < count) & (in_view.z >= job.pass.lens.near_z) & (at.z > 0.f);

  StraightColor color{splat(spots.paint.color), splat(spots.paint.opacity)};
  Int level = splat(spots.layer);
  if (spots.by_value) {
    constexpr Vec3f undefined = undefined_color;
    const Float scaled = (value - spots.origin) * spots.per_unit;
    color.rgb =
        select(abs(value) >= 0.f, color_of_value(spots.paint.palette, scaled), splat(undefined));
    level = to_int(position_of_value(spots.paint.palette, scaled) * 1023.f);
  }
  // In a flat flow all are equally near, and ties between ranks must not go by the rank.
  const Int nearness = (bit_cast<Int>(min(at.z, splat(0.9998f))) | 1023) + 1 + level;
  return {at.x, shows ? at.y : splat(-1e9f), bit_cast<Float>(nearness), to_signed(to_rgba8(color))};
}

}  // namespace

template <>
WEFT_KERNEL void run(const raster::SpotFragmentsJob& job, std::int64_t item) {
  const Pass& pass = job.pass;
  const float radius = job.spots.paint.radius;
  const Disc disc = project_spots(job, item);
  const Rects pixels = disc.pixels(pass, radius);
  const Mask filled = pixels.filled();
  if (!any(filled)) return;
  const Color color = from_straight_rgba8(disc.color);
  // As for any surface, ties in depth go by colour.
  Fragments at{{}, {}, -disc.nearness, to_rgba16(color), ~(disc.color & 0x7fffffff), splat(-1)};
  for (at.y = pixels.top; any(filled & (at.y < pixels.bottom)); at.y += 1)
    for (at.x = pixels.left; any(filled & (at.x < pixels.right)); at.x += 1) {
      const Mask shows = (at.x < pixels.right) & (at.y < pixels.bottom) &
                         disc.covers(pass.lens, at.x, at.y, radius) &
                         (disc.nearness > cleared_nearness(pass, at.x, at.y));
      at.give(shows, pass.sink);
      if (job.soundings.wanted())
        at.give(
            shows,
            sounding_of(job.soundings, z_at(job.soundings, at.depth) * color.alpha, color.alpha),
            job.sounding_sink);
    }
}

#if WEFT_LANES == 1

template <>
WEFT_KERNEL void run(const raster::CopyPixelsJob& job, std::int64_t item) {
  const Pass& pass = job.pass;
  const auto [x, y, index] = place_in_drawn(pass, item);
  if (!job.back) {
    job.pixels[index] = visible(max(-pass.depth[index], 0.f), load<Uint>(pass.color + index));
  } else if (const Visible pixel = job.pixels[index]; nearness_of(pixel) > 0) {
    pass.depth[index] = -nearness_of(pixel);
    store(pass.color + index, static_cast<Uint>(pixel));
  }
}

template <>
WEFT_KERNEL void run(const raster::ScatterSpotsJob& job, std::int64_t item) {
  const float radius = job.spots.paint.radius;
  const Disc disc = project_spots(job, item);
  const Rect pixels = disc.pixels(job.pass, radius).at(0);
  const Visible mine = visible(disc.nearness, to_uint(disc.color));
  for (int y = pixels.top; y < pixels.bottom; ++y)
    for (int x = pixels.left; x < pixels.right; ++x) {
      Visible* const pixel = job.pixels + place_of(job.pass, x, y).index;
      // Most of a dense cloud is hidden, and a load costs less than an atomic operation.
      if (disc.covers(job.pass.lens, x, y, radius) && peek(pixel) < mine) atomic_max(pixel, mine);
    }
}

#else

namespace {

/// `disc` is the same in all lanes, which take the pixels of a row.
WEFT_KERNEL void stamp(const Pass& pass, const Disc& disc, const Rect& pixels, float radius) {
  for (int y = pixels.top; y < pixels.bottom; ++y)
    for (int x = pixels.left; x < pixels.right; x += lanes) {
      const std::int64_t at = std::int64_t{y} * pass.lens.size.width + x;
      // Whole registers are quicker, but the next row may be another thread's.
      const int count = pass.drawn.right - x;
      const auto depth = load_first<Float>(pass.depth + at, count);
      const auto color = load_first<Int>(pass.color + at, count);
      const Mask wins = disc.covers(pass.lens, x + lane_index(), splat(y), radius) &
                        ((-disc.nearness < depth) |
                         ((-disc.nearness == depth) & (to_uint(disc.color) > to_uint(color))));
      store_first(pass.depth + at, wins ? -disc.nearness : depth, count);
      store_first(pass.color + at, wins ? disc.color : color, count);
    }
}

}  // namespace

template <>
WEFT_KERNEL void run(const raster::ProjectSpotsJob& job, std::int64_t item) {
  const Disc disc = project_spots(job, item);
  store(job.projected.x + item * lanes, disc.x);
  store(job.projected.y + item * lanes, disc.y);
  store(job.projected.nearness + item * lanes, disc.nearness);
  store(job.projected.colors + item * lanes, disc.color);
}

template <>
WEFT_KERNEL void run(const raster::StampSpotsJob& job, std::int64_t item) {
  Pass pass = job.pass;
  pass.drawn.top += static_cast<int>(item) * job.rows;
  pass.drawn.bottom = min(pass.drawn.bottom, pass.drawn.top + job.rows);
  const float radius = job.spots.paint.radius;
  const float above = to_float(pass.drawn.top) - pass.lens.origin.y - radius - 1,
              below = to_float(pass.drawn.bottom) - pass.lens.origin.y + radius;
  const raster::ProjectedSpots all = job.projected;
  for (std::int64_t first = 0, count = job.spots.count; first < count; first += lanes) {
    const auto y = load<Float>(all.y + first);
    const Mask near = (y > above) & (y < below);
    if (!any(near)) continue;
    const Rects pixels = Disc{load<Float>(all.x + first), y}.pixels(pass, radius);
    for (unsigned rest = mask_bits(near & pixels.filled()); rest != 0; rest &= rest - 1) {
      const int i = first_set(rest);
      stamp(pass,
            {splat(all.x[first + i]), splat(all.y[first + i]), splat(all.nearness[first + i]),
             splat(all.colors[first + i])},
            pixels.at(i), radius);
    }
  }
}

#endif

/// A target runs only the jobs of its own way.
template <class Job>
WEFT_KERNEL void run(const Job&, std::int64_t) {}

WEFT_EXPORT_JOB(raster::SpotFragmentsJob);
WEFT_EXPORT_JOB(raster::ProjectSpotsJob);
WEFT_EXPORT_JOB(raster::StampSpotsJob);
WEFT_EXPORT_JOB(raster::CopyPixelsJob);
WEFT_EXPORT_JOB(raster::ScatterSpotsJob);

}  // namespace weft::WEFT_TARGET
