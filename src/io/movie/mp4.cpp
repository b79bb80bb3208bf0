// H.264 in the form that browsers, phones and slide programs all play: 8-bit 4:2:0, limited range,
// BT.709, with the index at the front of the file.

#include "io/movie/mp4.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

#include <algorithm>
#include <array>
#include <vector>

#include "core/error.h"
#include "core/output_file.h"

namespace weft {
namespace {

struct Free {
  void operator()(AVCodecContext* encoder) const { avcodec_free_context(&encoder); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwsContext* converter) const { sws_freeContext(converter); }
  void operator()(AVFormatContext* container) const {
    avio_closep(&container->pb);
    avformat_free_context(container);
  }
};

template <class T>
using Owned = std::unique_ptr<T, Free>;

template <class T>
Owned<T> owned(T* made) {
  if (!made) throw std::bad_alloc();
  return Owned<T>(made);
}

int even(int side) { return side + side % 2; }

class Mp4 : public Movie {
 public:
  Mp4(const std::string& path, const MovieFormat& format)
      : path_(path), format_(format), file_(path) {
    open_encoder();
    open_container();
    open_converter();
  }

  void add(const Picture& picture) override {
    if (picture.width != format_.width || picture.height != format_.height ||
        std::ssize(picture.pixels) != std::int64_t{picture.width} * picture.height)
      fail("cannot write {}: each picture must be {}x{}", path_, format_.width, format_.height);
    check(av_frame_make_writable(frame_.get()));
    const std::array<const std::uint8_t*, 4> planes{&with_even_sides(picture)->r};
    const std::array<int, 4> strides{frame_->width * int{sizeof(Rgba8)}};
    check(sws_scale(converter_.get(), planes.data(), strides.data(), 0, frame_->height,
                    frame_->data, frame_->linesize));
    frame_->pts = frames_++;
    encode(frame_.get());
  }

  void finish() override {
    if (frames_ == 0) fail("cannot write {}: the movie has no pictures", path_);
    encode(nullptr);
    check(av_write_trailer(container_.get()));
    check(avio_closep(&container_->pb));
    file_.commit();
  }

 private:
  void check(int status) const {
    if (status >= 0) return;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
    av_strerror(status, cause.data(), cause.size());
    fail("cannot write {}: {}", path_, cause.data());
  }

