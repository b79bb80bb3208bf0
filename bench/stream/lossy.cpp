#include "lossy.h"

#include <turbojpeg.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/error.h"
#include "io/movie/ffmpeg.h"

namespace weft::bench {
namespace {

using test::OwnedFrame;
using Jpeg = std::unique_ptr<void, decltype(&tjDestroy)>;

/// `send(frame, shown)` updates what a client shows, and returns the bytes that took.
template <class Send>
Lossy measure(const Orbit& orbit, Send send) {
  std::vector<Rgba8> shown(orbit.frames[0].color.size());
  double bytes = 0;
  std::int64_t squares = 0;
  for (const OwnedFrame& frame : orbit.frames) {
    bytes += static_cast<double>(send(frame, shown));
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const Rgba8 a = shown[i], b = frame.color[i];
      const int red = a.r - b.r, green = a.g - b.g, blue = a.b - b.b;
      squares += red * red + green * green + blue * blue;
    }
  }
  const auto frames = static_cast<double>(orbit.frames.size());
  const double samples = 3 * frames * static_cast<double>(shown.size());
  return {bytes / frames, 10 * std::log10(255 * 255 * samples / static_cast<double>(squares))};
}

void decode_jpeg(const void* jpeg, std::size_t length, Rgba8* first, int stride) {
  const Jpeg decoder(tjInitDecompress(), tjDestroy);
  if (tjDecompress2(decoder.get(), static_cast<const unsigned char*>(jpeg), length, &first->r, 0,
                    4 * stride, 0, TJPF_RGBX, 0) != 0)
    fail("cannot decode JPEG: {}", tjGetErrorStr2(decoder.get()));
}

/// By BT.709 in limited range. Chroma is interpolated, as libjpeg does it.
void to_rgb(const AVFrame& frame, Extent size, std::vector<Rgba8>& pixels) {
  const auto byte = [](float value) {
    return static_cast<std::uint8_t>(std::clamp(value + 0.5f, 0.f, 255.f));
  };
  const auto beside = [](int at, int length) {
    return std::clamp(at / 2 + (at % 2 ? 1 : -1), 0, (length - 1) / 2);
  };
  for (int y = 0, at = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x, ++at) {
      const auto chroma = [&](int plane) {
        const auto along = [&](std::int64_t row) {
          const std::uint8_t* values = frame.data[plane] + row * frame.linesize[plane];
          return 3 * values[x / 2] + values[beside(x, size.width)];
        };
        return static_cast<float>(3 * along(y / 2) + along(beside(y, size.height))) / 16 - 128;
      };
      const float luma =
          1.1644f * static_cast<float>(frame.data[0][y * frame.linesize[0] + x] - 16);
      const float u = chroma(1), v = chroma(2);
      pixels[at] = {byte(luma + 1.7927f * v), byte(luma - 0.2132f * u - 0.5329f * v),
                    byte(luma + 2.1124f * u), 255};
    }
}

}  // namespace

Lossy plain_jpeg(const Orbit& orbit, int quality) {
  const Jpeg encoder(tjInitCompress(), tjDestroy);
  const auto [width, height] = orbit.frames[0].size;
  std::vector<unsigned char> room(tjBufSize(width, height, TJSAMP_420));
  return measure(orbit, [&](const OwnedFrame& frame, std::vector<Rgba8>& shown) {
    unsigned char* jpeg = room.data();
    unsigned long length = room.size();
    if (tjCompress2(encoder.get(), &frame.color[0].r, frame.size.width, 0, frame.size.height,
                    TJPF_RGBX, &jpeg, &length, TJSAMP_420, quality, TJFLAG_NOREALLOC) != 0)
      fail("cannot encode JPEG: {}", tjGetErrorStr2(encoder.get()));
    decode_jpeg(jpeg, length, shown.data(), frame.size.width);
    return length;
  });
}

Lossy jpeg_stream(const Orbit& orbit, std::size_t budget) {
  const auto encoder = stream::jpeg_encoder();
  return measure(orbit, [&](const OwnedFrame& frame, std::vector<Rgba8>& shown) {
    stream::Bytes bytes;
    encoder->encode(frame.view(), budget, bytes);
    Rgba8 fill{};
    std::memcpy(&fill, bytes.data(), sizeof fill);
    if (fill.a != 0) std::ranges::fill(shown, fill);
    struct {
      std::uint16_t left, top;
      std::uint32_t length;
    } tile{};
    for (std::size_t at = sizeof fill; at < bytes.size(); at += sizeof tile + tile.length) {
      std::memcpy(&tile, &bytes[at], sizeof tile);
      const int width = frame.size.width;
      decode_jpeg(&bytes[at + sizeof tile], tile.length, &shown[tile.top * width + tile.left],
                  width);
    }
    return bytes.size();
  });
}

Lossy h264_stream(const Orbit& orbit, std::size_t budget) {
  const auto encoder = stream::h264_encoder();
  if (!encoder) fail("FFmpeg has no H.264 encoder that works here");
  const auto decoder =
      ffmpeg::owned(avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_H264)));
  const auto picture = ffmpeg::owned(av_frame_alloc());
  const auto check = [](int status) { ffmpeg::check(status, "decode H.264"); };
  check(avcodec_open2(decoder.get(), nullptr, nullptr));
  return measure(orbit, [&](const OwnedFrame& frame, std::vector<Rgba8>& shown) {
    stream::Bytes bytes;
    encoder->encode(frame.view(), budget, bytes);
    const auto packet = ffmpeg::owned(av_packet_alloc());
    check(av_new_packet(packet.get(), static_cast<int>(bytes.size())));
    std::memcpy(packet->data, bytes.data(), bytes.size());
    check(avcodec_send_packet(decoder.get(), packet.get()));
    check(avcodec_receive_frame(decoder.get(), picture.get()));
    to_rgb(*picture, frame.size, shown);
    return bytes.size();
  });
}

}  // namespace weft::bench
