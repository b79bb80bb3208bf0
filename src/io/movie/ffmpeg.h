#pragma once

// What the plugins on FFmpeg share. Their pictures are what browsers, phones and slide programs all
// play: 8-bit 4:2:0, limited range, BT.709.

extern "C" {
#include <libavcodec/avcodec.h>
}

#include <memory>
#include <new>
#include <string>

#include "weft/picture.h"
#include "weft/rect.h"

namespace weft::ffmpeg {

struct Free {
  void operator()(AVBufferRef* buffer) const { av_buffer_unref(&buffer); }
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
};

template <class T>
using Owned = std::unique_ptr<T, Free>;

template <class T>
Owned<T> owned(T* made) {
  if (!made) throw std::bad_alloc();
  return Owned<T>(made);
}

/// Throws "cannot <task>: <cause>" if FFmpeg's `status` is an error.
void check(int status, const std::string& task);

/// Not yet open. Its sides are made even, and it declares the colours that fill() gives.
[[nodiscard]] Owned<AVCodecContext> new_encoder(const AVCodec& codec, Extent size,
                                                AVPixelFormat format, AVRational frames_a_second);

/// With memory for a picture of `encoder`, in YUV420P or NV12.
[[nodiscard]] Owned<AVFrame> new_frame(const AVCodecContext& encoder, AVPixelFormat format);

void fill(AVFrame& frame, const Picture& picture);

}  // namespace weft::ffmpeg