  void open_encoder() {
    // By name, as the first H.264 encoder of a build may be one for hardware that is not there.
    const AVCodec* x264 = avcodec_find_encoder_by_name("libx264");
    const AVCodec* codec = x264 ? x264 : avcodec_find_encoder_by_name("libopenh264");
    if (!codec)
      fail("cannot write {}: this FFmpeg has neither x264 nor OpenH264\n  Write .png files.",
           path_);
    encoder_ = owned(avcodec_alloc_context3(codec));
    AVCodecContext& encoder = *encoder_;
    encoder.width = even(format_.width);
    encoder.height = even(format_.height);
    encoder.framerate = av_d2q(format_.frames_per_second, 100'000);
    encoder.time_base = av_inv_q(encoder.framerate);
    encoder.pix_fmt = AV_PIX_FMT_YUV420P;
    encoder.color_range = AVCOL_RANGE_MPEG;
    encoder.colorspace = AVCOL_SPC_BT709;
    encoder.color_primaries = AVCOL_PRI_BT709;
    encoder.color_trc = AVCOL_TRC_IEC61966_2_1;  // sRGB, as a PNG is taken to be
    encoder.chroma_sample_location = AVCHROMA_LOC_CENTER;
    encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    encoder.thread_count = 4;  // The cores belong to the ranks.
    if (x264) {
      check(av_opt_set(encoder.priv_data, "preset", "veryfast", 0));
      check(av_opt_set(encoder.priv_data, "crf", "19", 0));
      // Looking ahead would hold 300 MB of frames at 1080p, and delay the end after a signal.
      check(av_opt_set(encoder.priv_data, "tune", "zerolatency", 0));
    } else {
      const double bits_a_pixel = 0.25;
      encoder.bit_rate =
          std::llround(bits_a_pixel * encoder.width * encoder.height * format_.frames_per_second);
    }
    check(avcodec_open2(&encoder, codec, nullptr));
  }

  void open_container() {
    // Moving the index to the front opens the file a second time, by this name.
    const std::string url = "file:" + file_.path_while_open();
    AVFormatContext* container = nullptr;
    check(avformat_alloc_output_context2(&container, nullptr, "mp4", url.c_str()));
    container_ = owned(container);
    stream_ = avformat_new_stream(container, nullptr);
    if (!stream_) throw std::bad_alloc();
    stream_->time_base = encoder_->time_base;
    stream_->avg_frame_rate = encoder_->framerate;
    check(avcodec_parameters_from_context(stream_->codecpar, encoder_.get()));
    check(av_opt_set(container->priv_data, "movflags", "+faststart+write_colr", 0));
    check(avio_open(&container->pb, url.c_str(), AVIO_FLAG_WRITE));
    check(avformat_write_header(container, nullptr));
  }

  void open_converter() {
    const int width = frame_->width = encoder_->width;
    const int height = frame_->height = encoder_->height;
    frame_->format = encoder_->pix_fmt;
    check(av_frame_get_buffer(frame_.get(), 0));
    converter_ =
        owned(sws_getContext(width, height, AV_PIX_FMT_RGBA, width, height, encoder_->pix_fmt,
                             SWS_AREA | SWS_ACCURATE_RND, nullptr, nullptr, nullptr));
    // Left alone it uses BT.601, whatever the stream declares.
    const int* matrix = sws_getCoefficients(SWS_CS_ITU709);
    constexpr int full = 1, limited = 0, unchanged = 1 << 16;
    check(sws_setColorspaceDetails(converter_.get(), matrix, full, matrix, limited, 0, unchanged,
                                   unchanged));
  }

  /// Always a copy, as the converter's vector loops may read a little past the end.
  const Rgba8* with_even_sides(const Picture& picture) {
    const std::size_t width = frame_->width;
    padded_.resize(width * frame_->height + AV_INPUT_BUFFER_PADDING_SIZE);
    for (int y = 0; y < frame_->height; ++y) {
      const std::size_t from = std::min(y, picture.height - 1);
      const auto row = picture.pixels.subspan(from * picture.width, picture.width);
      std::ranges::copy(row, &padded_[y * width]);
      padded_[(y + 1) * width - 1] = row.back();
    }
    return padded_.data();
  }

  /// No frame asks for those that the encoder has held back.
  void encode(const AVFrame* frame) {
    check(avcodec_send_frame(encoder_.get(), frame));
    for (;;) {
      const int status = avcodec_receive_packet(encoder_.get(), packet_.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      check(status);
      packet_->duration = 1;  // Without it, players drop the last frame.
      av_packet_rescale_ts(packet_.get(), encoder_->time_base, stream_->time_base);
      check(av_interleaved_write_frame(container_.get(), packet_.get()));
    }
  }

  std::string path_;
  MovieFormat format_;
  OutputFile file_;
  Owned<AVCodecContext> encoder_;
  Owned<AVFormatContext> container_;
  AVStream* stream_ = nullptr;
  Owned<SwsContext> converter_;
  Owned<AVFrame> frame_ = owned(av_frame_alloc());
  Owned<AVPacket> packet_ = owned(av_packet_alloc());
  std::vector<Rgba8> padded_;
  std::int64_t frames_ = 0;
};

}  // namespace
}  // namespace weft

void weft_create_movie(const std::string& path, const weft::MovieFormat& format,
                       std::unique_ptr<weft::Movie>& movie) {
  av_log_set_level(AV_LOG_QUIET);
  movie = std::make_unique<weft::Mp4>(path, format);
}
