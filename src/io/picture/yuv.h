#pragma once

#include <cstdint>

#include "core/device.h"
#include "weft/picture.h"
#include "weft/rect.h"

namespace weft {

struct YuvMatrix {
  float red = 0, blue = 0;  ///< Their shares in luma.
  float black = 0, luma_steps = 0, chroma_steps = 0;
};

inline constexpr YuvMatrix video_matrix{0.2126F, 0.0722F, 16, 219, 224};  // BT.709, limited range
inline constexpr YuvMatrix jpeg_matrix{0.299F, 0.114F, 0, 255, 255};      // BT.601, full range

/// 8-bit 4:2:0. Each row needs room for a multiple of `yuv_row_pixels`.
struct YuvPlanes {
  std::uint8_t *luma = nullptr, *blue = nullptr;
  std::uint8_t* red = nullptr;  ///< If null, it alternates with blue, as in NV12.
  int luma_stride = 0, chroma_stride = 0;
};

inline constexpr int yuv_row_pixels = 32;

/// Makes odd sides even by repeating the last pixels. Chroma is the mean of four pixels, and alpha
/// is ignored. The pointers must be usable on `device`.
void convert_to_yuv(Device device, const Rgba8* pixels, Extent size, const YuvMatrix& matrix,
                    const YuvPlanes& planes);

/// An item is a square of four pixels a lane.
struct YuvJob {
  const Rgba8* pixels = nullptr;
  Extent size;
  int items_a_row = 0;
  YuvMatrix matrix;
  YuvPlanes planes;
};

}  // namespace weft
