#include <turbojpeg.h>

#include <cstring>

#include "core/buffer.h"
#include "stream/lossy_encoder.h"
#include "stream/moving_picture.h"
#include "support/support.h"

namespace weft::stream {
namespace {

/// An encoder, and a client written from docs/streams.md.
struct JpegLink {
  std::unique_ptr<LossyEncoder> encoder = jpeg_encoder();
  test::Still shown;

  std::size_t send(const FrameView& frame, std::size_t budget) {
    Bytes bytes;
    encoder->encode(frame, budget, bytes);
    Rgba8 fill{};
    std::memcpy(&fill, bytes.data(), sizeof fill);
    if (fill.a != 0) shown = {frame.size, std::vector<Rgba8>(frame.size.pixels(), fill)};

    const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
    for (std::size_t at = sizeof fill; at < bytes.size();) {
      struct {
        std::uint16_t left, top;
        std::uint32_t length;
      } tile{};
      std::memcpy(&tile, &bytes[at], sizeof tile);
      const auto* jpeg = reinterpret_cast<const unsigned char*>(&bytes[at + sizeof tile]);
      EXPECT_EQ(tjDecompress2(decoder.get(), jpeg, tile.length, &shown.at(tile.left, tile.top).r, 0,
                              4 * shown.size.width, 0, TJPF_RGBX, 0),
                0);
      at += sizeof tile + tile.length;
    }
    return bytes.size();
  }
};

using JpegTiles = test::OnEachDevice;
WEFT_ON_EACH_DEVICE(JpegTiles);

TEST_P(JpegTiles, FollowAMovingPictureThroughChangesOfSize) {
  JpegLink link;
  for (const Extent size : {Extent{321, 259}, Extent{1, 1}, Extent{17, 129}, Extent{256, 128}})
    for (int time = 0; time < 40; time += 13) {
      const auto still = test::moving_picture(size, time);
      const auto copy = to_buffer(still.pixels, device());
      FrameView frame = still.view();
      if (copy.on_gpu()) frame.color_on_gpu = copy.data();
      link.send(frame, 1'000'000);
      EXPECT_GT(psnr(link.shown, still), 35) << size.width << " wide, at " << time;
    }
}

TEST(Jpeg, SendsOnlyWhatHasChanged) {
  JpegLink link;
  auto still = test::moving_picture({400, 300}, 0);
  link.send(still.view(), 1'000'000);
  EXPECT_EQ(link.shown.at(5, 150).b, 110) << "the background is exact";
  EXPECT_EQ(link.send(still.view(), 1'000'000), 4);

  still.at(399, 299) = {255, 255, 255, 255};
  EXPECT_LT(link.send(still.view(), 1'000'000), 1000);
  EXPECT_GT(link.shown.at(399, 299).g, 220);
}

TEST(Jpeg, KeepsNearAChangingBudget) {
  JpegLink link;
  int time = 0;
  for (const double budget : {16'000, 10'000, 20'000})
    for (int frame = 0; frame < 6; ++frame) {
      const double bytes = link.send(test::moving_picture({480, 384}, time++).view(), budget);
      EXPECT_LT(bytes, 1.31 * budget);
      if (frame < 4) continue;
      EXPECT_NEAR(bytes, budget, 0.12 * budget);
    }
  EXPECT_GT(link.send(test::moving_picture({480, 384}, time).view(), 0), 1000);
}

}  // namespace
}  // namespace weft::stream
