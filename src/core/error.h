#pragma once

#include <fmt/core.h>

#include <utility>

#include "weft/error.h"

namespace weft {

/// Throws an Error. Advice goes on a second line, indented by two spaces.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail_usage(fmt::format_string<Args...> format, Args&&... args) {
  throw UsageError(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace weft
