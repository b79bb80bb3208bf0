#include "core/kernel.h"
#include "frame/canvas_jobs.h"
#include "render/soundings.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

WEFT_KERNEL bool touches(const PixelRun& run, const Rect& rect) {
  return run.y >= rect.top && run.y < rect.bottom && run.x < rect.right &&
         run.x + lanes > rect.left;
}

WEFT_KERNEL Mask inside(const PixelRun& run, const Rect& rect) {
  const Int x = run.x + lane_index();
  return (x >= rect.left) & (x < rect.right);
}

WEFT_KERNEL Color read(const Plane<Rgba16>& plane, const PixelRun& run) {
  if (!touches(run, plane.drawn)) return {Float3{}, Float{}};
  const Words words = load_pairs(plane.pixels + run.offset);
  const Mask held = inside(run, plane.drawn);
  return from_rgba16({held ? words.first : Int{}, held ? words.second : Int{}});
}

WEFT_KERNEL Color read(const Plane<Rgba8>& plane, const PixelRun& run) {
  if (!touches(run, plane.drawn)) return {Float3{}, Float{}};
  return from_straight_rgba8(inside(run, plane.drawn) ? load<Int>(plane.pixels + run.offset)
                                                      : Int{});
}

WEFT_KERNEL Int added(Int a, Int b) { return bit_cast<Int>(bit_cast<Uint>(a) + bit_cast<Uint>(b)); }
WEFT_KERNEL Words added(const Words& a, const Words& b) {
  return {added(a.first, b.first), added(a.second, b.second)};
}

/// Each sample gets a share of the 16 bits, so that the sums cannot carry.
WEFT_KERNEL int one_of(int samples) { return 65535 / samples; }

/// The blue and the alpha of the soundings around each pixel, summed as for interpolation.
struct SoundingSum {
  Float blue, alpha;
};

WEFT_KERNEL SoundingSum soundings_around(const NearnessJob& job, const PixelRun& run) {
  const Rect& drawn = job.soundings.drawn;
  const Int x = run.x + lane_index();
  SoundingSum sum{};
  for (int row = max(run.y / 2, drawn.top); row < min((run.y + 1) / 2 + 1, drawn.bottom); ++row)
    for (int side = 0; side < 2; ++side) {
      const Int column = (x + side) >> 1;
      const Mask held = (column >= drawn.left) & (column < drawn.right);
      const Rgba16* const first = job.soundings.pixels + std::int64_t{row} * ((job.width + 1) / 2);
      const Int word = held ? gather<Int>(first, held ? column * 2 + 1 : Int{}) : Int{};
      sum = {sum.blue + to_float(word & 0xffff), sum.alpha + to_float(word >> 16 & 0xffff)};
    }
  return sum;
}

}  // namespace

template <>
WEFT_KERNEL void run(const StackJob& job, std::int64_t item) {
  const PixelRun run = pixel_run(job.pixels, job.width, item);
  const Color sum = over(read(Plane<Rgba16>{job.image, job.drawn}, run), read(job.behind, run));
  store_first_pairs(job.image + run.offset, to_rgba16(sum), run.count);
}
WEFT_EXPORT_JOB(StackJob);

template <>
WEFT_KERNEL void run(const ResolveJob& job, std::int64_t item) {
  const PixelRun run = pixel_run(job.pixels, job.width, item);
  const Int background = splat(bit_cast<std::int32_t>(job.background));
  if (job.samples == 1 && !touches(run, job.translucent.drawn)) {
    Int pixels = background;
    if (touches(run, job.opaque.drawn)) {
      const Int surface = load<Int>(job.opaque.pixels + run.offset);
      pixels = inside(run, job.opaque.drawn) & (surface != 0) ? surface : background;
    }
    return store_first(job.picture + run.offset, pixels, run.count);
  }
  Color color = over(read(job.translucent, run),
                     over(read(job.opaque, run), from_straight_rgba8(background)));
  if (job.samples > 1) {
    const int one = one_of(job.samples);
    Words sum = to_rgba16(color, to_float(one));
    if (job.adds) sum = added(sum, load_pairs(job.sums + run.offset));
    if (!job.ends) return store_first_pairs(job.sums + run.offset, sum, run.count);
    color = from_rgba16(sum, to_float(one * job.samples));
  }
  store_first(job.picture + run.offset, to_straight_rgba8(color), run.count);
}
WEFT_EXPORT_JOB(ResolveJob);

template <>
WEFT_KERNEL void run(const AverageJob& job, std::int64_t item) {
  const PixelRun run = pixel_run(job.pixels, job.width, item);
  Words sum = load_pairs(job.sums + run.offset);
  for (int plane = 1; plane < job.planes; ++plane)
    sum = added(sum, load_pairs(job.sums + plane * job.plane_pixels + run.offset));
  const Color color = from_rgba16(sum, to_float(one_of(job.samples) * job.samples));
  store_first(job.picture + run.offset, to_straight_rgba8(color), run.count);
}
WEFT_EXPORT_JOB(AverageJob);

template <>
WEFT_KERNEL void run(const NearnessJob& job, std::int64_t item) {
  const PixelRun run = pixel_run(job.pixels, job.width, item);
  Float nearness{};
  if (touches(run, job.opaque.drawn))
    nearness = inside(run, job.opaque.drawn)
                   ? clamp(-load<Float>(job.opaque.pixels + run.offset), 0, 1)
                   : Float{};
  const Mask covers =
      read(job.translucent, run).alpha >= (nearness > 0.f ? splat(0.5f) : splat(0.5f / 255));
  if (any(covers)) {
    const SoundingScale& scale = job.scale;
    const auto [blue, alpha] = soundings_around(job, run);
    // What slips between the soundings is taken to lie on the surface behind, or else halfway.
    const Float z = (alpha > 0.f ? blue / alpha : splat(0.5f)) / scale.per_z + scale.front;
    const Float found =
        scale.orthographic ? (scale.far_z - z) / (scale.far_z - scale.near_z) : scale.near_z / z;
    nearness = covers & ((alpha > 0.f) | (nearness == 0.f)) ? clamp(found, 1e-30f, 1) : nearness;
  }
  store_first(job.nearness + run.offset, nearness, run.count);
}
WEFT_EXPORT_JOB(NearnessJob);

}  // namespace weft::WEFT_TARGET
