#include "core/kernel.h"
#include "render/raster/project.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

WEFT_KERNEL Vec3f magnitudes(const Vec3f& v) { return {abs(v.x), abs(v.y), abs(v.z)}; }

/// Of the part's clusters from `first` on.
WEFT_KERNEL Footprint cluster_footprint(const Lens& lens, const Part& part, int first) {
  const Projection& projection = part.projection;
  const auto column = [&](std::int64_t index) {
    return load<Float>(part.clusters.boxes + index * part.clusters.count + first);
  };
  const Float3 center{column(0), column(1), column(2)};
  const Float3 half{column(3), column(4), column(5)};
  // The box must hold its vertices however their transformation rounds.
  constexpr float rounding = 1e-6f;
  const Float3 from_eye = center - splat(projection.eye);
  const Float3 padded = half + (upper(from_eye, -from_eye) + half) * rounding;
  const Float3 reach = transform(
      {magnitudes(projection.rows.x), magnitudes(projection.rows.y), magnitudes(projection.rows.z)},
      padded, magnitudes(projection.offset) * rounding);
  const Float3 middle = to_view(projection, center);
  const float radius = part.elements.shape == Shape::triangle ? 0 : part.paint.radius;
  Footprint footprint =
      footprint_of(lens, projection, middle - reach, middle + reach, radius + 2 * rounding_margin);
  footprint.nearest = max(footprint.nearest * (1 + rounding), Float{});
  footprint.farthest *= 1 - 2 * rounding;
  // Without a finite vertex, the box is inside out.
  footprint.pixels.right = half.x >= 0.f ? footprint.pixels.right : Int{};
  return footprint;
}

}  // namespace

template <>
WEFT_KERNEL void run(const raster::FootprintsJob& job, std::int64_t item) {
  const raster::Footprints& footprints = job.pass.footprints;
  const int first = static_cast<int>(item) * lanes;
  const Part& part = part_with_cluster(job.pass, first);
  const int in_part = first - part.first_cluster;
  const auto [pixels, nearest, farthest] = cluster_footprint(job.pass.lens, part, in_part);
  const Mask shown = pixels.filled() & lanes_below(part.clusters.count - in_part);
  const Int beyond = splat(INT16_MAX);
  const Rects rects{shown ? pixels.left : beyond, shown ? pixels.top : beyond,
                    shown ? pixels.right : Int{}, shown ? pixels.bottom : Int{}};
  store(footprints.first_corners + first, rects.left | rects.top << 16);
  store(footprints.end_corners + first, rects.right | rects.bottom << 16);
  store(footprints.nearest + first, nearest);
  store(footprints.farthest + first, farthest);
  if (lanes == 1) return;
  footprints.group_first_corners[item] = least(rects.left) | least(rects.top) << 16;
  footprints.group_end_corners[item] = greatest(rects.right) | greatest(rects.bottom) << 16;
}
WEFT_EXPORT_JOB(raster::FootprintsJob);

}  // namespace weft::WEFT_TARGET
