#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace weft {

struct Rgba8 {
  std::uint8_t r, g, b, a;
  bool operator==(const Rgba8&) const = default;
};

/// A finished picture, borrowed from whatever made it. Rows run from the top; alpha is straight.
struct Picture {
  int width = 0;
  int height = 0;
  std::span<const Rgba8> pixels;
};

/// Throws unless write_picture() knows the extension of `path` and could create the file.
void check_picture_path(const std::string& path, bool transparent);

/// Writes PNG or JPEG, by the extension. The file appears whole or not at all.
void write_picture(const Picture& picture, const std::string& path);

}  // namespace weft
