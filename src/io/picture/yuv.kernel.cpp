#include "io/picture/yuv.h"

#include "core/kernel.h"
#include "core/lane_pairs.h"

namespace weft::WEFT_TARGET {
namespace {

/// Stores each lane as a `Narrow`.
template <class Narrow>
WEFT_KERNEL void store_as(std::uint8_t* to, Int values) {
#if WEFT_LANES == 1
  store(to, static_cast<Narrow>(values));
#else
  store(to, __builtin_convertvector(values, typename VectorOf<Narrow, lanes>::Type));
#endif
}

/// The pixels at even and at odd places from `x` on.
WEFT_KERNEL Words load_neighbours(const Rgba8* row, int x, int width) {
  if (x + 2 * lanes <= width) return split(load<Int>(row + x), load<Int>(row + x + lanes));
  const Int even = x + 2 * lane_index(), last = splat(width - 1);
  return {gather<Int>(row, min(even, last)), gather<Int>(row, min(even + 1, last))};
}

struct Sums {
  Float luma{}, blue{}, red{};
};

WEFT_KERNEL Int code_luma(const YuvMatrix& matrix, Int pixel, Sums& sums) {
  const Float red = to_float(pixel & 255), green = to_float(pixel >> 8 & 255),
              blue = to_float(pixel >> 16 & 255);
  const Float luma =
      fma(red - green, splat(matrix.red), fma(blue - green, splat(matrix.blue), green));
  sums = {sums.luma + luma, sums.blue + blue, sums.red + red};
  return to_int(fma(luma, splat(matrix.luma_steps * (1.F / 255)), splat(matrix.black + 0.5F)));
}

WEFT_KERNEL Int code_chroma(const YuvMatrix& matrix, Float sum_of_differences, float share) {
  const float scale = matrix.chroma_steps / (4 * 255 * 2 * (1 - share));
  return min(to_int(fma(sum_of_differences, splat(scale), splat(128.5F))), splat(255));
}

}  // namespace

template <>
WEFT_KERNEL void run(const YuvJob& job, std::int64_t item) {
  const auto& [pixels, size, items_a_row, matrix, planes] = job;
  const std::int64_t pair = item / items_a_row;
  const int x = static_cast<int>(item % items_a_row) * 2 * lanes;

  Sums sums;
  for (std::int64_t y = 2 * pair; y < 2 * pair + 2; ++y) {
    const Rgba8* row = pixels + min<std::int64_t>(y, size.height - 1) * size.width;
    const Words neighbours = load_neighbours(row, x, size.width);
    const Int even = code_luma(matrix, neighbours.first, sums);
    const Int odd = code_luma(matrix, neighbours.second, sums);
    store_as<std::uint16_t>(planes.luma + y * planes.luma_stride + x, even | odd << 8);
  }

  const Int blue = code_chroma(matrix, sums.blue - sums.luma, matrix.blue);
  const Int red = code_chroma(matrix, sums.red - sums.luma, matrix.red);
  const std::int64_t start = pair * planes.chroma_stride;
  if (!planes.red) return store_as<std::uint16_t>(planes.blue + start + x, blue | red << 8);
  store_as<std::uint8_t>(planes.blue + start + x / 2, blue);
  store_as<std::uint8_t>(planes.red + start + x / 2, red);
}
WEFT_EXPORT_JOB(YuvJob);

}  // namespace weft::WEFT_TARGET
