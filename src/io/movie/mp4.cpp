// H.264, with the index at the front of the file.

#include "io/movie/mp4.h"

extern "C" {
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
}

#include <cmath>

#include "core/error.h"
#include "io/movie/ffmpeg.h"
#include "weft/output_file.h"

namespace weft {
namespace {

using ffmpeg::Owned;

struct CloseContainer {
  void operator()(AVFormatContext* container) const {
    avio_closep(&container->pb);
    avformat_free_context(container);
  }
};

class Mp4 : public Movie {
 public:
  Mp4(const std::string& path, const MovieFormat& format)
      : path_(path), format_(format), file_(path) {
    open_encoder();
    open_container();
  }

  void add(const Picture& picture) override {
    if (picture.width != format_.width || picture.height != format_.height ||
        std::ssize(picture.pixels) != std::int64_t{picture.width} * picture.height)
      fail("cannot write {}: each picture must be {}x{}", path_, format_.width, format_.height);
    ffmpeg::fill(*frame_, picture);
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
  void check(int status) const { ffmpeg::check(status, "write " + path_); }

  void open_encoder() {
    // By name, as the first H.264 encoder of a build may be one for hardware that is not there.
    const AVCodec* x264 = avcodec_find_encoder_by_name("libx264");
    const AVCodec* codec = x264 ? x264 : avcodec_find_encoder_by_name("libopenh264");
    if (!codec)
      fail("cannot write {}: this FFmpeg has neither x264 nor OpenH264\n  Write .png files.",
           path_);
    encoder_ = ffmpeg::new_encoder(*codec, {format_.width, format_.height}, AV_PIX_FMT_YUV420P,
                                   av_d2q(format_.frames_per_second, 100'000));
    AVCodecContext& encoder = *encoder_;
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
    frame_ = ffmpeg::new_frame(encoder, encoder.pix_fmt);
  }

  void open_container() {
    // Moving the index to the front opens the file a second time, by this name.
    const std::string url = "file:" + file_.path_while_open();
    AVFormatContext* container = nullptr;
    check(avformat_alloc_output_context2(&container, nullptr, "mp4", url.c_str()));
    container_.reset(container);
    stream_ = avformat_new_stream(container, nullptr);
    if (!stream_) throw std::bad_alloc();
    stream_->time_base = encoder_->time_base;
    stream_->avg_frame_rate = encoder_->framerate;
    check(avcodec_parameters_from_context(stream_->codecpar, encoder_.get()));
    check(av_opt_set(container->priv_data, "movflags", "+faststart+write_colr", 0));
    check(avio_open(&container->pb, url.c_str(), AVIO_FLAG_WRITE));
    check(avformat_write_header(container, nullptr));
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
  std::unique_ptr<AVFormatContext, CloseContainer> container_;
  AVStream* stream_ = nullptr;
  Owned<AVFrame> frame_;
  Owned<AVPacket> packet_ = ffmpeg::owned(av_packet_alloc());
  std::int64_t frames_ = 0;
};

}  // namespace
}  // namespace weft

void weft_create_movie(const std::string& path, const weft::MovieFormat& format,
                       std::unique_ptr<weft::Movie>& movie) {
  movie = std::make_unique<weft::Mp4>(path, format);
}
