#pragma once

// Packets of rays, and which samples of them a rank takes.
//
// Sample k lies k steps from where the ray enters the whole data, and stands for the stretch from
// k - 1/2 to k + 1/2. So the samples do not depend on the partition, and a slab has its exact
// opacity at any step. Distances along a ray are counted in steps from sample 0.

#include "render/volume/voxels.kernel.h"

namespace weft::WEFT_TARGET {

inline constexpr int packet_width = lanes >= 8 ? 4 : lanes == 4 ? 2 : 1;
inline constexpr int packet_height = lanes / packet_width;
inline constexpr float endless = 1e30f;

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
struct Packet {
  Line lines[MostVolumes];
  Stretch within[MostVolumes];
  Stretch wanted;   ///< Between the surfaces that limit this pass.
  Float next, end;  ///< The samples still to take.
  Float3 to_eye;
  int left, top;

  [[nodiscard]] WEFT_KERNEL Mask live() const { return next < end; }
};

/// The view's z of the surface in `plane`, endless where there is none.
WEFT_KERNEL Float surface_z(const RayBundle& rays, const DepthPlane& plane, Int x, Int y) {
  const Rect& drawn = plane.drawn;
  const Mask held = (x >= drawn.left) & (x < drawn.right) & (y >= drawn.top) & (y < drawn.bottom);
  if (!plane.depths || !any(held)) return splat(endless);
  const Int pixel =
      held ? y * rays.size.width + x : splat(drawn.top * rays.size.width + drawn.left);
  const auto depth = gather<Float>(plane.depths, pixel);
  const Float z = rays.orthographic ? fma(depth, splat(rays.far_z - rays.near_z), splat(rays.far_z))
                                    : rays.near_z / max(-depth, splat(1e-30f));
  return held & (depth < empty_depth) ? z : splat(endless);
}

template <int MostVolumes>
WEFT_KERNEL void aim(Packet<MostVolumes>& packet, const RayBundle& rays, const VolumeView* volumes,
                     int count) {
  const Int x = packet.left + lane_index() % packet_width;
  const Int y = packet.top + lane_index() / packet_width;
  const Float right = (to_float(x) + rays.first_pixel.x) * rays.pixel_size;
  const Float up = (to_float(y) + rays.first_pixel.y) * -rays.pixel_size;
  const Float3 origin = rays.orthographic ? Float3{right, up, Float{}} : Float3{};
  const Float3 direction =
      rays.orthographic ? splat(Vec3f{0, 0, 1}) : Float3{right, up, splat(1.f)};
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
  const Mask hit = (data.from < data.to) & (x < rays.pixels.right) & (y < rays.pixels.bottom);
  packet.next = packet.end = Float{};
  if (!any(hit)) return;

  const Stretch region = inside(packet.lines[0], rays.region_low, rays.region_high);
  const Float z_start = hit ? data.from : Float{};
  const Float z_step = rays.step * inverse_length;
  const Float steps_per_z = 1.f / z_step;
  const auto steps_to = [&](Float z) { return clamp((z - z_start) * steps_per_z, -1.f, 1e7f); };
  for (int v = 0; v < count; ++v) {
    packet.lines[v] = {packet.lines[v].at(z_start), packet.lines[v].advance * z_step};
    packet.within[v] = {steps_to(packet.within[v].from), steps_to(packet.within[v].to)};
  }
  const Float z_until =
      min(surface_z(rays, rays.until[0], x, y), surface_z(rays, rays.until[1], x, y));
  packet.wanted = {
      rays.from.depths ? max(steps_to(surface_z(rays, rays.from, x, y)), Float{}) : Float{},
      steps_to(min(z_until, data.to))};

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

/// Marches the packets of `item`. A Marcher is a Packet with begin(), advance() and finish().
template <class Marcher, class Job>
WEFT_KERNEL void march_item(const Job& job, std::int64_t item) {
  constexpr int per_tile = march_tile_width * march_tile_height / lanes;
  const Rect& pixels = job.rays.pixels;
  const int across = (pixels.width() + march_tile_width - 1) / march_tile_width;
  const auto place = [&](Marcher& packet, int tile, int column, int row) {
    packet.left = pixels.left + tile % across * march_tile_width + column * packet_width;
    packet.top = pixels.top + tile / across * march_tile_height + row * packet_height;
    return packet.left < pixels.right && packet.top < pixels.bottom;
  };
#if WEFT_LANES == 1
  // An item is a pixel, and a warp's are eight by four.
  const int i = static_cast<int>(item % per_tile);
  Marcher ray{};
  if (!place(ray, static_cast<int>(item / per_tile), i / (8 * march_tile_height) * 8 + i % 8,
             i / 8 % march_tile_height))
    return;
  ray.begin(job);
  while (ray.advance(job)) {
  }
  ray.finish(job);
#else
  // An item is a tile. Its packets take turns, a batch each, and so share the voxels in the cache.
  constexpr int columns = march_tile_width / packet_width;
  Marcher packets[per_tile];
  Marcher* going[per_tile];
  int count = 0;
  for (int i = 0; i < per_tile; ++i) {
    if (!place(packets[i], static_cast<int>(item), i % columns, i / columns)) continue;
    packets[i].begin(job);
    going[count++] = packets + i;
  }
  while (count > 0) {
    int kept = 0;
    for (int i = 0; i < count; ++i) {
      if (going[i]->advance(job))
        going[kept++] = going[i];
      else
        going[i]->finish(job);
    }
    count = kept;
  }
#endif
}

/// Copies a packet's pixels, one a lane, into the frame.
template <class Pixel, int MostVolumes>
WEFT_KERNEL void write_packet(const Packet<MostVolumes>& packet, const RayBundle& rays,
                              const Pixel (&pixels)[lanes], Pixel* image) {
  const int columns = min(packet_width, rays.pixels.right - packet.left);
  const int rows = min(packet_height, rays.pixels.bottom - packet.top);
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column)
      image[std::int64_t{packet.top + row} * rays.size.width + packet.left + column] =
          pixels[row * packet_width + column];
}

}  // namespace weft::WEFT_TARGET
