#pragma once

#include <filesystem>
#include <string>

#include "io/source.h"

/// What a plugin defines. Readers on heavy libraries live in plugins so that start-up stays
/// instant.
extern "C" void weft_open_source(const weft::DataSpec& spec, weft::Source& source);

namespace weft {

/// lib/weft of the tree that this code was loaded from, wherever the program itself is.
[[nodiscard]] std::filesystem::path plugin_folder();

/// A function of lib/weft/<plugin>.so. `library` is what a build needs to have that plugin, and
/// errors begin with "cannot <task>".
[[nodiscard]] void* plugin_entry(const std::string& plugin, const char* function,
                                 const std::string& library, const std::string& task);

/// Opens `spec` with a plugin's weft_open_source().
[[nodiscard]] Source open_with_plugin(const std::string& plugin, const std::string& library,
                                      const DataSpec& spec);

}  // namespace weft
