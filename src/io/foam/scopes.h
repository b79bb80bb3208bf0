#pragma once

#include <span>
#include <string_view>

#include "io/foam/dictionary.h"

namespace weft::foam {

/// Whether a quoted key may stand for a name.
enum class Patterns { ignore, match };

/// The entry that a macro names, or null. `scopes` are the open dictionaries, outermost first.
/// It takes `a`, `a.b`, `..a` and `:a.b`, and the newer `a/b`, `../a`, `/a/b` and `!a/b`.
[[nodiscard]] const Entry* look_up(std::span<Entry* const> scopes, std::string_view name,
                                   Patterns patterns);

}  // namespace weft::foam
