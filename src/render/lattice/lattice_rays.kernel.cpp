#include "core/kernel.h"
#include "core/lane_math.h"
#include "render/lattice/walk.kernel.h"
#include "render/lighting.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

/// The packet of an item, and the number of its tile.
struct TilePacket : PacketPlace {
  int tile;
};

WEFT_KERNEL TilePacket packet_of(const Rect& pixels, std::int64_t item) {
  constexpr int per_tile = ray_tile_side * ray_tile_side / lanes;
  constexpr int columns = ray_tile_side / packet_width;
  const int across = (pixels.width() + ray_tile_side - 1) / ray_tile_side;
  const int tile = static_cast<int>(item / per_tile), i = static_cast<int>(item % per_tile);
  return {{pixels.left + tile % across * ray_tile_side + i % columns * packet_width,
           pixels.top + tile / across * ray_tile_side + i / columns * packet_height},
          tile};
}

WEFT_KERNEL bool overlaps(const PacketPlace& packet, const Rect& pixels) {
  return packet.left < pixels.right && packet.left + packet_width > pixels.left &&
         packet.top < pixels.bottom && packet.top + packet_height > pixels.top;
}

// `first` is the packet's place in a quad. Only packets of two by two have gaps there.
WEFT_KERNEL void store_plane(std::int32_t* first, int plane, Int words) {
  first += std::int64_t{plane} * rays_a_quad;
  if constexpr (packet_width != 2)
    store(first, words);
  else
    for (int i = 0; i < lanes; ++i) first[i / 2 * quad_side + i % 2] = lane(words, i);
}
WEFT_KERNEL Int load_plane(const std::int32_t* first, int plane) {
  first += std::int64_t{plane} * rays_a_quad;
  return packet_width != 2 ? load<Int>(first)
                           : gather<Int>(first, lane_index() / 2 * quad_side + lane_index() % 2);
}

/// All of `sites` exist.
WEFT_KERNEL Float scalar_at(const SiteScalars& scalars, Int sites) {
  const Int first = sites * scalars.components;
  if (scalars.components == 1) return gather<Float>(scalars.values, first);
  if (scalars.component >= 0) return gather<Float>(scalars.values, first + scalars.component);
  Float squares{};
  for (int component = 0; component < scalars.components; ++component) {
    const auto value = gather<Float>(scalars.values, first + component);
    squares = fma(value, value, squares);
  }
  return sqrt(squares);
}

WEFT_KERNEL Int color_of(const SitePalette& palette, Float value) {
  const Float along = palette.log ? log2(max(value, splat(1e-37f))) : value;
  const Float entry = clamp((along - palette.low) * palette.gain + 0.5f, 0, site_palette_size - 1);
  return abs(value) <= 3.4028235e38f ? gather<Int>(palette.entries, to_int(entry)) : Int{};
}

/// The length of each ray while the view's z grows by 1.
WEFT_KERNEL Float slant_of(const Float3& direction) { return sqrt(dot(direction, direction)); }

template <int Colors>
WEFT_KERNEL void aim_walk(SiteWalk<Colors>& walk, const CastLatticeJob& job,
                          const PacketPlace& packet) {
  const Rays& rays = job.rays;
  const Float3 direction = packet.direction(rays);
  const Float slant = slant_of(direction);
  const Float3 heading = direction / slant;
  const Float3 eye =
      rays.orthographic ? Float3{packet.right(rays), packet.up(rays), Float{}} : Float3{};
  const Float3 start = transformed(job.axes, eye + heading * job.ticks.front) + splat(job.origin);
  const Float3 advance = transformed(job.axes, heading) * job.ticks.unit;
  WEFT_UNROLL
  for (int axis = 0; axis < 3; ++axis)
    walk.courses[axis] = AxisCourse::of(start[axis], advance[axis]);
  const auto tick_at = [&](Float z) {
    return clamp((z * slant - job.ticks.front) / job.ticks.unit, 0, ray_ticks);
  };
  walk.wanted = {tick_at(splat(rays.near_z)), tick_at(opaque_z(rays, packet))};
  walk.fog_curve = -0.5f * job.fog / ray_ticks;
}

template <int Colors>
WEFT_KERNEL void cast_packet(const CastLatticeJob& job, const TilePacket& packet) {
  const RayLayout layout = job.quads.layout;
  std::int32_t* const out = job.quads.at(packet.left, packet.top);
  SiteWalk<Colors> walk{};
  const std::uint32_t begin = job.tile_starts[packet.tile], end = job.tile_starts[packet.tile + 1];
  if (begin < end) aim_walk(walk, job, packet);
  for (std::uint32_t i = begin; i < end; ++i)
    if (const SeenBlock& block = job.blocks[job.tile_blocks[i]]; overlaps(packet, block.pixels))
      walk.cross(block, job);

  const Mask hit = walk.length > 0;
  if (!any(hit)) {
    for (int plane = 0; plane < layout.color(Colors); ++plane) store_plane(out, plane, Int{});
    return;
  }
  const Int site = hit ? gather<Int>(job.slots, walk.first_slot) : Int{};
  store_plane(out, RayLayout::length, walk.length);
  store_plane(out, RayLayout::entry, hit ? walk.entry : Int{});
  store_plane(out, RayLayout::normal, hit ? gather<Int>(job.normals, site) : Int{});
  for (int number = 0; number < layout.values; ++number)
    store_plane(out, RayLayout::value(number),
                hit ? bit_cast<Int>(scalar_at(job.values[number], site)) : Int{});
  WEFT_UNROLL
  for (int sum = 0; sum < 4 * Colors; ++sum)
    store_plane(out, layout.color(0) + sum, walk.sums[sum / 4][sum % 4]);
}

