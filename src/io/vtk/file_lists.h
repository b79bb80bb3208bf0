#pragma once

// The XML files that only name others: parallel files, multiblocks and collections.

#include <span>

#include "io/series/timeline.h"

namespace weft {

/// Whether an XML file of this type has pieces or blocks in other files.
[[nodiscard]] bool lists_files(std::string_view xml_type);

/// Replaces each such file, as told by its extension, with the files that it names.
[[nodiscard]] std::vector<ListedFile> leaves_of(std::span<const ListedFile> files);
/// The same for one such file, whatever it is called.
[[nodiscard]] std::vector<ListedFile> leaves_in(const std::string& path);

/// For a .pvd.
[[nodiscard]] Timeline read_collection(const std::string& path);

}  // namespace weft
