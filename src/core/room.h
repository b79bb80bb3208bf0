#pragma once

#include "core/buffer.h"

namespace weft {

/// Like Buffer::ensure(), but never shrinks, so that work of changing size shares the memory.
template <class T>
T* room_for(Buffer<T>& buffer, Device device, std::size_t count) {
  if (buffer.size() < count || !buffer.usable_on(device)) buffer.ensure(device, count);
  return buffer.data();
}

}  // namespace weft