/// From 0 to 1, and grey without a value.
WEFT_KERNEL Float3 tint_of(const ShowRaysJob& job, const std::int32_t* in) {
  Int sums[4];
  if (job.tint == RayTint::summed_color) {
    WEFT_UNROLL
    for (int i = 0; i < 4; ++i) sums[i] = load_plane(in, job.quads.layout.color(0) + i);
  } else {
    const Float value =
        job.tint == RayTint::first_value
            ? bit_cast<Float>(load_plane(in, RayLayout::value(0)))
            : to_float(load_plane(in, job.tint == RayTint::length ? int{RayLayout::length}
                                                                  : int{RayLayout::entry}));
    const Int color = color_of(job.palette, value);
    WEFT_UNROLL
    for (int i = 0; i < 4; ++i) sums[i] = color >> 8 * i & 0xff;
  }
  const Mask valued = sums[3] > 0;
  const Float scale = 1.f / (255.f * max(to_float(sums[3]), splat(1.f)));
  const auto channel = [&](int i) {
    return valued ? clamp(to_float(sums[i]) * scale, 0, 1) : splat(0.5f);
  };
  return {channel(0), channel(1), channel(2)};
}

WEFT_KERNEL Float3 lit(const ShowRaysJob& job, const Float3& rgb, Int packed,
                       const Float3& to_eye) {
  const auto part = [&](int axis) { return to_float(((packed >> 10 * axis & 1023) ^ 512) - 512); };
  const Float3 turned = transformed(job.normal_axes, {part(0), part(1), part(2)});
  const Float3 unit = turned / sqrt(max(dot(turned, turned), splat(1e-30f)));
  // Where a ray starts inside the fluid, there is no wall.
  const Mask walled = packed != 0;
  const Float3 normal{walled ? unit.x : to_eye.x, walled ? unit.y : to_eye.y,
                      walled ? unit.z : to_eye.z};
  const Light lamp = light(job.rays.lamps, normal, to_eye);
  // Softly, as the colours are data, and already darken towards the rim.
  const Float diffuse = fma(lamp.diffuse, splat(0.6f), splat(0.42f));
  const auto channel = [&](Float value) {
    return min(fma(value, diffuse, lamp.specular), splat(1.f));
  };
  return {channel(rgb.x), channel(rgb.y), channel(rgb.z)};
}

}  // namespace

template <>
WEFT_KERNEL void run(const PaintSitesJob& job, std::int64_t item) {
  const Int sites = load<Int>(job.slots + item * lanes);
  const Mask fluid = sites >= 0;
  Int colors = sites;
  if (any(fluid)) {
    const Float value =
        job.scalars.values ? scalar_at(job.scalars, fluid ? sites : Int{}) : Float{};
    colors = fluid ? color_of(job.palette, value) : sites;
  }
  store(job.colors + item * lanes, colors);
}
WEFT_EXPORT_JOB(PaintSitesJob);

template <>
WEFT_KERNEL void run(const CastLatticeJob& job, std::int64_t item) {
  const TilePacket packet = packet_of(job.rays.pixels, item);
  if (!overlaps(packet, job.rays.pixels)) return;
  if (job.quads.layout.colors == 0)
    cast_packet<0>(job, packet);
  else if (job.quads.layout.colors == 1)
    cast_packet<1>(job, packet);
  else
    cast_packet<most_ray_fields>(job, packet);
}
WEFT_EXPORT_JOB(CastLatticeJob);

template <>
WEFT_KERNEL void run(const ShowRaysJob& job, std::int64_t item) {
  const Rays& rays = job.rays;
  const TilePacket packet = packet_of(rays.pixels, item);
  if (!overlaps(packet, rays.pixels)) return;
  const std::int32_t* const in = job.quads.at(packet.left, packet.top);
  const Int length = load_plane(in, RayLayout::length);
  Words color{}, sounding{};
  if (any(length > 0)) {
    const Float entry = to_float(load_plane(in, RayLayout::entry));
    const Float3 direction = packet.direction(rays);
    const Float slant = slant_of(direction);
    Float3 rgb = tint_of(job, in);
    if (job.shade) rgb = lit(job, rgb, load_plane(in, RayLayout::normal), direction / -slant);
    const Float covers = job.opacity * (1.f - exp2(to_float(length) * -job.density));
    const Float alpha = length > 0 ? covers * (1.f - entry * (job.fog / ray_ticks)) : Float{};
    color = to_rgba16({rgb * alpha, alpha});
    const Float z = fma(entry, splat(job.ticks.unit), splat(job.ticks.front)) / slant;
    sounding = sounding_of(rays.soundings, z * alpha, alpha);
  }
  alignas(8) Rgba16 pixels[lanes];
  store_pairs(pixels, color);
  write_packet(packet, rays, pixels, job.image);
  if (job.soundings)
    write_soundings(sounding, packet.x(), packet.y(), packet.wanted_by(rays), rays.size.width,
                    job.soundings);
}
WEFT_EXPORT_JOB(ShowRaysJob);

}  // namespace weft::WEFT_TARGET
