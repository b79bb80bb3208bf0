#pragma once

#include "core/buffer.h"
#include "render/raster/spot_jobs.h"

namespace weft::raster {

/// Adds spots to an image that has been drawn.
class SpotStamper {
 public:
  void draw(Device device, const SpotPass& pass);

 private:
  Buffer<float> projected_;
  Buffer<std::int32_t> colors_;
  Buffer<Visible> pixels_;
};

}  // namespace weft::raster
