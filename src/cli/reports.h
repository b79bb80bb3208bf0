#pragma once

// The results of `info` and `bench`, for people or as JSON.

#include <string>
#include <vector>

#include "cli/request.h"

namespace weft::cli {

struct Described {
  std::string path;
  Description description;
};

/// As JSON: an object for one input, a list of them for several.
[[nodiscard]] std::string info_report(const std::vector<Described>& inputs, bool json);

[[nodiscard]] std::string bench_report(const Timings& timings, const Request& request, int frames,
                                       int ranks);

}  // namespace weft::cli
