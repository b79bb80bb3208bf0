#pragma once

// For kernels over a rectangle of pixels, whose items are runs of one row, a pixel a lane.

#include "core/launch.h"
#include "image/pixels.h"

namespace weft {

template <class Job>
void launch_pixel_runs(Device device, const Job& job, const Rect& pixels) {
  const int lanes = lane_count(device);
  const std::int64_t runs = (pixels.width() + lanes - 1) / lanes;
  launch(device, job, pixels.empty() ? 0 : runs * pixels.height(), 16384 / lanes);
}

}  // namespace weft
