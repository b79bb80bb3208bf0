#include "io/movie/ffmpeg.h"

#include <array>

#include "core/error.h"
#include "io/picture/yuv.h"

namespace weft::ffmpeg {

void check(int status, const std::string& task) {
  if (status >= 0) return;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
  av_strerror(status, cause.data(), cause.size());
  fail("cannot {}: {}", task, cause.data());
}

Owned<AVCodecContext> new_encoder(const AVCodec& codec, Extent size, AVPixelFormat format,
                                  AVRational frames_a_second) {
  av_log_set_level(AV_LOG_QUIET);
  auto encoder = owned(avcodec_alloc_context3(&codec));
  encoder->width = size.width + size.width % 2;
  encoder->height = size.height + size.height % 2;
  encoder->framerate = frames_a_second;
  encoder->time_base = av_inv_q(frames_a_second);
  encoder->pix_fmt = format;
  encoder->color_range = AVCOL_RANGE_MPEG;
  encoder->colorspace = AVCOL_SPC_BT709;
  encoder->color_primaries = AVCOL_PRI_BT709;
  encoder->color_trc = AVCOL_TRC_IEC61966_2_1;  // sRGB, as a PNG is taken to be
  encoder->chroma_sample_location = AVCHROMA_LOC_CENTER;
  return encoder;
}

Owned<AVFrame> new_frame(const AVCodecContext& encoder, AVPixelFormat format) {
  auto frame = owned(av_frame_alloc());
  frame->width = encoder.width;
  frame->height = encoder.height;
  frame->format = format;
  if (av_frame_get_buffer(frame.get(), yuv_row_pixels) < 0) throw std::bad_alloc();
  return frame;
}

void fill(AVFrame& frame, const Picture& picture) {
  // An encoder may still hold the last picture.
  if (av_frame_make_writable(&frame) < 0) throw std::bad_alloc();
  convert_to_yuv(
      fastest_cpu(), picture.pixels.data(), {picture.width, picture.height}, video_matrix,
      {frame.data[0], frame.data[1], frame.data[2], frame.linesize[0], frame.linesize[1]});
}

}  // namespace weft::ffmpeg
