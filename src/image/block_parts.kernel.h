#pragma once

// The columns of a block that a target works on at once, a part: a register on a CPU, and on a GPU
// all 16, spread over the first half of a crew. The second half does the same work.
//
//   column_of(part)              that of a Uint's first lane
//   part_bits(mask)              a bit for each column
//   first_of(), last_of()        one column's word
//   straddle<N>(left, right)     the last N columns of `left`, then the first ones of `right`
//   shift_up(), shift_down()     each column by its own amount, from 0 to 32
//   store_chosen()               some columns side by side; may write as much as a whole part
//   load_chosen()                puts them back, and gives the other columns any value

#include "core/crew.h"
#include "core/lane_pairs.h"
#include "image/packed_rows.h"

namespace weft::WEFT_TARGET {

#ifdef __CUDACC__

inline constexpr int part_columns = block_pixels;
WEFT_KERNEL int column_of(int) { return crew_member() % part_columns; }
WEFT_KERNEL unsigned part_bits(Mask mask) { return __ballot_sync(~0U, mask) & 0xffff; }
WEFT_KERNEL std::uint32_t first_of(Uint part) { return __shfl_sync(~0U, part, 0); }
WEFT_KERNEL std::uint32_t last_of(Uint part) { return __shfl_sync(~0U, part, part_columns - 1); }

template <int N>
WEFT_KERNEL Uint straddle(Uint left, Uint right) {
  return __shfl_sync(~0U, column_of(0) < part_columns - N ? right : left,
                     (column_of(0) + part_columns - N) % part_columns);
}

#else

inline constexpr int part_columns = lanes;
WEFT_KERNEL int column_of(int part) { return part * lanes; }
WEFT_KERNEL unsigned part_bits(Mask mask) { return mask_bits(mask); }
WEFT_KERNEL std::uint32_t first_of(Uint part) { return lane(part, 0); }
WEFT_KERNEL std::uint32_t last_of(Uint part) { return lane(part, lanes - 1); }

#if WEFT_LANES == 1
template <int N>
WEFT_KERNEL Uint straddle(Uint left, Uint) {
  return left;
}
#else
template <int N, int... I>
WEFT_KERNEL Uint straddle(Uint left, Uint right, std::integer_sequence<int, I...>) {
  return __builtin_shufflevector(left, right, (lanes - N + I)...);
}
template <int N>
WEFT_KERNEL Uint straddle(Uint left, Uint right) {
  return straddle<N>(left, right, EachLane{});
}
#endif

#endif

#if defined(WEFT_TARGET_AVX512)

WEFT_KERNEL Uint shift_up(Uint a, Uint b) {
  return Uint(_mm512_sllv_epi32(__m512i(a), __m512i(b)));
}
WEFT_KERNEL Uint shift_down(Uint a, Uint b) {
  return Uint(_mm512_srlv_epi32(__m512i(a), __m512i(b)));
}

// Through a register, since AMD's Zen 4 is very slow to compress into memory.
WEFT_KERNEL void store_chosen(std::uint32_t* to, unsigned chosen, Uint part) {
  store(to, _mm512_mask_compress_epi32(__m512i(part), chosen, __m512i(part)));
}
WEFT_KERNEL Uint load_chosen(const std::uint32_t* from, unsigned chosen) {
  const auto words = load<__m512i>(from);
  return Uint(_mm512_mask_expand_epi32(words, chosen, words));
}

#elif defined(WEFT_TARGET_AVX2)

WEFT_KERNEL Uint shift_up(Uint a, Uint b) {
  return Uint(_mm256_sllv_epi32(__m256i(a), __m256i(b)));
}
WEFT_KERNEL Uint shift_down(Uint a, Uint b) {
  return Uint(_mm256_srlv_epi32(__m256i(a), __m256i(b)));
}

/// For each choice of lanes, the lane from which each takes its word.
struct LaneOrders {
  std::uint8_t stored[1 << lanes][lanes], loaded[1 << lanes][lanes];
};
static constexpr LaneOrders lane_orders = [] {
  LaneOrders orders{};
  for (int chosen = 0; chosen < 1 << lanes; ++chosen)
    for (int i = 0, place = 0; i < lanes; ++i)
      if (chosen >> i & 1) {
        orders.stored[chosen][place] = i;
        orders.loaded[chosen][i] = place++;
      }
  return orders;
}();

WEFT_KERNEL Uint reordered(Uint words, const std::uint8_t* order) {
  return Uint(
      _mm256_permutevar8x32_epi32(__m256i(words), _mm256_cvtepu8_epi32(_mm_loadu_si64(order))));
}
WEFT_KERNEL void store_chosen(std::uint32_t* to, unsigned chosen, Uint part) {
  store(to, reordered(part, lane_orders.stored[chosen]));
}
WEFT_KERNEL Uint load_chosen(const std::uint32_t* from, unsigned chosen) {
  return reordered(load<Uint>(from), lane_orders.loaded[chosen]);
}

#else

#if WEFT_LANES == 1
WEFT_KERNEL Uint shift_up(Uint a, Uint b) { return std::uint64_t{a} << b; }
WEFT_KERNEL Uint shift_down(Uint a, Uint b) { return std::uint64_t{a} >> b; }
#else
WEFT_KERNEL Uint shift_up(Uint a, Uint b) { return vshlq_u32(a, Int(b)); }
WEFT_KERNEL Uint shift_down(Uint a, Uint b) { return vshlq_u32(a, -Int(b)); }
#endif

#ifdef __CUDACC__
WEFT_KERNEL int place_among(unsigned chosen) {
  return count_bits(chosen & ((1U << column_of(0)) - 1));
}
WEFT_KERNEL void store_chosen(std::uint32_t* to, unsigned chosen, Uint part) {
  if (chosen >> crew_member() & 1) to[place_among(chosen)] = part;
}
WEFT_KERNEL Uint load_chosen(const std::uint32_t* from, unsigned chosen) {
  return from[place_among(chosen)];
}
#else
WEFT_KERNEL void store_chosen(std::uint32_t* to, unsigned chosen, Uint part) {
  for (int i = 0; i < lanes; to += chosen >> i++ & 1) *to = lane(part, i);
}
WEFT_KERNEL Uint load_chosen(const std::uint32_t* from, unsigned chosen) {
  Uint part{};
  for (int i = 0; i < lanes; from += chosen >> i++ & 1) set_lane(part, i, *from);
  return part;
}
#endif

#endif

/// Baseline x86-64 has no instruction that counts bits.
WEFT_KERNEL int count_chosen(unsigned chosen) {
  return part_columns == 1 ? chosen : count_bits(chosen);
}

}  // namespace weft::WEFT_TARGET
