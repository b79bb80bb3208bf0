#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

using Triple = std::array<double, 3>;

/// Where data comes from, and what a file without a header cannot say for itself.
struct DataSpec {
  std::string path;  ///< A file, a folder, "demo", "demo:N", "demo:NXxNYxNZ" or "held:NAME".

  // For raw files only.
  std::optional<std::array<std::int64_t, 3>> dimensions;  ///< Points along x, y, z; x runs fastest.
  std::string type;                                       ///< Such as "uint16" or "float32".
  bool big_endian = false;
  std::int64_t offset = 0;  ///< Bytes before the first value.

  // For any volume; these replace what the file says.
  std::optional<Triple> spacing;
  std::optional<Triple> origin;

  bool operator==(const DataSpec&) const = default;
};

/// Whether `path` names the built-in flow and not a file.
[[nodiscard]] inline bool is_demo(std::string_view path) {
  return path == "demo" || path.starts_with("demo:");
}

/// Whether `path` names what a Situ holds. That stays on the ranks that hold it.
[[nodiscard]] inline bool is_held(std::string_view path) { return path.starts_with("held:"); }

}  // namespace weft
