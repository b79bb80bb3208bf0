#include "io/plugin.h"
#include "stream/lossy/h264_plugin.h"
#include "weft/error.h"

namespace weft::stream {

std::unique_ptr<LossyEncoder> h264_encoder() try {
  void* entry = plugin_entry("h264", "weft_create_h264_encoder", "FFmpeg", "encode H.264");
  std::unique_ptr<LossyEncoder> encoder;
  reinterpret_cast<decltype(&weft_create_h264_encoder)>(entry)(encoder);
  return encoder;
} catch (const Error&) {
  return nullptr;
}

}  // namespace weft::stream
