#include <cfloat>

#include "core/kernel.h"
#include "render/raster/prefetch.kernel.h"
#include "render/raster/prepare_jobs.h"

namespace weft::WEFT_TARGET {
namespace {

/// A box in each lane.
struct GrowingBox {
  Float3 low = splat(Vec3f{FLT_MAX, FLT_MAX, FLT_MAX});
  Float3 high = -low;

  WEFT_KERNEL void include(const Float3& point) {
    const Mask finite = is_finite(point);
    low = select(finite, lower(point, low), low);
    high = select(finite, upper(point, high), high);
  }
};

WEFT_KERNEL void raise_to(std::uint32_t* largest, float value) {
  const auto size = bit_cast<std::uint32_t>(abs(value));
  atomic_max(largest, value < 0 ? raster::BoundsJob::zero - size : raster::BoundsJob::zero + size);
}

/// Moves bit `i` of the cell's number to bit `3 * i`.
WEFT_KERNEL Int curve_bits(Float cell) {
  Int bits = to_int(clamp(cell, 0, (1 << raster::CurveKeysJob::axis_bits) - 1));
  bits = (bits | bits << 16) & 0x030000ff;
  bits = (bits | bits << 8) & 0x0300f00f;
  bits = (bits | bits << 4) & 0x030c30c3;
  return (bits | bits << 2) & 0x09249249;
}

}  // namespace

template <>
WEFT_KERNEL void run(const raster::BoundsJob& job, std::int64_t item) {
  constexpr int share = raster::BoundsJob::steps * lanes;
  const int begin = static_cast<int>(item) * share;
  GrowingBox box;
  for (int at = begin; at < min(begin + share, job.count); at += lanes)
    box.include(gather_triples<Float>(job.positions, min(at + lane_index(), splat(job.count - 1))));
  WEFT_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    raise_to(job.largest + axis, greatest(box.high[axis]));
    raise_to(job.largest + 3 + axis, -least(box.low[axis]));
  }
}
WEFT_EXPORT_JOB(raster::BoundsJob);

template <>
WEFT_KERNEL void run(const raster::CurveKeysJob& job, std::int64_t item) {
  const Elements& elements = job.elements;
  const int first = static_cast<int>(item) * lanes;
  const Int vertex =
      corners_of(elements, job.first + min(first + lane_index(), splat(job.count - 1))).x;
  const Float3 cell = (position_of(elements, vertex) - splat(job.origin)) * job.cells_per_unit;
  const Int key = curve_bits(cell.x) | curve_bits(cell.y) << 1 | curve_bits(cell.z) << 2;
  store_first(job.keys + first, key, job.count - first);
}
WEFT_EXPORT_JOB(raster::CurveKeysJob);

template <>
WEFT_KERNEL void run(const raster::CutClustersJob& job, std::int64_t item) {
  constexpr int size = raster::Clusters::mean_size;
  const int begin = min(static_cast<int>(item) * size, job.count);
  const int end = item == 0 ? 0 : min(begin + size, job.count);
  // A jump's length is about the exponent of the keys' difference; the mantissa makes room for the
  // place.
  Int longest = splat(size - 1);
  for (int at = begin; at < end; at += lanes) {
    const Int jump = load<Int>(job.sorted_keys + at) ^ load<Int>(job.sorted_keys + at - 1);
    const Int ranked =
        (bit_cast<Int>(to_float(jump)) & -size) | (size - 1 - (at - begin + lane_index()));
    longest = lanes_below(end - at) ? max(longest, ranked) : longest;
  }
  job.starts[item] = job.first + begin + (size - 1 - greatest(longest) % size);
}
WEFT_EXPORT_JOB(raster::CutClustersJob);

template <>
WEFT_KERNEL void run(const raster::ClusterBoxesJob& job, std::int64_t item) {
  constexpr int lead = 128;
  const std::int64_t cluster = job.first_cluster + item;
  const int end = job.clusters.starts[cluster + 1];
  GrowingBox box;
  for (int at = job.clusters.starts[cluster]; at < end; at += lanes) {
    if (lanes > 1 && job.sorted - at >= lead + lanes)
      prefetch_indices(job.elements, load<Int>(job.clusters.order + at + lead));
    const Vector3<Int> corners = corners_of(job.elements, elements_at(job.clusters, at, end));
    WEFT_UNROLL
    for (int k = 0; k < 3; ++k) box.include(position_of(job.elements, corners[k]));
  }
  WEFT_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const float low = least(box.low[axis]);
    const float high = greatest(box.high[axis]);
    const float center = 0.5f * low + 0.5f * high;
    job.boxes[std::int64_t{axis} * job.clusters.count + cluster] = center;
    job.boxes[std::int64_t{axis + 3} * job.clusters.count + cluster] =
        max(high - center, center - low);
  }
}
WEFT_EXPORT_JOB(raster::ClusterBoxesJob);

template <>
WEFT_KERNEL void run(const raster::ScaleValuesJob& job, std::int64_t item) {
  const double value = with_type(job.type, [&](auto zero) {
    const auto* stored = static_cast<const decltype(zero)*>(job.stored) + item * job.components;
    const auto component = [&](int k) {
      return static_cast<double>(stored[k]) * job.slope + job.intercept;
    };
    if (job.component >= 0) return component(job.component);
    double squares = 0;
    for (int k = 0; k < job.components; ++k) squares += component(k) * component(k);
    return __builtin_sqrt(squares);
  });
  // Infinities become numbers that can be interpolated; NaN stays.
  constexpr double limit = 1e37;
  job.values[item] = static_cast<float>(min(limit, max(-limit, (value - job.origin) / job.unit)));
}
WEFT_EXPORT_JOB(raster::ScaleValuesJob);

}  // namespace weft::WEFT_TARGET
