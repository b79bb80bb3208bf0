#include "stream/lossy/h264_plugin.h"

#include <algorithm>
#include <optional>

#include "core/error.h"
#include "stream/lossy/h264_stream.h"

namespace weft::stream {
namespace {

/// A build of FFmpeg lists encoders whose hardware is absent, and some hold frames back.
bool works(const H264Coder& coder) try {
  constexpr Extent size{256, 256};
  constexpr std::size_t budget = 4000;
  const std::vector<Rgba8> pixels(size.pixels());
  Bytes out;
  H264Stream(coder, size, budget).encode({.size = size, .color = pixels}, budget, out);
  return true;
} catch (const Error&) {
  return false;
}

const std::vector<H264Coder>& working_coders() {
  static const auto working = [] {
    std::vector<H264Coder> coders;
    std::ranges::copy_if(h264_coders(), std::back_inserter(coders), works);
    return coders;
  }();
  return working;
}

class H264Encoder : public LossyEncoder {
 public:
  void encode(const FrameView& frame, std::size_t budget, Bytes& out) override {
    // More than a bit a pixel would not show in motion.
    const auto most = static_cast<std::size_t>(frame.size.pixels() / 8);
    budget = std::max(std::min(budget, most), std::size_t{500});
    if (stream_ && stream_->can_take(frame.size, budget))
      return stream_->encode(frame, budget, out);

    // Hardware has limits on sizes and on how many streams it takes.
    for (const H264Coder& coder : working_coders()) {
      try {
        stream_.emplace(coder, frame.size, budget).encode(frame, budget, out);
        coder_ = &coder;
        return;
      } catch (const Error&) {
        stream_.reset();
        if (&coder == &working_coders().back()) throw;
      }
    }
  }

  [[nodiscard]] std::string name() const override {
    return fmt::format("H.264 ({})", coder_->name);
  }

 private:
  const H264Coder* coder_ = &working_coders().front();
  std::optional<H264Stream> stream_;
};

}  // namespace
}  // namespace weft::stream

void weft_create_h264_encoder(std::unique_ptr<weft::stream::LossyEncoder>& encoder) {
  using namespace weft::stream;
  if (!working_coders().empty()) encoder = std::make_unique<H264Encoder>();
}
