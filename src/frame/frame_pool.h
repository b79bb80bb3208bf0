#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/room.h"
#include "weft/picture.h"
#include "weft/rect.h"

namespace weft {
namespace gpu {
class Gangway;
}

/// One array of a frame on its device, and its way to the host. From a GPU it travels to pinned
/// memory while later kernels run.
class FrameArray {
 public:
  FrameArray();
  ~FrameArray();

  /// For a frame of which the rows of `wanted` will be written. The last must have arrived.
  template <class Pixel>
  [[nodiscard]] Pixel* room(Device device, Extent size, const Rect& wanted) {
    return reinterpret_cast<Pixel*>(room(device, size, wanted, sizeof(Pixel)));
  }
  /// Starts the journey once the kernels queued so far are done, and returns at once.
  void send();
  /// Sends it if need be, and waits.
  template <class Pixel>
  [[nodiscard]] std::span<Pixel> on_host() {
    return {reinterpret_cast<Pixel*>(arrive()), bytes_ / sizeof(Pixel)};
  }
  /// Null unless the device is a GPU.
  template <class Pixel>
  [[nodiscard]] const Pixel* on_gpu() const {
    return values_.on_gpu() ? reinterpret_cast<const Pixel*>(values_.data()) : nullptr;
  }

 private:
  std::byte* room(Device device, Extent size, const Rect& wanted, std::size_t pixel_bytes);
  std::byte* arrive();

  Buffer<std::byte> values_;
  std::unique_ptr<gpu::Gangway> gangway_;  // it goes first, and waits for its copy
  std::size_t bytes_ = 0, first_wanted_ = 0, wanted_bytes_ = 0;
  bool sent_ = false;
};

struct FrameArrays {
  FrameArray picture, nearness;
};

/// Frames are used again once nobody holds them, so there are as many as are ever under way.
class FramePool {
 public:
  [[nodiscard]] std::shared_ptr<FrameArrays> take();

 private:
  std::vector<std::shared_ptr<FrameArrays>> frames_;
};

}  // namespace weft
