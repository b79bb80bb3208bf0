#pragma once

// Packets of rays, a ray a lane, for any kind of volume.

#include "render/soundings.kernel.h"
#include "render/volume/march_jobs.h"

namespace weft::WEFT_TARGET {

inline constexpr int packet_width = lanes >= 8 ? 4 : lanes == 4 ? 2 : 1;
inline constexpr int packet_height = lanes / packet_width;

struct PacketPlace {
  int left, top;

  [[nodiscard]] WEFT_KERNEL Int x() const { return left + lane_index() % packet_width; }
  [[nodiscard]] WEFT_KERNEL Int y() const { return top + lane_index() / packet_width; }
  [[nodiscard]] WEFT_KERNEL Mask wanted_by(const Rays& rays) const {
    return (x() < rays.pixels.right) & (y() < rays.pixels.bottom);
  }
  // Where the rays pass in view space: at z = 1, or at all z if orthographic.
  [[nodiscard]] WEFT_KERNEL Float right(const Rays& rays) const {
    return (to_float(x()) + rays.first_pixel.x) * rays.pixel_size.x;
  }
  [[nodiscard]] WEFT_KERNEL Float up(const Rays& rays) const {
    return (to_float(y()) + rays.first_pixel.y) * -rays.pixel_size.y;
  }
  /// Its z is 1.
  [[nodiscard]] WEFT_KERNEL Float3 direction(const Rays& rays) const {
    return rays.orthographic ? splat(Vec3f{0, 0, 1}) : Float3{right(rays), up(rays), splat(1.f)};
  }
};

/// The view's z of the opaque surface, endless where there is none.
WEFT_KERNEL Float opaque_z(const Rays& rays, const PacketPlace& packet) {
  const Int x = packet.x(), y = packet.y();
  const Rect& drawn = rays.opaque.drawn;
  const Mask held = (x >= drawn.left) & (x < drawn.right) & (y >= drawn.top) & (y < drawn.bottom);
  if (!rays.opaque.depths || !any(held)) return splat(endless);
  const Int pixel =
      held ? y * rays.size.width + x : splat(drawn.top * rays.size.width + drawn.left);
  return held ? z_at(rays, gather<Float>(rays.opaque.depths, pixel)) : splat(endless);
}

/// Marches the packets of `item`. A Marcher is a PacketPlace with begin(), advance() and finish().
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
  // An item is a tile. Its packets take turns, and so share the data in the cache.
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
template <class Pixel>
WEFT_KERNEL void write_packet(const PacketPlace& packet, const Rays& rays,
                              const Pixel (&pixels)[lanes], Pixel* image) {
  const int columns = min(packet_width, rays.pixels.right - packet.left);
  const int rows = min(packet_height, rays.pixels.bottom - packet.top);
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column)
      image[std::int64_t{packet.top + row} * rays.size.width + packet.left + column] =
          pixels[row * packet_width + column];
}

}  // namespace weft::WEFT_TARGET
