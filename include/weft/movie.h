#pragma once

#include <memory>
#include <string>

#include "weft/picture.h"

namespace weft {

struct MovieFormat {
  int width = 0;  ///< An odd side gets its last row or column twice, as H.264 needs even ones.
  int height = 0;
  double frames_per_second = 24;
};

/// An MP4 file in the making. It appears whole, at finish(), or not at all. No frames are held
/// back, so finish() is quick.
class Movie {
 public:
  virtual ~Movie() = default;

  /// The picture has the movie's size. Alpha is ignored.
  virtual void add(const Picture& picture) = 0;
  /// Called once, after at least one add().
  virtual void finish() = 0;
};

/// Whether `path` ends in .mp4.
[[nodiscard]] bool is_movie_path(const std::string& path);

/// Throws if the file could not be written, or this build has no encoder.
[[nodiscard]] std::unique_ptr<Movie> create_movie(const std::string& path,
                                                  const MovieFormat& format);

}  // namespace weft
