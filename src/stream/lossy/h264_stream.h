#pragma once

#include "io/movie/ffmpeg.h"
#include "stream/frame.h"

namespace weft::stream {

/// One of FFmpeg's H.264 encoders.
struct H264Coder {
  const char* name = nullptr;
  AVPixelFormat format = AV_PIX_FMT_NONE;
  const char* options = nullptr;
  bool steerable = false;  ///< Its rate can change without a key frame.
};

/// Best first.
[[nodiscard]] std::span<const H264Coder> h264_coders();

/// A key frame and the frames that follow from it, all of one size. Each comes out at once.
class H264Stream {
 public:
  /// Throws if FFmpeg or the machine lacks the coder, or if it refuses the size.
  H264Stream(const H264Coder& coder, Extent size, std::size_t budget);

  [[nodiscard]] bool can_take(Extent size, std::size_t budget) const;
  void encode(const FrameView& frame, std::size_t budget, Bytes& out);

 private:
  void check(int status) const;
  void set_budget(std::size_t budget);
  void open_vaapi();
  [[nodiscard]] ffmpeg::Owned<AVFrame> uploaded() const;

  const H264Coder& coder_;
  Extent size_;
  std::size_t first_budget_;
  ffmpeg::Owned<AVCodecContext> encoder_;
  ffmpeg::Owned<AVFrame> frame_;
  ffmpeg::Owned<AVPacket> packet_ = ffmpeg::owned(av_packet_alloc());
  std::int64_t frames_ = 0;
};

}  // namespace weft::stream
