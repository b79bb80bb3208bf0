#pragma once

// Moving words between lanes and memory.

#include <utility>

#include "core/lanes.h"

namespace weft::WEFT_TARGET {

WEFT_KERNEL Uint to_uint(Int a) { return bit_cast<Uint>(a); }
WEFT_KERNEL Int to_signed(Uint a) { return bit_cast<Int>(a); }
WEFT_KERNEL Mask lanes_below(int count) { return lane_index() < count; }

#if WEFT_LANES == 1

WEFT_KERNEL int first_set(unsigned) { return 0; }

/// `table[index]`, where an entry is three words.
template <class Lanes>
WEFT_KERNEL Vector3<Lanes> gather_triples(const void* table, Int index) {
  const Lanes* entry = static_cast<const Lanes*>(table) + 3 * std::int64_t{index};
  return {entry[0], entry[1], entry[2]};
}

#else

WEFT_KERNEL int first_set(unsigned bits) { return __builtin_ctz(bits); }

/// In every four lanes, picks from the four of `a` (0 to 3) and the four of `b` (4 to 7).
template <int... picks, int... index>
WEFT_KERNEL Float shuffle_fours(Float a, Float b, std::integer_sequence<int, index...>) {
  constexpr int from[] = {(picks / 4 * lanes + picks % 4)...};
  return __builtin_shufflevector(a, b, (index / 4 * 4 + from[index % 4])...);
}
template <int... picks>
WEFT_KERNEL Float shuffle_fours(Float a, Float b) {
  return shuffle_fours<picks...>(a, b, std::make_integer_sequence<int, lanes>{});
}

/// Fills lanes 4 * i to 4 * i + 3 from the address `source(i)`.
template <class Source>
WEFT_KERNEL Float load_fours(const Source& source) {
#if defined(WEFT_TARGET_AVX512)
  __m512 all = _mm512_broadcast_f32x4(load<__m128>(source(0)));
  all = _mm512_insertf32x4(all, load<__m128>(source(1)), 1);
  all = _mm512_insertf32x4(all, load<__m128>(source(2)), 2);
  return _mm512_insertf32x4(all, load<__m128>(source(3)), 3);
#elif defined(WEFT_TARGET_AVX2)
  return _mm256_set_m128(load<__m128>(source(1)), load<__m128>(source(0)));
#else
  return load<Float>(source(0));
#endif
}

/// `table[index]`, where an entry is three words. A load a lane and a transposition are several
/// times faster than three gathers. The fourth word may lie in a Buffer's padding.
template <class Lanes>
WEFT_KERNEL Vector3<Lanes> gather_triples(const void* table, Int index) {
  std::uint32_t words[lanes];
  store(words, index + index + index);
  asm("" : "+m"(words));  // Reloading is faster than extracting lanes.
  Float rows[4];
  WEFT_UNROLL
  for (int row = 0; row < 4; ++row)
    rows[row] = load_fours(
        [&](int four) { return static_cast<const float*>(table) + words[4 * four + row]; });
  const Float xy01 = shuffle_fours<0, 4, 1, 5>(rows[0], rows[1]);
  const Float xy23 = shuffle_fours<0, 4, 1, 5>(rows[2], rows[3]);
  const Float z01 = shuffle_fours<2, 6, 3, 7>(rows[0], rows[1]);
  const Float z23 = shuffle_fours<2, 6, 3, 7>(rows[2], rows[3]);
  return {bit_cast<Lanes>(shuffle_fours<0, 1, 4, 5>(xy01, xy23)),
          bit_cast<Lanes>(shuffle_fours<2, 3, 6, 7>(xy01, xy23)),
          bit_cast<Lanes>(shuffle_fours<0, 1, 4, 5>(z01, z23))};
}

/// Moves the lanes named by `bits` to the front. The rest hold anything.
WEFT_KERNEL Int compress(Int values, unsigned bits) {
#if defined(WEFT_TARGET_AVX512)
  const auto words = bit_cast<__m512i>(values);
  return bit_cast<Int>(_mm512_mask_compress_epi32(words, bits, words));
#else
  struct Sources {
    std::uint32_t nibbles[1 << lanes]{};
    constexpr Sources() {
      for (unsigned set = 0; set < 1U << lanes; ++set)
        for (int from = lanes - 1; from >= 0; --from)
          if (set >> from & 1) nibbles[set] = nibbles[set] << 4 | from;
    }
  };
  static constexpr Sources table;
  const Uint sources = (table.nibbles[bits] + Uint{}) >> to_uint(lane_index() * 4);
#if defined(WEFT_TARGET_AVX2)
  return bit_cast<Int>(
      _mm256_permutevar8x32_epi32(bit_cast<__m256i>(values), bit_cast<__m256i>(sources)));
#else
  const Uint bytes = (sources & 3) * 0x04040404 + 0x03020100;
  return bit_cast<Int>(vqtbl1q_u8(bit_cast<uint8x16_t>(values), bit_cast<uint8x16_t>(bytes)));
#endif
#endif
}

#endif

/// Lane `index` in all lanes.
template <class Lanes>
WEFT_KERNEL Lanes spread(const Lanes& values, int index) {
  return lane(values, index) - Lanes{};
}

/// Combines all lanes with `pick`, whose order must not matter.
template <class Lanes, class Pick>
WEFT_KERNEL auto reduce(Lanes values, [[maybe_unused]] const Pick& pick) {
#if WEFT_LANES > 1
  const auto fold = [&]<int step, int... index>(std::integer_sequence<int, index...>) {
    values = pick(values, __builtin_shufflevector(values, values, (index ^ step) % lanes...));
  };
  constexpr auto indices = std::make_integer_sequence<int, lanes>{};
  if (lanes > 8) fold.template operator()<8>(indices);
  if (lanes > 4) fold.template operator()<4>(indices);
  fold.template operator()<2>(indices);
  fold.template operator()<1>(indices);
#endif
  return lane(values, 0);
}
template <class Lanes>
WEFT_KERNEL auto least(Lanes values) {
  return reduce(values, [](Lanes a, Lanes b) { return min(a, b); });
}
template <class Lanes>
WEFT_KERNEL auto greatest(Lanes values) {
  return reduce(values, [](Lanes a, Lanes b) { return max(a, b); });
}

}  // namespace weft::WEFT_TARGET
