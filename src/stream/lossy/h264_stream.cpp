#include "stream/lossy/h264_stream.h"

extern "C" {
#include <libavutil/hwcontext.h>
}

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/parallel.h"

namespace weft::stream {
namespace {

/// Only a unit for budgets: frames come when they come.
constexpr int frames_a_second = 30;

/// Coarser frames are not worth sending. They overrun the budget instead, and the pacer shrinks
/// them.
constexpr int coarsest_quantiser = 42;

/// FFmpeg's options, as "key=value,key=value".
class Options {
 public:
  explicit Options(const char* text) {
    if (av_dict_parse_string(&entries_, text, "=", ",", 0) < 0) throw std::bad_alloc();
  }
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  ~Options() { av_dict_free(&entries_); }

  [[nodiscard]] AVDictionary** entries() { return &entries_; }

 private:
  AVDictionary* entries_ = nullptr;
};

}  // namespace

std::span<const H264Coder> h264_coders() {
  static const std::array coders{
      H264Coder{"h264_nvenc", AV_PIX_FMT_NV12,
                "preset=p3,tune=ull,profile=high,rc=cbr,zerolatency=1,delay=0"},
      H264Coder{"h264_vaapi", AV_PIX_FMT_VAAPI, "async_depth=1"},
      // Deblocking gains decibels for little time. CABAC would save under 10% for a fifth more.
      H264Coder{"libx264", AV_PIX_FMT_NV12,
                "preset=ultrafast,tune=zerolatency,crf=20,x264-params=deblock=1", true},
      H264Coder{"libopenh264", AV_PIX_FMT_YUV420P, "rc_mode=bitrate"}};
  return coders;
}

H264Stream::H264Stream(const H264Coder& coder, Extent size, std::size_t budget)
    : coder_(coder), size_(size), first_budget_(budget) {
  const AVCodec* codec = avcodec_find_encoder_by_name(coder.name);
  if (!codec) fail("cannot encode H.264: this FFmpeg has no {}", coder.name);
  encoder_ = ffmpeg::new_encoder(*codec, size, coder.format, {frames_a_second, 1});
  encoder_->max_b_frames = 0;
  encoder_->refs = 1;
  encoder_->gop_size = INT16_MAX;  // Nothing is lost on the way, so one key frame would do.
  encoder_->qmax = coarsest_quantiser;
  encoder_->thread_type = FF_THREAD_SLICE;  // Threads by frames would hold frames back.
  encoder_->thread_count = std::min(thread_count(), 8);
  set_budget(budget);
  const bool on_vaapi = coder.format == AV_PIX_FMT_VAAPI;
  if (on_vaapi) open_vaapi();
  check(avcodec_open2(encoder_.get(), codec, Options(coder.options).entries()));
  frame_ = ffmpeg::new_frame(*encoder_, on_vaapi ? AV_PIX_FMT_NV12 : coder.format);
}

bool H264Stream::can_take(Extent size, std::size_t budget) const {
  const bool about_the_same = 5 * budget >= 4 * first_budget_ && budget <= 2 * first_budget_;
  return size == size_ && (coder_.steerable || about_the_same);
}

void H264Stream::encode(const FrameView& frame, std::size_t budget, Bytes& out) {
  if (coder_.steerable) set_budget(budget);
  ffmpeg::fill(*frame_, {size_.width, size_.height, frame.color});
  frame_->pts = frames_++;
  const auto on_device = encoder_->hw_frames_ctx ? uploaded() : nullptr;
  check(avcodec_send_frame(encoder_.get(), on_device ? on_device.get() : frame_.get()));
  check(avcodec_receive_packet(encoder_.get(), packet_.get()));
  const auto bytes = std::as_bytes(std::span(packet_->data, packet_->size));
  out.insert(out.end(), bytes.begin(), bytes.end());
}

void H264Stream::check(int status) const {
  if (status < 0) ffmpeg::check(status, fmt::format("encode H.264 with {}", coder_.name));
}

/// A buffer of one frame makes the rate a limit on each frame.
void H264Stream::set_budget(std::size_t budget) {
  // x264 keeps a fifth of it in reserve.
  encoder_->rc_buffer_size = static_cast<int>((coder_.steerable ? 10 : 8) * budget);
  encoder_->rc_max_rate = std::int64_t{encoder_->rc_buffer_size} * frames_a_second;
  // x264 aims at a quality instead, and stays below the limit where it can.
  encoder_->bit_rate = coder_.steerable ? 0 : encoder_->rc_max_rate;
}

void H264Stream::open_vaapi() {
  AVBufferRef* made = nullptr;
  // Left to choose, it would also try the X display.
  check(av_hwdevice_ctx_create(&made, AV_HWDEVICE_TYPE_VAAPI, nullptr,
                               *Options("connection_type=drm").entries(), 0));
  const auto device = ffmpeg::owned(made);
  auto pool = ffmpeg::owned(av_hwframe_ctx_alloc(device.get()));
  auto& frames = *reinterpret_cast<AVHWFramesContext*>(pool->data);
  frames.format = AV_PIX_FMT_VAAPI;
  frames.sw_format = AV_PIX_FMT_NV12;
  frames.width = encoder_->width;
  frames.height = encoder_->height;
  check(av_hwframe_ctx_init(pool.get()));
  encoder_->hw_frames_ctx = pool.release();
}

ffmpeg::Owned<AVFrame> H264Stream::uploaded() const {
  auto copy = ffmpeg::owned(av_frame_alloc());
  check(av_hwframe_get_buffer(encoder_->hw_frames_ctx, copy.get(), 0));
  check(av_hwframe_transfer_data(copy.get(), frame_.get(), 0));
  copy->pts = frame_->pts;
  return copy;
}

}  // namespace weft::stream
