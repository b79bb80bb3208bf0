// The steps of an isosurface that read voxels.

#include "core/kernel.h"
#include "data/values.kernel.h"
#include "extract/blended.h"
#include "extract/isosurface_jobs.h"

namespace weft::WEFT_TARGET {
namespace {

/// An unsigned integer as wide as T: results kept in it stay in the lanes of their values.
template <class T>
using BitsLike =
    std::conditional_t<sizeof(T) <= 2,
                       std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

/// Writes a byte for each of `run` places along x, with a bit for each row in which `test` holds.
template <int run, class T, class Test>
WEFT_KERNEL void test_rows(const T* const* rows, int x, const Test& test, std::uint8_t* bytes) {
  for (int i = 0; i < run; ++i) {
    BitsLike<T> bits = 0;
    WEFT_UNROLL
    for (int y = 0; y < tile_width; ++y) bits |= test(rows[y][std::int64_t{x} + i]) ? 1 << y : 0;
    bytes[i] = static_cast<std::uint8_t>(bits);
  }
}

template <int run>
WEFT_KERNEL void store_bytes(std::uint64_t* words, int x, int end, const std::uint8_t* bytes) {
  std::uint8_t* to = reinterpret_cast<std::uint8_t*>(words) + x;
  if (x + run <= end)
    memcpy(to, bytes, run);
  else
    memcpy(to, bytes, end - x);
}

template <class T>
WEFT_KERNEL_CALL void classify(const ClassifyJob& job, std::int64_t item) {
  // A run may read past the last voxel, but by no more than a Buffer's padding.
  constexpr int run = sizeof(T) == 8 && lanes == 16 ? 32 : 4 * lanes;
  const PointBits bits = job.bits;
  const std::int64_t row = item / job.stretches_a_row;
  const int begin = static_cast<int>(item % job.stretches_a_row) * job.stretch;
  const int end = begin + job.stretch;
  const T* rows[tile_width];
  WEFT_UNROLL
  for (int y = 0; y < tile_width; ++y) {
    const Index3 point{0,
                       min<std::int64_t>(row % bits.blocks.y * tile_width + y, bits.points.y - 1),
                       row / bits.blocks.y};
    rows[y] = reinterpret_cast<const T*>(job.voxels.values) +
              job.voxels.stored.offset(job.voxels.corners.low + point);
  }
  const T pivot = job.threshold.pivot<T>();
  const std::uint8_t flip = job.threshold.inverted ? 0xff : 0;
  std::uint8_t any_not_finite = 0;
  for (int x = begin; x < end; x += run) {
    std::uint8_t bytes[run];
    test_rows<run>(
        rows, x, [=](T value) { return value >= pivot; }, bytes);
    for (std::uint8_t& byte : bytes) byte ^= flip;
    store_bytes<run>(bits.above + row * bits.blocks.x, x, end, bytes);
    if constexpr (std::is_floating_point_v<T>) {
      test_rows<run>(
          rows, x, [](T value) { return !is_finite(value); }, bytes);
      for (int i = 0; i < run; ++i) any_not_finite |= bytes[i] &= x + i < bits.points.x ? 0xff : 0;
      store_bytes<run>(bits.not_finite + row * bits.blocks.x, x, end, bytes);
    }
  }
  if (any_not_finite) atomic_max(job.any_not_finite, 1U);
}

/// Integers are subtracted before they are rounded.
template <class T>
WEFT_KERNEL Blended<T> difference(T a, T b) {
  if constexpr (std::is_floating_point_v<T>)
    return a - b;
  else if constexpr (sizeof(T) < 4)
    return static_cast<float>(a - b);
  else if constexpr (sizeof(T) == 4)
    return static_cast<double>(a) - static_cast<double>(b);
  else {
    const auto size = static_cast<double>(static_cast<std::uint64_t>(max(a, b)) -
                                          static_cast<std::uint64_t>(min(a, b)));
    return a < b ? -size : size;
  }
}

/// Twice the slope at a point, from those of its two neighbours that exist and are finite.
template <class T>
WEFT_KERNEL Blended<T> careful_slope(const T* at, std::int64_t stride, std::int64_t index,
                                     std::int64_t size) {
  const bool before = index > 0 && is_finite(at[-stride]);
  const bool after = index + 1 < size && is_finite(at[stride]);
  return difference(at[after ? stride : 0], at[before ? -stride : 0]) * (before && after ? 1 : 2);
}

/// The stored voxels, by their indices in the stored box.
template <class T>
struct Samples {
  using Gradient = Vector3<Blended<T>>;
  const T* values;
  Index3 size, stride, ghosts;

