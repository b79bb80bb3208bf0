#pragma once

#include <string>

#include "io/source.h"

/// What a plugin defines. Readers on heavy libraries live in plugins so that start-up stays
/// instant.
extern "C" void weft_open_source(const weft::DataSpec& spec, weft::Source& source);

namespace weft {

/// Opens `spec` with lib/weft/<plugin>.so. `library` is what a build needs to have that plugin.
[[nodiscard]] Source open_with_plugin(const std::string& plugin, const std::string& library,
                                      const DataSpec& spec);

}  // namespace weft
