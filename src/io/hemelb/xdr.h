#pragma once

// XDR, in which HemeLB writes: big-endian items, each a multiple of four bytes.

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/error.h"

namespace weft::hemelb {

/// Every file starts with the first, then the one of its kind, then a version.
inline constexpr std::uint32_t magic = 0x686C6221;
inline constexpr std::uint32_t extracted_magic = 0x78747204;
inline constexpr std::uint32_t geometry_magic = 0x676D7904;
inline constexpr std::uint32_t offsets_magic = 0x6F666604;

/// For a type of four or eight bytes.
template <class T>
[[nodiscard]] T xdr_value(const std::byte* at) {
  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t> bits;
  std::memcpy(&bits, at, sizeof bits);
  if constexpr (std::endian::native == std::endian::little)
    bits = sizeof(T) == 4 ? __builtin_bswap32(bits) : __builtin_bswap64(bits);
  return std::bit_cast<T>(bits);
}

/// Reads items one after another.
class XdrCursor {
 public:
  /// `overrun` is the error for an item beyond the bytes. Both are borrowed.
  XdrCursor(std::span<const std::byte> bytes, std::string_view overrun)
      : rest_(bytes), overrun_(overrun) {}
  XdrCursor(std::string_view bytes, std::string_view overrun)
      : XdrCursor(std::as_bytes(std::span(bytes)), overrun) {}

  template <class T = std::uint32_t>
  T next() {
    return xdr_value<T>(take(sizeof(T)));
  }
  std::string text() {
    const std::size_t length = next();
    return {reinterpret_cast<const char*>(take((length + 3) / 4 * 4)), length};
  }
  const std::byte* take(std::size_t bytes) {
    if (bytes > rest_.size()) fail("{}", overrun_);
    return std::exchange(rest_, rest_.subspan(bytes)).data();
  }
  [[nodiscard]] std::size_t left() const { return rest_.size(); }

 private:
  std::span<const std::byte> rest_;
  std::string_view overrun_;
};

}  // namespace weft::hemelb