  WEFT_KERNEL explicit Samples(const Voxels& voxels)
      : values(reinterpret_cast<const T*>(voxels.values)),
        size(voxels.stored.size()),
        stride{1, size.x, size.x * size.y},
        ghosts(voxels.corners.low - voxels.stored.low) {}

  [[nodiscard]] WEFT_KERNEL Index3 start_of(const VertexEdge& edge) const {
    return ghosts + Index3{edge.x_and_axis >> 2, edge.y, edge.z};
  }
  /// Asks for the voxels round an edge that the edges before it are least likely to have read.
  WEFT_KERNEL void prefetch([[maybe_unused]] const VertexEdge& edge) const {
#ifndef __CUDACC__
    const auto at = reinterpret_cast<std::uintptr_t>(values + dot(start_of(edge), stride));
    WEFT_UNROLL
    for (const std::int64_t offset : {stride.z, 2 * stride.z, stride.y + stride.z})
      __builtin_prefetch(bit_cast<const void*>(at + offset * sizeof(T)));
#endif
  }

  /// Whether an edge from this point has all its neighbours, whatever its axis.
  [[nodiscard]] WEFT_KERNEL bool is_inner(const Index3& p) const {
    return ((p.x - 1) | (p.y - 1) | (p.z - 1) | (size.x - 3 - p.x) | (size.y - 3 - p.y) |
            (size.z - 3 - p.z)) >= 0;
  }
  [[nodiscard]] WEFT_KERNEL Gradient inner_gradient(const T* at) const {
    return {difference(at[1], at[-1]), difference(at[stride.y], at[-stride.y]),
            difference(at[stride.z], at[-stride.z])};
  }
};

template <class T>
WEFT_KERNEL_CALL Vector3<Blended<T>> careful_gradient(const Voxels& voxels, VertexEdge edge,
                                                      int step) {
  const Samples<T> samples(voxels);
  const int axis = edge.x_and_axis & 3;
  const Index3 p = samples.start_of(edge) + Index3{axis == 0, axis == 1, axis == 2} * step;
  const T* at = samples.values + dot(p, samples.stride);
  return {careful_slope(at, 1, p.x, samples.size.x),
          careful_slope(at, samples.stride.y, p.y, samples.size.y),
          careful_slope(at, samples.stride.z, p.z, samples.size.z)};
}

constexpr int batch = lanes == 1 ? 1 : 64;

/// Differences of values on a batch of cut edges, each edge's in a unit of its own.
struct Differences {
  float to_isovalue[batch], to_end[batch];
  float at_start[3][batch], at_end[3][batch];
};

/// Reads a batch of the `left` edges that remain of a run.
template <class T>
WEFT_KERNEL_CALL void read_edges(const PlaceVerticesJob& job, const VertexEdge* edges, int left,
                                 Differences& out) {
  using Real = Blended<T>;
  const Samples<T> samples(job.voxels);
  const std::int64_t strides[3] = {1, samples.stride.y, samples.stride.z};
  const T pivot = job.threshold.pivot<T>();
  const auto past_pivot = static_cast<Real>(job.past_pivot);
  for (int i = 0; i < min(left, int{batch}); ++i) {
    const int axis = edges[i].x_and_axis & 3;
    if (i + batch < left) samples.prefetch(edges[i + batch]);
    const Index3 point = samples.start_of(edges[i]);
    const T* start = samples.values + dot(point, samples.stride);
    const T* end = start + strides[axis];
    Vector3<Real> at_start{}, at_end{};
    bool usable = samples.is_inner(point);
    if (usable) {
      at_start = samples.inner_gradient(start);
      at_end = samples.inner_gradient(end);
      const Vector3<Real> sum = at_start + at_end;
      if constexpr (std::is_floating_point_v<T>) usable = is_finite(sum.x + sum.y + sum.z);
    }
    if (!usable) {
      at_start = careful_gradient<T>(job.voxels, edges[i], 0);
      at_end = careful_gradient<T>(job.voxels, edges[i], 1);
    }
    const Real rise = difference(*end, *start);
    // Doubles are brought into the range of floats.
    const Real unit = sizeof(Real) == 4 ? 1 : max(rise, -rise);
    out.to_isovalue[i] = static_cast<float>((difference(pivot, *start) + past_pivot) / unit);
    out.to_end[i] = static_cast<float>(rise / unit);
    WEFT_UNROLL
    for (int k = 0; k < 3; ++k) {
      out.at_start[k][i] = static_cast<float>(at_start[k] / unit);
      out.at_end[k][i] = static_cast<float>(at_end[k] / unit);
    }
  }
}

/// Zero for a gradient that is zero or not finite.
WEFT_KERNEL Float3 unit_vector(const Float3& gradient, float sign) {
  const Float3 v = gradient / max(abs(gradient.x), max(abs(gradient.y), abs(gradient.z)));
  const Float scale = sign / sqrt(dot(v, v));
  const Mask valid = abs(scale) > 0.f;
  return {valid ? v.x * scale : Float{}, valid ? v.y * scale : Float{},
          valid ? v.z * scale : Float{}};
}

/// For a batch of edges: how far along each its vertex lies, and the normal there.
struct Crossings {
  float part[batch], normal[3][batch];

