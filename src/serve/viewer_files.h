#pragma once

#include <span>
#include <string_view>

namespace weft::serve {

struct ViewerFile {
  std::string_view name;  ///< Within viewer/.
  std::string_view content;
};

/// The build puts them into the program.
[[nodiscard]] std::span<const ViewerFile> viewer_files();

}  // namespace weft::serve
