#pragma once

// Lanes of 64-bit records, such as a 16-bit pixel or two neighbouring floats, held as two words.
//
// Scattered records are fetched by plain loads: gather instructions are slower than that on AMD
// cores and on Intel cores with current microcode, and stop at 32-bit offsets.

#include <utility>

#include "core/lanes.h"

namespace weft::WEFT_TARGET {

struct Words {
  Int first, second;
};

#if WEFT_LANES == 1

/// From the records as two vectors hold them in memory, and back.
WEFT_KERNEL Words split(Int low, Int high) { return {low, high}; }
WEFT_KERNEL Words join(const Words& words) { return words; }

WEFT_KERNEL Words load_pairs(const void* from) {
  const auto record = load<std::uint64_t>(from);
  return {static_cast<Int>(record), static_cast<Int>(record >> 32)};
}
WEFT_KERNEL void store_pairs(void* to, const Words& words) {
  store(to, std::uint64_t{static_cast<Uint>(words.second)} << 32 | static_cast<Uint>(words.first));
}
/// The record at `address(lane)` for each lane.
template <class Address>
WEFT_KERNEL Words fetch_pairs(const Address& address) {
  return load_pairs(address(0));
}

#else

template <class T, int Count>
struct VectorOf {
  typedef T Type __attribute__((vector_size(sizeof(T) * Count)));
};

template <int... I>
WEFT_KERNEL Words split_records(Int low, Int high, std::integer_sequence<int, I...>) {
  return {__builtin_shufflevector(low, high, (2 * I)...),
          __builtin_shufflevector(low, high, (2 * I + 1)...)};
}
template <int From, int... I>
WEFT_KERNEL Int join_records(const Words& words, std::integer_sequence<int, I...>) {
  return __builtin_shufflevector(words.first, words.second, (From + I / 2 + I % 2 * lanes)...);
}
/// The values of type T at `address(From)`, `address(From + 1)` and so on.
template <class T, int From, class Address, int... I>
WEFT_KERNEL auto fetch_each(const Address& address, std::integer_sequence<int, I...>) {
  return typename VectorOf<T, sizeof...(I)>::Type{load<T>(address(From + I))...};
}

using EachLane = std::make_integer_sequence<int, lanes>;

WEFT_KERNEL Words split(Int low, Int high) { return split_records(low, high, EachLane{}); }
WEFT_KERNEL Words join(const Words& words) {
  return {join_records<0>(words, EachLane{}), join_records<lanes / 2>(words, EachLane{})};
}

WEFT_KERNEL Words load_pairs(const void* from) {
  return split(load<Int>(from), load<Int>(static_cast<const char*>(from) + sizeof(Int)));
}
WEFT_KERNEL void store_pairs(void* to, const Words& words) {
  const Words records = join(words);
  store(to, records.first);
  store(static_cast<char*>(to) + sizeof(Int), records.second);
}
/// The record at `address(lane)` for each lane.
template <class Address>
WEFT_KERNEL Words fetch_pairs(const Address& address) {
  constexpr std::make_integer_sequence<int, lanes / 2> half;
  return split(bit_cast<Int>(fetch_each<double, 0>(address, half)),
               bit_cast<Int>(fetch_each<double, lanes / 2>(address, half)));
}

#endif

/// Stores the first `count` records, or all if there are fewer.
WEFT_KERNEL void store_first_pairs(void* to, const Words& words, int count) {
  if (count >= lanes) return store_pairs(to, words);
  auto* word = static_cast<std::int32_t*>(to);
  for (int i = 0; i < count; ++i) {
    store(word++, lane(words.first, i));
    store(word++, lane(words.second, i));
  }
}

}  // namespace weft::WEFT_TARGET
