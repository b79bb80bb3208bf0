#pragma once

// The results of `info`, `bench` and `plan`, for people or as JSON.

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

[[nodiscard]] std::string plan_report(const PlanResult& result, const Request& request);

}  // namespace weft::cli
