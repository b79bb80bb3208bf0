#pragma once

// Rays through regular grids, and which samples of them a rank takes.
//
// Sample k lies k steps from where the ray enters the whole data, and stands for the stretch from
// k - 1/2 to k + 1/2. So the samples do not depend on the partition, and a slab has its exact
// opacity at any step. Distances along a ray are counted in steps from sample 0.

#include "render/volume/packets.kernel.h"
#include "render/volume/voxels.kernel.h"

namespace weft::WEFT_TARGET {

WEFT_KERNEL Float3 transformed(const Vector3<Vec3f>& axes, const Float3& v) {
  const auto row = [&](int i) {
    return fma(v.x, splat(axes.x[i]), fma(v.y, splat(axes.y[i]), v.z * axes.z[i]));
  };
  return {row(0), row(1), row(2)};
}

/// A line in a volume's indices.
struct Line {
  Float3 start, advance;

  [[nodiscard]] WEFT_KERNEL Float3 at(Float t) const {
    return {fma(advance.x, t, start.x), fma(advance.y, t, start.y), fma(advance.z, t, start.z)};
  }
};

struct Stretch {
  Float from, to;
};

/// Never infinite, so that a ray that lies in a plane is on one side of it.
WEFT_KERNEL Float reciprocal(Float a) { return 1.f / (abs(a) < 1e-20f ? splat(1e-20f) : a); }

WEFT_KERNEL Stretch inside(const Line& line, const Vec3f& low, const Vec3f& high) {
  Stretch stretch{splat(-endless), splat(endless)};
  WEFT_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const Float inverse = reciprocal(line.advance[axis]);
    const Float a = (low[axis] - line.start[axis]) * inverse;
    const Float b = (high[axis] - line.start[axis]) * inverse;
    stretch = {max(min(a, b), stretch.from), min(max(a, b), stretch.to)};
  }
  return stretch;
}

template <int MostVolumes>
struct Packet : PacketPlace {
  Line lines[MostVolumes];
  Stretch within[MostVolumes];
  Stretch wanted;   ///< Between the surfaces that limit this stretch.
  Float next, end;  ///< The samples still to take.
  Float3 to_eye;
  Float last_z;           ///< Where the ray leaves the data or meets an opaque surface.
  Float z_start, z_step;  ///< The view's z of sample 0, and from one sample to the next.

  [[nodiscard]] WEFT_KERNEL Mask live() const { return next < end; }
};

/// Readies the rays for the samples between two values of the view's z.
template <int MostVolumes>
WEFT_KERNEL void aim(Packet<MostVolumes>& packet, const RayBundle& rays, const VolumeView* volumes,
                     int count, const Stretch& between) {
  const Float3 origin =
      rays.orthographic ? Float3{packet.right(rays), packet.up(rays), Float{}} : Float3{};
  const Float3 direction = packet.direction(rays);
  const Float inverse_length = 1.f / sqrt(dot(direction, direction));
  packet.to_eye = direction * -inverse_length;

  // First with the view's z as the parameter.
  Stretch data{splat(endless), splat(-endless)};
  for (int v = 0; v < count; ++v) {
    const VolumeView& volume = volumes[v];
    packet.lines[v] = {transformed(volume.axes, origin) + splat(volume.origin),
                       transformed(volume.axes, direction)};
    const Stretch box = inside(packet.lines[v], {0, 0, 0}, volume.last_point);
    const Float from = max(box.from, splat(rays.near_z));
    const Mask hit = from < box.to;
    packet.within[v] = {hit ? from : splat(endless), hit ? box.to : splat(-endless)};
    data = {min(data.from, packet.within[v].from), max(data.to, packet.within[v].to)};
  }
  const Mask hit = (data.from < data.to) & packet.wanted_by(rays);
  packet.last_z = splat(-endless);
  packet.next = packet.end = packet.z_start = packet.z_step = Float{};
  if (!any(hit)) return;

  const Stretch region = inside(packet.lines[0], rays.region_low, rays.region_high);
  const Float z_start = hit ? data.from : Float{};
  const Float z_step = rays.step * inverse_length;
  packet.z_start = z_start;
  packet.z_step = z_step;
  const Float steps_per_z = 1.f / z_step;
  const auto steps_to = [&](Float z) { return clamp((z - z_start) * steps_per_z, -1.f, 1e7f); };
  for (int v = 0; v < count; ++v) {
    packet.lines[v] = {packet.lines[v].at(z_start), packet.lines[v].advance * z_step};
    packet.within[v] = {steps_to(packet.within[v].from), steps_to(packet.within[v].to)};
  }
  packet.last_z = hit ? min(opaque_z(rays, packet), data.to) : packet.last_z;
  packet.wanted = {max(steps_to(between.from), Float{}), steps_to(min(between.to, packet.last_z))};

  // Both ranks at a cut compute the same number here. The last sample may lie beyond the data; it
  // is taken at the exit, by the rank that holds the exit.
  const auto first_from = [&](Float z) { return z < data.to ? ceil(steps_to(z)) : splat(endless); };
  packet.next = max(first_from(region.from), floor(packet.wanted.from + 0.5f));
  packet.end = min(first_from(region.to), ceil(packet.wanted.to + 0.5f));
  const Mask live = hit & (packet.wanted.from < packet.wanted.to) & packet.live();
  packet.next = live ? packet.next : Float{};
  packet.end = live ? packet.end : Float{};
}

/// Where sample `k` is taken: on the ray, but never outside the volume.
WEFT_KERNEL Float3 sample_point(const Line& line, const Stretch& within, Float k) {
  return line.at(min(max(k, within.from), within.to));
}

/// The first sample from `k` on that may matter. `clear_reach` turns the skip map's entry into the
/// number of blocks around that do not, counting the block itself.
template <class ClearReach>
WEFT_KERNEL Float after_clear_space(const VolumeView& volume, const Line& line,
                                    const Stretch& within, Float k, const ClearReach& clear_reach) {
  Float first = k;
  if (volume.skip_map) {
    const Int3 cell = locate(volume.voxels, sample_point(line, within, k)).cell;
    const Int3 block{cell.x >> block_shift, cell.y >> block_shift, cell.z >> block_shift};
    const Float reach = clear_reach(gather<Float>(
        volume.skip_map, (block.z * volume.blocks_y + block.y) * volume.blocks_x + block.x));
    if (any(reach > 0.f)) {
      Float leave = splat(endless);
      WEFT_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const Float inverse = reciprocal(line.advance[axis]);
        const Float face = to_float(block[axis]) + (inverse > 0.f ? reach : 1.f - reach);
        const Float plane =
            fma(face, splat(float{1 << block_shift}), splat(volume.voxels.low[axis]));
        leave = min(leave, (plane - line.start[axis]) * inverse);
      }
      first = reach > 0.f ? max(ceil(leave), k + 1.f) : k;
    }
  }
  first = k + 0.5f <= within.from ? floor(within.from + 0.5f) : first;
  return k - 0.5f >= within.to ? splat(endless) : first;
}

WEFT_KERNEL void address_batch(const VolumeView& volume, const Line& line, const Stretch& within,
                               Float first, Addresses& addresses) {
  WEFT_EACH_STEP(step) {
    const Location at = locate(volume.voxels, sample_point(line, within, first + to_float(step)));
    addresses.locations[step] = at;
    find_offsets(volume.voxels, at.cell, addresses.offsets[step]);
  }
}

}  // namespace weft::WEFT_TARGET
