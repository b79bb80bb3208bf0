// With libjpeg's own interface, since TurboJPEG's takes only whole pictures.

#include <array>
#include <cstdio>
#include <utility>

#include "core/error.h"
#include "io/picture/encoders.h"

// It needs <cstdio> first.
#include <jpeglib.h>

namespace weft {
namespace {

class JpegEncoder final : public RowEncoder {
 public:
  explicit JpegEncoder(ByteSink write) : write_(std::move(write)) {
    encoder_.err = jpeg_std_error(&errors_);
    errors_.error_exit = [](j_common_ptr encoder) {
      std::array<char, JMSG_LENGTH_MAX> cause{};
      encoder->err->format_message(encoder, cause.data());
      fail("cannot encode the picture as JPEG: {}", cause.data());
    };
    jpeg_create_compress(&encoder_);
    encoder_.client_data = this;
    encoder_.dest = &destination_;
    destination_.init_destination = [](j_compress_ptr encoder) { owner(encoder).write_out(0); };
    destination_.empty_output_buffer = [](j_compress_ptr encoder) -> boolean {
      owner(encoder).write_out(room);
      return TRUE;
    };
    destination_.term_destination = [](j_compress_ptr encoder) {
      owner(encoder).write_out(room - encoder->dest->free_in_buffer);
    };
  }
  ~JpegEncoder() override { jpeg_destroy_compress(&encoder_); }
  JpegEncoder(const JpegEncoder&) = delete;
  JpegEncoder& operator=(const JpegEncoder&) = delete;

  void begin(Extent size) {
    constexpr int quality = 95;
    encoder_.image_width = size.width;
    encoder_.image_height = size.height;
    encoder_.input_components = sizeof(Rgba8);
    encoder_.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&encoder_);
    jpeg_set_quality(&encoder_, quality, TRUE);
    // Colour is the data here, so it keeps its full resolution.
    encoder_.comp_info[0].h_samp_factor = encoder_.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&encoder_, TRUE);
  }

  void add(const Picture& rows) override {
    for (std::size_t first = 0; first < rows.pixels.size(); first += rows.width) {
      auto* row = reinterpret_cast<JSAMPLE*>(const_cast<Rgba8*>(&rows.pixels[first]));
      jpeg_write_scanlines(&encoder_, &row, 1);
    }
    if (encoder_.next_scanline == encoder_.image_height) jpeg_finish_compress(&encoder_);
  }

 private:
  static constexpr std::size_t room = 1 << 16;

  static JpegEncoder& owner(j_compress_ptr encoder) {
    return *static_cast<JpegEncoder*>(encoder->client_data);
  }

  void write_out(std::size_t count) {
    write_(std::as_bytes(std::span(output_).first(count)));
    destination_.next_output_byte = output_.data();
    destination_.free_in_buffer = room;
  }

  ByteSink write_;
  jpeg_error_mgr errors_{};
  jpeg_destination_mgr destination_{};
  jpeg_compress_struct encoder_{};
  std::array<JOCTET, room> output_{};
};

}  // namespace

std::unique_ptr<RowEncoder> jpeg_encoder(Extent size, ByteSink write) {
  auto encoder = std::make_unique<JpegEncoder>(std::move(write));
  encoder->begin(size);
  return encoder;
}

}  // namespace weft
