#pragma once

#include "core/kernel.h"
#include "extract/cells/views.h"

namespace weft::WEFT_TARGET {

/// Writes `value` if the word is 0. Returns the word as it was.
WEFT_KERNEL std::uint32_t atomic_claim(std::uint32_t* at, std::uint32_t value) {
#ifdef __CUDACC__
  return atomicCAS(at, 0U, value);
#else
  std::uint32_t seen = atomic_load(at);
  if (seen == 0)
    __atomic_compare_exchange_n(at, &seen, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return seen;
#endif
}

WEFT_KERNEL void prefetch([[maybe_unused]] const void* at) {
#ifndef __CUDACC__
  __builtin_prefetch(at);
#endif
}

WEFT_KERNEL std::uint64_t bit_of(std::uint64_t index) {
  return std::uint64_t{1} << index % word_bits;
}

/// Safe from any number of threads.
WEFT_KERNEL void add_member(const IndexBits& set, std::uint32_t index) {
  std::uint64_t* word = set.words + index / word_bits;
#ifdef __CUDACC__
  atomicOr(reinterpret_cast<unsigned long long*>(word), bit_of(index));
#else
  if (!(__atomic_load_n(word, __ATOMIC_RELAXED) & bit_of(index)))
    __atomic_fetch_or(word, bit_of(index), __ATOMIC_RELAXED);
#endif
}

WEFT_KERNEL bool has_member(const IndexBits& set, std::uint32_t index) {
  return (set.words[index / word_bits] & bit_of(index)) != 0;
}

WEFT_KERNEL std::uint32_t rank_in(const IndexBits& set, std::uint32_t index) {
  return set.ranks[index / word_bits] +
         count_bits(set.words[index / word_bits] & (bit_of(index) - 1));
}

/// One of some Stints.
struct Stint {
  std::uint32_t begin, end;
  std::uint32_t first_owned, owned;

  WEFT_KERNEL Stint(const Stints& all, std::int64_t index) {
    const auto part = [&](std::uint64_t whole, std::int64_t parts) WEFT_LAMBDA {
      return static_cast<std::uint32_t>(whole * parts / all.count);
    };
    begin = part(all.elements, index), end = part(all.elements, index + 1);
    first_owned = part(all.sums, index), owned = part(all.sums, index + 1) - first_owned;
  }

  [[nodiscard]] WEFT_KERNEL bool owns(std::uint32_t sum) const { return sum - first_owned < owned; }
  /// Returns the part that it added to, as it was.
  template <class Word>
  WEFT_KERNEL Word add(SplitSum<Word>* sums, std::uint32_t sum, Word amount) const {
    if (!owns(sum)) return atomic_add(&sums[sum].by_others, amount);
    return (sums[sum].by_owner += amount) - amount;
  }
};

/// A face's points.
struct Ring {
  const std::uint32_t* points;
  std::uint32_t size;

  [[nodiscard]] WEFT_KERNEL std::uint32_t after(std::uint32_t corner) const {
    return corner + 1 == size ? 0 : corner + 1;
  }
};

WEFT_KERNEL Ring ring_of(const FacesView& faces, std::uint32_t face) {
  return {faces.points + faces.starts[face], faces.starts[face + 1] - faces.starts[face]};
}

/// The order that settles every choice which numbering would otherwise settle.
template <class T>
WEFT_KERNEL bool precedes(const Vector3<T>& a, const Vector3<T>& b) {
  return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

template <class T>
WEFT_KERNEL int longest_axis(const Vector3<T>& v) {
  const T x = max(v.x, -v.x);
  const T y = max(v.y, -v.y);
  const T z = max(v.z, -v.z);
  return x >= y && x >= z ? 0 : y >= z ? 1 : 2;
}

}  // namespace weft::WEFT_TARGET
