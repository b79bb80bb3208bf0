#include <cstring>

#include "io/movie/ffmpeg.h"
#include "stream/lossy_encoder.h"
#include "stream/moving_picture.h"
#include "support/support.h"

namespace weft::stream {
namespace {

class H264 : public testing::Test {
 protected:
  void SetUp() override {
    if (!encoder_) GTEST_SKIP() << "FFmpeg has no H.264 encoder that works here";
    ffmpeg::check(avcodec_open2(decoder_.get(), nullptr, nullptr), "open the decoder");
  }

  /// Throws unless the frame comes out of the decoder at once.
  std::size_t send(const test::Still& still, std::size_t budget) {
    Bytes bytes;
    encoder_->encode(still.view(), budget, bytes);
    const auto packet = ffmpeg::owned(av_packet_alloc());
    ffmpeg::check(av_new_packet(packet.get(), static_cast<int>(bytes.size())), "make a packet");
    std::memcpy(packet->data, bytes.data(), bytes.size());
    keys_ += packet->data[4] % 32 == 7 ? 1 : 0;  // It begins with a sequence parameter set.
    ffmpeg::check(avcodec_send_packet(decoder_.get(), packet.get()), "decode");
    ffmpeg::check(avcodec_receive_frame(decoder_.get(), frame_.get()), "get the frame");
    return bytes.size();
  }

  /// By BT.709 in limited range.
  [[nodiscard]] test::Still shown(Extent size) const {
    test::Still still{size, std::vector<Rgba8>(size.pixels())};
    const auto byte = [](double value) { return std::uint8_t(std::clamp(value + 0.5, 0., 255.)); };
    for (int y = 0; y < size.height; ++y)
      for (int x = 0; x < size.width; ++x) {
        const double luma = 1.1644 * (frame_->data[0][y * frame_->linesize[0] + x] - 16);
        const int at = y / 2 * frame_->linesize[1] + x / 2;
        const int u = frame_->data[1][at] - 128, v = frame_->data[2][at] - 128;
        still.at(x, y) = {byte(luma + 1.7927 * v), byte(luma - 0.2132 * u - 0.5329 * v),
                          byte(luma + 2.1124 * u)};
      }
    return still;
  }

  std::unique_ptr<LossyEncoder> encoder_ = h264_encoder();
  ffmpeg::Owned<AVCodecContext> decoder_ =
      ffmpeg::owned(avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_H264)));
  ffmpeg::Owned<AVFrame> frame_ = ffmpeg::owned(av_frame_alloc());
  int keys_ = 0;
};

TEST_F(H264, FollowsAMovingPictureThroughChangesOfSize) {
  for (const Extent size : {Extent{321, 259}, Extent{1, 1}, Extent{17, 130}, Extent{256, 128}})
    for (int time = 0; time < 4; ++time) {
      const auto still = test::moving_picture(size, time);
      send(still, 1'000'000);
      ASSERT_EQ(frame_->width, size.width + size.width % 2);
      ASSERT_EQ(frame_->height, size.height + size.height % 2);
      EXPECT_GT(psnr(shown(size), still), 30) << size.width << " wide, at " << time;
    }
  EXPECT_EQ(keys_, 4);
}

TEST_F(H264, DeclaresItsColoursAndThatNothingIsReordered) {
  // A strict decoder holds frames back unless the stream says that it need not.
  decoder_->strict_std_compliance = FF_COMPLIANCE_STRICT;
  for (int time = 0; time < 3; ++time) send(test::moving_picture({256, 192}, time), 10'000);
  EXPECT_EQ(decoder_->has_b_frames, 0);
  EXPECT_EQ(frame_->color_range, AVCOL_RANGE_MPEG);
  EXPECT_EQ(frame_->colorspace, AVCOL_SPC_BT709);
  EXPECT_EQ(frame_->color_primaries, AVCOL_PRI_BT709);
  EXPECT_EQ(frame_->color_trc, AVCOL_TRC_IEC61966_2_1);
}

TEST_F(H264, KeepsToAChangingBudgetWithoutKeyFrames) {
  if (encoder_->name() != "H.264 (libx264)") GTEST_SKIP() << "only x264 can be steered";
  constexpr Extent size{480, 384};
  int time = 0;
  std::vector<double> decibels;
  for (const double budget : {8000, 2000, 8000}) {
    for (int frame = 0; frame < 6; ++frame)
      EXPECT_LT(send(test::moving_picture(size, ++time), budget), 1.25 * budget);
    decibels.push_back(psnr(shown(size), test::moving_picture(size, time)));
  }
  EXPECT_EQ(keys_, 1);
  EXPECT_GT(decibels[2], decibels[1] + 1);
}

}  // namespace
}  // namespace weft::stream
