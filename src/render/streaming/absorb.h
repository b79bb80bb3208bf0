#pragma once

// The host's side of absorb_jobs.h. A piece's drawn pixels lie within the image's.

#include "core/launch.h"
#include "image/partial_image.h"
#include "render/streaming/absorb_jobs.h"

namespace weft {

template <class Job>
void launch_absorbing(Device device, const Job& job) {
  if (!job.pixels.empty())
    launch(device, job, std::int64_t{job.pixels.width()} * job.pixels.height(), 16384);
}

template <class Pixel>
void clear_drawn(Device device, PlainImage<Pixel>& image) {
  launch_absorbing(device,
                   AbsorbJob<Pixel>{image.drawn, image.size.width, image.pixels.data(), nullptr});
}

template <class Pixel>
void absorb(Device device, const PlainImage<Pixel>& piece, PlainImage<Pixel>& image) {
  launch_absorbing(device, AbsorbJob<Pixel>{piece.drawn, image.size.width, image.pixels.data(),
                                            piece.pixels.data()});
}

inline void absorb(Device device, const DepthImage& piece, DepthImage& image) {
  launch_absorbing(
      device, AbsorbNearerJob{piece.drawn.within(image.drawn), image.size.width, image.color.data(),
                              image.depth.data(), piece.color.data(), piece.depth.data()});
}

}  // namespace weft
