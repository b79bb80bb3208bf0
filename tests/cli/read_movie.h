#pragma once

#include <string>
#include <vector>

#include "picture/read_picture.h"

namespace weft::test {

struct DecodedMovie {
  std::string coding;  ///< Codec, pixel format, range and matrix, such as "h264 yuv420p tv bt709".
  double frames_per_second = 0;
  double seconds = 0;
  std::vector<DecodedPicture> frames;  ///< Taken to be BT.709 of limited range.
};

/// Throws if anything in the file is amiss.
[[nodiscard]] DecodedMovie read_movie(const std::string& path);

}  // namespace weft::test
