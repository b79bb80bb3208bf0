#pragma once

// Trilinear samples and gradients of a brick, a batch of steps at a time: first all the addresses,
// then all the loads, so that the loads overlap.

#include <type_traits>

#include "core/lane_pairs.h"
#include "render/volume/march_jobs.h"

// A CUDA thread keeps a batch in registers only if its loops are unrolled.
#ifdef __CUDACC__
#define WEFT_EACH_STEP(step) WEFT_UNROLL for (int step = 0; step < batch; ++step)
#define WEFT_BATCH_FUNCTION WEFT_KERNEL
#else
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name being declared.
#define WEFT_EACH_STEP(step) for (int step = 0; (step) < batch; ++(step))
#define WEFT_BATCH_FUNCTION WEFT_KERNEL_CALL
#endif

namespace weft::WEFT_TARGET {

inline constexpr int batch = lanes == 1 ? 4 : 8;

using Int3 = Vector3<Int>;

/// A byte offset a lane.
struct alignas(8 * lanes > 64 ? 64 : 8 * lanes) Offsets {
  std::int64_t of[lanes];
};

struct Pair {
  Float left, right;
};

/// Each lane's voxel at `base` + its offset, and the next one along x.
template <class Voxel>
WEFT_KERNEL Pair voxel_pair(const VoxelArray& voxels, const std::byte* base,
                            const Offsets& offsets) {
  constexpr bool wide = sizeof(Voxel) >= 4 && !std::is_same_v<Voxel, float>;
#if WEFT_LANES == 1
  const auto* pair = reinterpret_cast<const Voxel*>(base + offsets.of[0]);
  const auto sample = [&](Voxel stored) {
    if constexpr (wide)
      return static_cast<float>((static_cast<double>(stored) - voxels.wide_bias) *
                                voxels.wide_gain);
    else
      return static_cast<float>(stored);
  };
  return {sample(pair[0]), sample(pair[1])};
#else
  const auto address = [&](int i) { return base + offsets.of[i]; };
  if constexpr (wide) {
    const auto sample = [&](std::size_t shift) {
      const auto stored =
          fetch_each<Voxel, 0>([&](int i) { return address(i) + shift; }, EachLane{});
      const auto exact = __builtin_convertvector(stored, VectorOf<double, lanes>::Type);
      return __builtin_convertvector((exact - voxels.wide_bias) * voxels.wide_gain, Float);
    };
    return {sample(0), sample(sizeof(Voxel))};
  } else if constexpr (sizeof(Voxel) == 4) {
    const Words words = fetch_pairs(address);
    return {bit_cast<Float>(words.first), bit_cast<Float>(words.second)};
  } else {
    using Word = std::conditional_t<std::is_signed_v<Voxel>, Int, Uint>;
    constexpr int bits = 8 * sizeof(Voxel);
    const auto word = bit_cast<Uint>(fetch_each<float, 0>(address, EachLane{}));
    const auto sample = [](Uint at_top) {
      return to_float(bit_cast<Int>(bit_cast<Word>(at_top) >> (32 - bits)));
    };
    return {sample(word << (32 - bits)), sample(word << (32 - 2 * bits))};
  }
#endif
}

/// Where a sample lies among the stored cells.
struct Location {
  Int3 cell;
  Float3 fraction;
};

/// A point outside the stored cells gets some valid cell.
WEFT_KERNEL Location locate(const VoxelArray& voxels, const Float3& point) {
  Location location;
  WEFT_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const Float local = point[axis] - voxels.low[axis];
    location.cell[axis] = to_int(clamp(local, 0.f, to_float(voxels.last_cell[axis])));
    location.fraction[axis] = local - to_float(location.cell[axis]);
  }
  return location;
}

WEFT_KERNEL void find_offsets(const VoxelArray& voxels, const Int3& cell, Offsets& offsets) {
#if WEFT_LANES == 1
  offsets.of[0] = cell.z * voxels.slice_bytes + cell.y * voxels.row_bytes +
                  std::int64_t{cell.x} * size_of(voxels.type);
#else
  // As 32 by 32 bit products, which every instruction set has.
  using Long = VectorOf<std::uint64_t, lanes>::Type;
  const auto rows = static_cast<std::uint32_t>(voxels.last_cell.y + 2);
  const Uint row = bit_cast<Uint>(cell.z) * rows + bit_cast<Uint>(cell.y);
  const Long sum =
      __builtin_convertvector(row, Long) * static_cast<std::uint32_t>(voxels.row_bytes) +
      __builtin_convertvector(bit_cast<Uint>(cell.x * size_of(voxels.type)), Long);
  memcpy(offsets.of, &sum, sizeof sum);
#endif
}

WEFT_KERNEL Float lerp(const Pair& pair, Float t) { return lerp(pair.left, pair.right, t); }

/// The corners of a cell, by z and y.
struct Corners {
  Pair rows[2][2];
};

