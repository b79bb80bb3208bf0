#include "io/picture/yuv.h"

#include <random>

#include "core/buffer.h"
#include "support/support.h"

namespace weft {
namespace {

using Yuv = test::OnEachDevice;
WEFT_ON_EACH_DEVICE(Yuv);

TEST_P(Yuv, FollowsTheStandardAtAnySizeInBothLayouts) {
  std::mt19937 random(5);
  for (const Extent size :
       {Extent{1, 1}, Extent{2, 3}, Extent{32, 2}, Extent{33, 5}, Extent{95, 8}})
    for (const bool video : {true, false}) {
      std::vector<Rgba8> pixels(size.pixels());
      for (Rgba8& pixel : pixels) pixel = std::bit_cast<Rgba8>(std::uint32_t(random()));
      pixels.back() = {0, 0, 255, 0};  // Alone, it overflows JPEG's chroma.
      constexpr int stride = 96, plane = stride * 8;
      Buffer<std::uint8_t> buffer(device(), 3 * plane);
      std::uint8_t* start = buffer.data();
      convert_to_yuv(device(), to_buffer(pixels, device()).data(), size,
                     video ? video_matrix : jpeg_matrix,
                     {start, start + plane, video ? nullptr : start + 2 * plane, stride, stride});
      const auto made = buffer.to_vector();

      // BT.709's matrix in limited range, and JFIF's.
      const std::array<double, 4> to_y = video ? std::array{.18259, .61423, .06201, 16.}
                                               : std::array{.299, .587, .114, 0.},
                                  to_u = video ? std::array{-.10064, -.33857, .43922, 128.}
                                               : std::array{-.16874, -.33126, .5, 128.},
                                  to_v = video ? std::array{.43922, -.39894, -.04027, 128.}
                                               : std::array{.5, -.41869, -.08131, 128.};
      const auto at = [&](const std::array<double, 4>& row, int x, int y) {
        const Rgba8 p =
            pixels[std::min(y, size.height - 1) * size.width + std::min(x, size.width - 1)];
        return row[0] * p.r + row[1] * p.g + row[2] * p.b + row[3];
      };
      const auto mean = [&](const std::array<double, 4>& row, int x, int y) {
        return (at(row, x, y) + at(row, x + 1, y) + at(row, x, y + 1) + at(row, x + 1, y + 1)) / 4;
      };
      for (int y = 0; y < size.height; y += 2)
        for (int x = 0; x < size.width; x += 2) {
          for (int i = 0; i < 4; ++i)
            ASSERT_NEAR(made[(y + i / 2) * stride + x + i % 2], at(to_y, x + i % 2, y + i / 2),
                        .51);
          const int u = plane + y / 2 * stride + (video ? x : x / 2);
          ASSERT_NEAR(made[u], mean(to_u, x, y), .51);
          ASSERT_NEAR(made[u + (video ? 1 : plane)], mean(to_v, x, y), .51);
        }
    }
}

}  // namespace
}  // namespace weft
