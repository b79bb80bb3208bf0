#pragma once

#include <string>
#include <vector>

#include "cli/request.h"

namespace weft::cli {

/// The names for a file at each of `steps` times: flow_0000.png, flow_0001.png... for flow.png.
[[nodiscard]] std::vector<std::string> numbered(const std::string& path, std::size_t steps);

/// Throws if `results`, the saved scene or the trace would replace an input or one another, or if
/// the last two could not be written.
void check_outputs(const Request& request, const std::vector<std::string>& results);

/// Throws if loading the inputs has read `output`, as it does a mesh's texture.
void check_not_read(const std::string& output);

}  // namespace weft::cli
