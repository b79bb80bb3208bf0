#include "read_movie.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/error.h"

namespace weft::test {
namespace {

template <class T>
auto owned(T* made, void (*free)(T**)) {
  return std::shared_ptr<T>(made, [free](T* pointer) { free(&pointer); });
}

DecodedPicture picture_of(const AVFrame& frame) {
  DecodedPicture picture;
  picture.width = frame.width;
  picture.height = frame.height;
  const auto byte = [](double value) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0, 1.0)));
  };
  for (int y = 0; y < frame.height; ++y)
    for (int x = 0; x < frame.width; ++x) {
      const double luma = (frame.data[0][y * frame.linesize[0] + x] - 16) / 219.0;
      const int chroma = y / 2 * frame.linesize[1] + x / 2;
      const double to_blue = (frame.data[1][chroma] - 128) / 224.0;
      const double to_red = (frame.data[2][chroma] - 128) / 224.0;
      const double red = luma + 1.5748 * to_red;
      const double blue = luma + 1.8556 * to_blue;
      const double green = (luma - 0.2126 * red - 0.0722 * blue) / 0.7152;
      picture.pixels.push_back({byte(red), byte(green), byte(blue), 255});
    }
  return picture;
}

}  // namespace

DecodedMovie read_movie(const std::string& path) {
  const auto check = [&](int status) {
    if (status < 0) fail("FFmpeg gives error {} for {}", status, path);
  };
  AVFormatContext* opened = nullptr;
  check(avformat_open_input(&opened, path.c_str(), nullptr, nullptr));
  const auto file = owned(opened, avformat_close_input);
  const AVStream& stream = *file->streams[0];
  const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
  const auto decoder = owned(avcodec_alloc_context3(codec), avcodec_free_context);
  check(avcodec_parameters_to_context(decoder.get(), stream.codecpar));
  decoder->err_recognition = AV_EF_EXPLODE;
  check(avcodec_open2(decoder.get(), codec, nullptr));

  DecodedMovie movie{.frames_per_second = av_q2d(stream.avg_frame_rate),
                     .seconds = static_cast<double>(stream.duration) * av_q2d(stream.time_base)};
  const auto packet = owned(av_packet_alloc(), av_packet_free);
  const auto frame = owned(av_frame_alloc(), av_frame_free);
  for (bool more = true; more; av_packet_unref(packet.get())) {
    more = av_read_frame(file.get(), packet.get()) == 0;
    check(avcodec_send_packet(decoder.get(), more ? packet.get() : nullptr));
    while (avcodec_receive_frame(decoder.get(), frame.get()) == 0)
      movie.frames.push_back(picture_of(*frame));
  }
  movie.coding = fmt::format(
      "{} {} {} {}", avcodec_get_name(codec->id), av_get_pix_fmt_name(decoder->pix_fmt),
      av_color_range_name(decoder->color_range), av_color_space_name(decoder->colorspace));
  return movie;
}

}  // namespace weft::test