  WEFT_KERNEL Crossings(const Differences& edges, float normal_sign) {
    for (int i = 0; i < batch; i += lanes) {
      const Float t =
          clamp(load<Float>(edges.to_isovalue + i) / load<Float>(edges.to_end + i), 0, 1);
      Float3 gradient;
      WEFT_UNROLL
      for (int k = 0; k < 3; ++k)
        gradient[k] =
            load<Float>(edges.at_start[k] + i) * (1.f - t) + load<Float>(edges.at_end[k] + i) * t;
      const Float3 unit = unit_vector(gradient, normal_sign);
      store(part + i, t);
      WEFT_UNROLL
      for (int k = 0; k < 3; ++k) store(normal[k] + i, unit[k]);
    }
  }
};

WEFT_KERNEL void place_run(const PlaceVerticesJob& job, std::int64_t item) {
  const std::int64_t end = min((item + 1) * job.run, job.vertices);
  const Count3 origin = vector_cast<std::int32_t>(job.voxels.corners.low);
  Differences differences{};
  VertexEdge edges[batch]{};
  for (std::int64_t vertex = item * job.run; vertex < end; vertex += batch) {
    const int left = static_cast<int>(end - vertex);
    const int count = min(left, int{batch});
    const auto* listed = reinterpret_cast<const VertexEdge*>(job.positions + vertex);
    for (int i = 0; i < count; ++i) edges[i] = listed[i];
    with_type(job.voxels.type,
              [&](auto zero) { read_edges<decltype(zero)>(job, listed, left, differences); });
    const Crossings crossings(differences, job.threshold.inverted ? 1.f : -1.f);
    // Always a whole batch, in arrays of its own, so that the compiler makes vector code of it.
    Vec3f positions[batch], normals[batch];
    for (int i = 0; i < batch; ++i) {
      const int axis = edges[i].x_and_axis & 3;
      const float part = crossings.part[i];
      positions[i].x = to_float(origin.x + (edges[i].x_and_axis >> 2)) + (axis == 0 ? part : 0);
      positions[i].y = to_float(origin.y + edges[i].y) + (axis == 1 ? part : 0);
      positions[i].z = to_float(origin.z + edges[i].z) + (axis == 2 ? part : 0);
      normals[i].x = crossings.normal[0][i];
      normals[i].y = crossings.normal[1][i];
      normals[i].z = crossings.normal[2][i];
    }
    Vec3f* positions_out = job.positions + vertex;
    Vec3f* normals_out = job.normals ? job.normals + vertex : nullptr;
    for (int i = 0; i < count; ++i) positions_out[i] = positions[i];
    for (int i = 0; normals_out && i < count; ++i) normals_out[i] = normals[i];
  }
}

}  // namespace

template <>
WEFT_KERNEL void run(const ClassifyJob& job, std::int64_t item) {
  with_type(job.voxels.type, [&](auto zero) { classify<decltype(zero)>(job, item); });
}
WEFT_EXPORT_JOB(ClassifyJob);

template <>
WEFT_KERNEL void run(const PlaceVerticesJob& job, std::int64_t item) {
  place_run(job, item);
}
WEFT_EXPORT_JOB(PlaceVerticesJob);

}  // namespace weft::WEFT_TARGET
