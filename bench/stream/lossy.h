#pragma once

#include "orbit.h"
#include "stream/lossy_encoder.h"

namespace weft::bench {

/// What a way of coding colour gives on an orbit.
struct Lossy {
  double bytes = 0;  ///< A frame, on average.
  double psnr = 0;   ///< Of red, green and blue, over all frames.
};

/// One JPEG a frame, in 4:2:0.
[[nodiscard]] Lossy plain_jpeg(const Orbit& orbit, int quality);

[[nodiscard]] Lossy jpeg_stream(const Orbit& orbit, std::size_t budget);
[[nodiscard]] Lossy h264_stream(const Orbit& orbit, std::size_t budget);

}  // namespace weft::bench
