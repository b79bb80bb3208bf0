#pragma once

#include <string>
#include <vector>

#include "weft/picture.h"

namespace weft::test {

struct DecodedPicture {
  int width = 0;
  int height = 0;
  bool has_alpha = false;
  std::vector<Rgba8> pixels;
};

/// Both throw an Error for anything that the library complains of.
[[nodiscard]] DecodedPicture read_png(const std::string& path);
[[nodiscard]] DecodedPicture read_jpeg(const std::string& path);

}  // namespace weft::test
