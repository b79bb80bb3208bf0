#pragma once

// The host's side of packets.kernel.h.

#include "core/launch.h"
#include "image/partial_image.h"
#include "render/view.h"
#include "render/volume/march_jobs.h"

namespace weft {

/// `opaque` is optional.
inline Rays rays_through(const Rect& pixels, const View& view, const DepthImage* opaque) {
  const auto from_centre = [&](int axis, float jitter) {
    return static_cast<float>(0.5 - view.centre()[axis] + jitter);
  };
  return {.size = view.size,
          .pixels = pixels,
          .first_pixel = {from_centre(0, view.jitter.x), from_centre(1, view.jitter.y)},
          .pixel_size = {static_cast<float>(1 / view.focal),
                         static_cast<float>(1 / (view.focal * view.stretch))},
          .orthographic = view.orthographic,
          .near_z = static_cast<float>(view.near_z),
          .far_z = static_cast<float>(view.far_z),
          .opaque = opaque ? DepthPlane{opaque->depth.data(), opaque->drawn} : DepthPlane{},
          .soundings = view.soundings,
          .lamps = view.lamps};
}

template <class Job>
void launch_tiles(Device device, const Job& job) {
  const Rect& pixels = job.rays.pixels;
  const std::int64_t across = (pixels.width() + march_tile_width - 1) / march_tile_width;
  const std::int64_t down = (pixels.height() + march_tile_height - 1) / march_tile_height;
  const int items_per_tile = lane_count(device) == 1 ? march_tile_width * march_tile_height : 1;
  launch(device, job, across * down * items_per_tile, items_per_tile);
}

}  // namespace weft
