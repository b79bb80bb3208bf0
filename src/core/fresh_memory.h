#pragma once

#include <atomic>

#include "core/buffer.h"

namespace weft {

/// Makes buffers that are written once, right away. Getting their pages is half the time of a first
/// surface: huge ones come five times faster than small ones, unless a virtual machine has handed
/// them back to its host, when they are four times slower. So it takes them until one is slow.
class FreshMemory {
 public:
  explicit FreshMemory(Device device) : device_(device) {}

  template <class T>
  [[nodiscard]] Buffer<T> buffer(std::size_t count) {
    Buffer<T> made(device_, count);
    if (!made.on_gpu()) choose_pages(std::as_writable_bytes(made.span()));
    return made;
  }

 private:
  void choose_pages(std::span<std::byte> memory);

  Device device_;
  std::atomic<bool> huge_pages_are_slow_ = false;
};

}  // namespace weft
