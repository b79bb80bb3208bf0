#pragma once

#include <chrono>
#include <memory>

#include "core/buffer.h"
#include "weft/live.h"

namespace weft::serve {

/// How a client wants its frames.
struct Manner {
  bool lossless = false;
  bool h264 = false;
  bool depth = true;
  bool statistics = false;
  double stereo = 0;  ///< Degrees between the eyes.

  [[nodiscard]] int eyes() const { return stereo == 0 ? 1 : 2; }
  [[nodiscard]] bool always_exact() const { return lossless || eyes() == 2; }
  bool operator==(const Manner&) const = default;
};

using Stickers = std::shared_ptr<const std::vector<Sticker>>;

/// One client's frame, between drawing and coding.
struct Frame {
  /// The arrays are kept from frame to frame, and may be longer than needed.
  struct Eye {
    Buffer<Rgba8> color, color_on_gpu;
    Buffer<float> nearness;
    Projection projection;
  };

  std::int64_t input = 0;
  std::uint64_t revision = 0;
  bool at_rest = false;
  Manner manner;
  Extent size;
  std::size_t budget = 0;  ///< Bytes, in motion.
  Camera camera;
  bool camera_rests = false;  ///< Though the data may move.
  std::array<Eye, 2> eyes;
  Stickers stickers;
  std::vector<RankLoad> loads;
  std::chrono::duration<double> drawing{};
  std::chrono::steady_clock::time_point finished;
};

/// A stretch of a parcel.
struct Part {
  std::string_view kind;
  std::size_t bytes;
  int eye = 0;
  const Sticker* sticker = nullptr;
};

}  // namespace weft::serve
