#pragma once

#include <memory>

#include "stream/frame.h"

namespace weft::stream {

struct JpegTile {
  Rect place;  ///< Its top left corner is at even coordinates.
  Bytes jpeg;
};

class GpuJpeg {
 public:
  virtual ~GpuJpeg() = default;

  /// Fills each tile's `jpeg` from `frame.color_on_gpu`.
  virtual void compress(const FrameView& frame, int quality, std::span<JpegTile> tiles) = 0;
};

}  // namespace weft::stream

/// What the nvJPEG plugin defines. It works on the GPU that holds `pixels`.
extern "C" void weft_create_gpu_jpeg(const weft::Rgba8* pixels,
                                     std::unique_ptr<weft::stream::GpuJpeg>& encoder);
