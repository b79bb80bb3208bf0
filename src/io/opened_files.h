#pragma once

// Readers say here what they use; weft/input_files.h answers from that.

#include <string>

namespace weft {

/// Call it before reading, so that a change during the reading is noticed.
void remember_opened(const std::string& path);

/// For a folder whose entries are data, such as time steps or slices.
void remember_listed(const std::string& folder);

}  // namespace weft
