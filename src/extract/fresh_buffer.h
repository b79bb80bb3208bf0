#pragma once

#include <sys/mman.h>

#include "core/buffer.h"

namespace weft {

/// A buffer that is written once, right away. Huge pages gain it little, and in a virtual machine
/// that returns free ones to its host they make the first surface twice as slow.
template <class T>
[[nodiscard]] Buffer<T> fresh_buffer(Device device, std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  Buffer<T> buffer(device, count);
  if (!buffer.on_gpu() && buffer.bytes() >= huge_page)
    madvise(buffer.data(), buffer.bytes(), MADV_NOHUGEPAGE);
  return buffer;
}

}  // namespace weft
