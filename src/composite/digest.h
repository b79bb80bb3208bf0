#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace weft::composite {

/// A hash of values without padding, to compare them with another rank's, or another frame's.
template <class Values>
[[nodiscard]] std::uint64_t digest(const Values& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace weft::composite
