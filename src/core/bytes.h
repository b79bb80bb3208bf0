#pragma once

#include <span>
#include <type_traits>

namespace weft {

/// Writable unless `value` is const.
template <class T>
[[nodiscard]] auto bytes_of(T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
  return std::span<Byte>(reinterpret_cast<Byte*>(&value), sizeof value);
}

}  // namespace weft
