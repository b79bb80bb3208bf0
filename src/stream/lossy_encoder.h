#pragma once

#include <memory>
#include <string>

#include "stream/frame.h"

namespace weft::stream {

/// Codes the colour of one client's frames in motion. All its output must be decoded, in order.
class LossyEncoder {
 public:
  virtual ~LossyEncoder() = default;

  /// Appends about `budget` bytes to `out`, or fewer if more would not show. The size may change
  /// from frame to frame.
  virtual void encode(const FrameView& frame, std::size_t budget, Bytes& out) = 0;

  /// For people, such as "H.264 (libx264)".
  [[nodiscard]] virtual std::string name() const = 0;
};

[[nodiscard]] std::unique_ptr<LossyEncoder> jpeg_encoder();

/// Null if this build or this machine has none.
[[nodiscard]] std::unique_ptr<LossyEncoder> h264_encoder();

}  // namespace weft::stream
