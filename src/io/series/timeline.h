#pragma once

// Which files hold the data at each time. None of them has been opened.

#include <functional>
#include <string>
#include <vector>

namespace weft {

struct ListedFile {
  std::string path;
  std::vector<std::string> blocks;  ///< The names of those around it, from the outermost.
  bool like_previous = false;       ///< It is a further piece of the same data, with its fields.
};

struct Timeline {
  std::vector<double> times;                   ///< Ascending; empty for data without time.
  std::vector<std::vector<ListedFile>> steps;  ///< One for each time, and at least one.
};

using TimelineReader = std::function<Timeline()>;

/// For ParaView's JSON list of files and times.
[[nodiscard]] Timeline read_series_file(const std::string& path);

}  // namespace weft
