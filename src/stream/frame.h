#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/bytes.h"
#include "weft/picture.h"
#include "weft/projection.h"
#include "weft/rect.h"

namespace weft::stream {

using Bytes = std::vector<std::byte>;

template <class T>
void append(const T& value, Bytes& out) {
  const auto bytes = bytes_of(value);
  out.insert(out.end(), bytes.begin(), bytes.end());
}

/// A finished frame, borrowed. Rows run from the top. Alpha is not sent.
struct FrameView {
  Extent size;
  std::span<const Rgba8> color;
  const Rgba8* color_on_gpu = nullptr;  ///< Optional: the same pixels.
  std::span<const float> nearness;      ///< Optional; 0 where nothing shows.
  Projection projection;
};

}  // namespace weft::stream