template <class Voxel>
WEFT_KERNEL Corners corners_at(const VoxelArray& voxels, const Offsets& offsets) {
  Corners corners;
  WEFT_UNROLL
  for (int row = 0; row < 4; ++row)
    corners.rows[row / 2][row % 2] = voxel_pair<Voxel>(
        voxels, voxels.values + row / 2 * voxels.slice_bytes + row % 2 * voxels.row_bytes, offsets);
  return corners;
}

/// The values on a cell's low and high face across each axis, in line with a sample.
struct FaceValues {
  Pair x, y, z;
};

WEFT_KERNEL FaceValues face_values(const Corners& corners, const Float3& t) {
  const auto& [near, far] = corners.rows;
  const Pair low{lerp(near[0], t.x), lerp(near[1], t.x)};
  const Pair high{lerp(far[0], t.x), lerp(far[1], t.x)};
  return {
      {lerp(lerp(near[0].left, near[1].left, t.y), lerp(far[0].left, far[1].left, t.y), t.z),
       lerp(lerp(near[0].right, near[1].right, t.y), lerp(far[0].right, far[1].right, t.y), t.z)},
      {lerp(low.left, high.left, t.z), lerp(low.right, high.right, t.z)},
      {lerp(low, t.y), lerp(high, t.y)}};
}

/// The addresses of a batch of samples.
struct Addresses {
  Location locations[batch];
  Offsets offsets[batch];
};

/// Along each axis, the cell next to a sample's on its nearer side, or its own at the brick's edge.
WEFT_KERNEL Int3 neighbours_of(const VoxelArray& voxels, const Location& at) {
  Int3 cells;
  WEFT_UNROLL
  for (int axis = 0; axis < 3; ++axis)
    cells[axis] = at.fraction[axis] < 0.5f ? max(at.cell[axis] - 1, Int{})
                                           : min(at.cell[axis] + 1, splat(voxels.last_cell[axis]));
  return cells;
}

template <class Voxel>
WEFT_BATCH_FUNCTION void sample_values(const VoxelArray& voxels, const Addresses& addresses,
                                       Float (&values)[batch]) {
  WEFT_EACH_STEP(step) {
    const Float3& t = addresses.locations[step].fraction;
    values[step] = lerp(face_values(corners_at<Voxel>(voxels, addresses.offsets[step]), t).z, t.z);
  }
}

/// The gradient is the difference of the samples half a cell to either side. It is continuous, and
/// needs 12 voxels beyond the cell's own 8 where interpolated central differences need 24.
template <class Voxel>
WEFT_BATCH_FUNCTION void sample_gradients(const VoxelArray& voxels, const Addresses& addresses,
                                          Float (&values)[batch], Float3 (&gradients)[batch]) {
  Offsets beside[batch][3];
  WEFT_EACH_STEP(step) {
    const Location& at = addresses.locations[step];
    const Int3 next = neighbours_of(voxels, at);
    // In y and z only the neighbour's far face is new.
    const auto far_face = [&](int axis) {
      return next[axis] > at.cell[axis] ? next[axis] + 1 : next[axis];
    };
    find_offsets(voxels, {next.x, at.cell.y, at.cell.z}, beside[step][0]);
    find_offsets(voxels, {at.cell.x, far_face(1), at.cell.z}, beside[step][1]);
    find_offsets(voxels, {at.cell.x, at.cell.y, far_face(2)}, beside[step][2]);
  }
  WEFT_EACH_STEP(step) {
    const Location& at = addresses.locations[step];
    const Float3& t = at.fraction;
    const Int3 next = neighbours_of(voxels, at);
    const FaceValues own = face_values(corners_at<Voxel>(voxels, addresses.offsets[step]), t);
    const auto face = [&](int axis, std::int64_t across, Float fraction) {
      const Offsets& offsets = beside[step][axis];
      return lerp(lerp(voxel_pair<Voxel>(voxels, voxels.values, offsets), t.x),
                  lerp(voxel_pair<Voxel>(voxels, voxels.values + across, offsets), t.x), fraction);
    };
    const auto slope = [&](int axis, const Pair& faces, Float beyond) {
      const Float inner = faces.right - faces.left;
      const Float outer = next[axis] > at.cell[axis] ? beyond - faces.right : faces.left - beyond;
      return next[axis] == at.cell[axis] ? inner : lerp(inner, outer, abs(t[axis] - 0.5f));
    };
    const Pair x = face_values(corners_at<Voxel>(voxels, beside[step][0]), t).x;
    values[step] = lerp(own.z, t.z);
    gradients[step] = {slope(0, own.x, next.x > at.cell.x ? x.right : x.left),
                       slope(1, own.y, face(1, voxels.slice_bytes, t.z)),
                       slope(2, own.z, face(2, voxels.row_bytes, t.y))};
  }
}

}  // namespace weft::WEFT_TARGET
