#pragma once

// Finding the files that make up a volume.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// In any letter case. `extension` is in lower case and may have several dots.
[[nodiscard]] bool has_extension(std::string_view path, std::string_view extension);

/// `stem` + `extension`, in lower or upper case, if that exists.
[[nodiscard]] std::optional<std::string> file_with_extension(const std::string& stem,
                                                             std::string_view extension);

/// The path of the file that `header` calls `name`.
[[nodiscard]] std::string file_beside(const std::string& header, std::string_view name);

/// The files that `header` gives as "slice%03d.raw FIRST LAST STEP", where the numbers count up or
/// down and may be left out from the right. Empty if `text` is not of that form.
[[nodiscard]] std::vector<std::string> numbered_files(const std::string& header,
                                                      std::string_view text,
                                                      std::int64_t default_count);

/// Whether `a` comes before `b` when runs of digits count as numbers: "z9" before "z10".
[[nodiscard]] bool naturally_before(std::string_view a, std::string_view b);

/// The files in `folder`, and in folders up to `depth` below it, in natural order. Hidden ones are
/// left out.
[[nodiscard]] std::vector<std::string> files_in(const std::string& folder, int depth = 0);

}  // namespace weft
