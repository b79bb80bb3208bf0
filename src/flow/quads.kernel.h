#pragma once

// Lanes of scattered 16-byte records: a plain load for each, then a transposition. That is several
// times faster than four gathers.

#include "core/lane_pairs.h"

namespace weft::WEFT_TARGET {

struct alignas(lanes == 1 ? 16 : sizeof(Float)) Quad {
  Float3 xyz;
  Float w;
};

#if WEFT_LANES == 1

/// The record at `address(lane)` for each lane. It is aligned to 16 bytes.
template <class Address>
WEFT_KERNEL Quad fetch_quads(const Address& address) {
  return load<Quad>(address(0));
}
/// The same for three floats at any alignment. Four bytes more must be readable.
template <class Address>
WEFT_KERNEL Float3 fetch_triples(const Address& address) {
  return load<Float3>(address(0));
}
template <class Address>
WEFT_KERNEL void store_quads(const Address& address, const Quad& quad, Mask which) {
  if (which) store(address(0), quad);
}

#else

using Record = VectorOf<float, 4>::Type;

/// The records of lanes `first`, `first` + 4 and so on. Left to itself, g++ would not insert them
/// straight from memory.
template <class Address>
WEFT_KERNEL Float fetch_row(const Address& address, int first) {
  const auto record = [&](int i) WEFT_LAMBDA { return load<Record>(address(first + 4 * i)); };
#if defined(WEFT_TARGET_AVX512)
  const Float two = _mm512_insertf32x4(_mm512_castps128_ps512(record(0)), record(1), 1);
  return _mm512_insertf32x4(_mm512_insertf32x4(two, record(2), 2), record(3), 3);
#elif defined(WEFT_TARGET_AVX2)
  return _mm256_insertf128_ps(_mm256_castps128_ps256(record(0)), record(1), 1);
#else
  return record(0);
#endif
}

/// Within each four lanes: the lower or upper halves of `a` and `b`, `Run` lanes of each in turn.
template <int Half, int Run, int... I>
WEFT_KERNEL Float zip(Float a, Float b, std::integer_sequence<int, I...>) {
  return __builtin_shufflevector(
      a, b, (I / 4 * 4 + 2 * Half + (Run == 1 ? I % 4 / 2 : I % 2) + I / Run % 2 * lanes)...);
}

WEFT_KERNEL Quad transposed(Float a, Float b, Float c, Float d) {
  constexpr EachLane each;
  const Float ab_low = zip<0, 1>(a, b, each), ab_high = zip<1, 1>(a, b, each);
  const Float cd_low = zip<0, 1>(c, d, each), cd_high = zip<1, 1>(c, d, each);
  return {{zip<0, 2>(ab_low, cd_low, each), zip<1, 2>(ab_low, cd_low, each),
           zip<0, 2>(ab_high, cd_high, each)},
          zip<1, 2>(ab_high, cd_high, each)};
}

template <class Address>
WEFT_KERNEL Quad fetch_quads(const Address& address) {
  return transposed(fetch_row(address, 0), fetch_row(address, 1), fetch_row(address, 2),
                    fetch_row(address, 3));
}
template <class Address>
WEFT_KERNEL Float3 fetch_triples(const Address& address) {
  return fetch_quads(address).xyz;
}
template <class Address>
WEFT_KERNEL void store_quads(const Address& address, const Quad& quad, Mask which) {
  const Quad mixed = transposed(quad.xyz.x, quad.xyz.y, quad.xyz.z, quad.w);
  const Float rows[4]{mixed.xyz.x, mixed.xyz.y, mixed.xyz.z, mixed.w};
  for (unsigned bits = mask_bits(which); bits != 0; bits &= bits - 1) {
    const int i = lowest_bit(bits);
    store(address(i), load<Record>(reinterpret_cast<const Record*>(&rows[i % 4]) + i / 4));
  }
}

#endif

}  // namespace weft::WEFT_TARGET
