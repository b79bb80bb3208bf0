#include <algorithm>
#include <filesystem>

#include "core/error.h"
#include "core/names.h"
#include "io/movie/mp4.h"
#include "io/plugin.h"

namespace weft {

bool is_movie_path(const std::string& path) { return lower_case(path).ends_with(".mp4"); }

std::unique_ptr<Movie> create_movie(const std::string& path, const MovieFormat& format) {
  constexpr int longest_side = 16384;
  const auto [shorter, longer] = std::minmax(format.width, format.height);
  if (shorter < 1 || longer > longest_side)
    fail_usage("cannot write {}: a movie cannot be {}x{}\n  Each side has from 1 to {} pixels.",
               path, format.width, format.height, longest_side);
  if (!(format.frames_per_second >= 0.01 && format.frames_per_second <= 1000))
    fail_usage("cannot write {}: a movie has from 0.01 to 1000 frames a second, not {}", path,
               format.frames_per_second);
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored))
    fail("cannot write {}: an MP4 needs a regular file, as its index is written last", path);

  void* entry = plugin_entry("mp4", "weft_create_movie", "FFmpeg", "write " + path);
  std::unique_ptr<Movie> movie;
  reinterpret_cast<decltype(&weft_create_movie)>(entry)(path, format, movie);
  return movie;
}

}  // namespace weft
