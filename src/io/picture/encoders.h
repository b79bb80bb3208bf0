#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "weft/picture.h"
#include "weft/rect.h"

namespace weft {

/// Takes a file's bytes, in order.
using ByteSink = std::function<void(std::span<const std::byte>)>;

/// Takes a picture's rows from the top, any number at a time. The last one ends the file.
class RowEncoder {
 public:
  virtual ~RowEncoder() = default;
  virtual void add(const Picture& rows) = 0;
};

[[nodiscard]] std::unique_ptr<RowEncoder> png_encoder(Extent size, bool with_alpha, ByteSink write);
/// Ignores alpha.
[[nodiscard]] std::unique_ptr<RowEncoder> jpeg_encoder(Extent size, ByteSink write);

[[nodiscard]] bool is_opaque(const Picture& picture);

/// RGB if every pixel is opaque, else RGBA.
inline void append_png(const Picture& picture, std::vector<std::byte>& to) {
  const auto append = [&](auto bytes) { to.insert(to.end(), bytes.begin(), bytes.end()); };
  png_encoder({picture.width, picture.height}, !is_opaque(picture), append)->add(picture);
}

}  // namespace weft
