#pragma once

// Loops over the plain arrays that readers and writers pass around.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>

#include "core/tasks.h"
#include "data/field.h"

namespace weft {

static_assert(std::endian::native == std::endian::little, "the file formats' code assumes this");

/// Calls `body(i)` on threads for each i below `count`. Each call should be light work.
template <class Body>
void for_each_index(std::size_t count, const Body& body) {
  parallel_for(static_cast<std::int64_t>(count), 1 << 15, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

/// A value at any alignment.
template <class T>
[[nodiscard]] T load_value(const void* from, bool big_endian = false) {
  std::array<char, sizeof(T)> bytes;
  std::memcpy(bytes.data(), from, sizeof(T));
  if (big_endian) std::reverse(bytes.begin(), bytes.end());
  return std::bit_cast<T>(bytes);
}

/// Whatever is not a possible index becomes one that fails every range check.
template <class T>
[[nodiscard]] std::uint32_t to_index(T value) {
  if constexpr (std::is_integral_v<T>) {
    const auto wide = static_cast<std::uint64_t>(static_cast<std::int64_t>(value + 0LL));
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(wide, UINT32_MAX));
  } else {
    return value >= 0 && value < 4e9 ? static_cast<std::uint32_t>(value) : UINT32_MAX;
  }
}

/// Converts packed values of `type`; to std::uint32_t as by to_index().
template <class To>
void convert_values(ValueType type, std::span<const std::byte> bytes, To* out) {
  with_type(type, [&]<class T>(T) {
    for (std::size_t i = 0; i < bytes.size() / sizeof(T); ++i) {
      const T value = load_value<T>(&bytes[i * sizeof(T)]);
      if constexpr (std::is_same_v<To, std::uint32_t>)
        out[i] = to_index(value);
      else
        out[i] = static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): it is a number
    }
  });
}

/// From a colour channel that runs from 0 to 1.
[[nodiscard]] inline std::uint8_t to_channel(double value) {
  return value > 0 ? static_cast<std::uint8_t>(std::lround(std::min(value, 1.0) * 255)) : 0;
}

[[nodiscard]] inline Field make_field(const FieldInfo& info, std::size_t elements) {
  return {info, Buffer<std::byte>(elements * info.bytes_per_element())};
}

/// Replaces `values`, unless absent, by its items `sources`; an item is `width` values.
template <class T>
void select_items(Buffer<T>& values, std::span<const std::uint32_t> sources,
                  std::size_t width = 1) {
  if (values.empty()) return;
  Buffer<T> selected(sources.size() * width);
  for_each_index(sources.size(), [&](std::size_t i) {
    std::copy_n(&values[sources[i] * width], width, &selected[i * width]);
  });
  values = std::move(selected);
}

inline void select_items(Field& field, std::span<const std::uint32_t> sources) {
  select_items(field.values, sources, field.info.bytes_per_element());
}

}  // namespace weft
