#pragma once

#include <functional>
#include <vector>

#include "weft/picture.h"

namespace weft {

/// Takes a file's bytes, in order.
using ByteSink = std::function<void(std::span<const std::byte>)>;

/// RGB if every pixel is opaque, else RGBA.
void encode_png(const Picture& picture, const ByteSink& write);

inline void append_png(const Picture& picture, std::vector<std::byte>& to) {
  encode_png(picture, [&](auto bytes) { to.insert(to.end(), bytes.begin(), bytes.end()); });
}

/// Ignores alpha.
void encode_jpeg(const Picture& picture, const ByteSink& write);

[[nodiscard]] bool is_opaque(const Picture& picture);

}  // namespace weft
