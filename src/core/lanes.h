#pragma once

// Float, Int, Uint and Mask: SIMD registers on a CPU, single values in a CUDA thread and on the
// scalar target. They take the usual operators, mixed with scalars, and `mask ? a : b`. Combine
// masks with &, | and !. Every operation here rounds alike on all targets.

#include <cstdint>
#include <cstring>

#include "core/vec.h"

#if defined(WEFT_TARGET_AVX512) || defined(WEFT_TARGET_AVX2)
#pragma GCC diagnostic push
#ifndef __clang__
// g++ 12 warns of the deliberately undefined registers in its own intrinsics.
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#elif defined(WEFT_TARGET_NEON)
#include <arm_neon.h>
#endif

#if defined(WEFT_TARGET_AVX512)
#define WEFT_LANES 16
#elif defined(WEFT_TARGET_AVX2)
#define WEFT_LANES 8
#elif defined(WEFT_TARGET_NEON)
#define WEFT_LANES 4
#else
#define WEFT_LANES 1
#endif

// WEFT_KERNEL functions are always inlined; WEFT_KERNEL_CALL is for large ones with several
// callers. WEFT_LAMBDA, after a lambda's parameters, inlines that too.
#ifdef __CUDACC__
#define WEFT_KERNEL __device__ __forceinline__
#define WEFT_KERNEL_CALL __device__ inline
#define WEFT_LAMBDA
#define WEFT_UNROLL _Pragma("unroll")
#define WEFT_UNROLL_PAIRS _Pragma("unroll 2")
#elif defined(WEFT_SANITIZED)  // Inlined and instrumented, a kernel can take 30 minutes to compile.
#define WEFT_KERNEL inline
#define WEFT_KERNEL_CALL inline
#define WEFT_LAMBDA
#define WEFT_UNROLL
#define WEFT_UNROLL_PAIRS
#else
#define WEFT_KERNEL __attribute__((always_inline)) inline
#define WEFT_KERNEL_CALL __attribute__((noinline, unused)) static
#define WEFT_LAMBDA __attribute__((always_inline))
#define WEFT_UNROLL _Pragma("GCC unroll 16")
#define WEFT_UNROLL_PAIRS _Pragma("GCC unroll 2")
#endif

namespace weft::WEFT_TARGET {

inline constexpr int lanes = WEFT_LANES;

template <class To, class From>
WEFT_KERNEL To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// Single values, on every target.
WEFT_KERNEL float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
WEFT_KERNEL float sqrt(float a) { return __builtin_sqrtf(a); }
WEFT_KERNEL float floor(float a) { return __builtin_floorf(a); }
WEFT_KERNEL float abs(float a) { return __builtin_fabsf(a); }
/// Towards zero. The value must fit.
WEFT_KERNEL std::int32_t to_int(float a) { return static_cast<std::int32_t>(a); }
WEFT_KERNEL float to_float(std::int32_t a) { return static_cast<float>(a); }

#ifdef __CUDACC__
WEFT_KERNEL int count_bits(std::uint64_t bits) { return __popcll(bits); }
WEFT_KERNEL int lowest_bit(std::uint64_t bits) { return __ffsll(static_cast<long long>(bits)) - 1; }
#else
WEFT_KERNEL int count_bits(std::uint64_t bits) { return __builtin_popcountll(bits); }
WEFT_KERNEL int lowest_bit(std::uint64_t bits) { return __builtin_ctzll(bits); }
#endif

/// Both give `b` if either is NaN.
template <class T>
WEFT_KERNEL T min(T a, T b) {
  return a < b ? a : b;
}
template <class T>
WEFT_KERNEL T max(T a, T b) {
  return a > b ? a : b;
}

#if WEFT_LANES == 1

using Float = float;
using Int = std::int32_t;
using Uint = std::uint32_t;
using Mask = bool;

template <class T>
WEFT_KERNEL T lane(T value, int) {
  return value;
}
template <class T>
WEFT_KERNEL void set_lane(T& all, int, T value) {
  all = value;
}
WEFT_KERNEL unsigned mask_bits(Mask mask) { return mask; }

#else

using Float = float __attribute__((vector_size(4 * lanes)));
using Int = std::int32_t __attribute__((vector_size(4 * lanes)));
using Uint = std::uint32_t __attribute__((vector_size(4 * lanes)));
using Mask = Int;

template <class Lanes>
WEFT_KERNEL auto lane(Lanes value, int index) {
  return value[index];
}
template <class Lanes, class T>
WEFT_KERNEL void set_lane(Lanes& all, int index, T value) {
  all[index] = value;
}
WEFT_KERNEL Int to_int(Float a) { return __builtin_convertvector(a, Int); }
WEFT_KERNEL Float to_float(Int a) { return __builtin_convertvector(a, Float); }
WEFT_KERNEL Float abs(Float a) { return bit_cast<Float>(bit_cast<Int>(a) & 0x7fffffff); }

#if defined(WEFT_TARGET_AVX512)
WEFT_KERNEL Float fma(Float a, Float b, Float c) { return _mm512_fmadd_ps(a, b, c); }
WEFT_KERNEL Float sqrt(Float a) { return _mm512_sqrt_ps(a); }
WEFT_KERNEL Float floor(Float a) { return _mm512_floor_ps(a); }
WEFT_KERNEL Float min(Float a, Float b) { return _mm512_min_ps(a, b); }
WEFT_KERNEL Float max(Float a, Float b) { return _mm512_max_ps(a, b); }
WEFT_KERNEL unsigned mask_bits(Mask mask) { return _mm512_movepi32_mask(bit_cast<__m512i>(mask)); }
#elif defined(WEFT_TARGET_AVX2)
WEFT_KERNEL Float fma(Float a, Float b, Float c) { return _mm256_fmadd_ps(a, b, c); }
WEFT_KERNEL Float sqrt(Float a) { return _mm256_sqrt_ps(a); }
WEFT_KERNEL Float floor(Float a) { return _mm256_floor_ps(a); }
WEFT_KERNEL Float min(Float a, Float b) { return _mm256_min_ps(a, b); }
WEFT_KERNEL Float max(Float a, Float b) { return _mm256_max_ps(a, b); }
WEFT_KERNEL unsigned mask_bits(Mask mask) { return _mm256_movemask_ps(bit_cast<Float>(mask)); }
#else
WEFT_KERNEL Float fma(Float a, Float b, Float c) { return vfmaq_f32(c, a, b); }
WEFT_KERNEL Float sqrt(Float a) { return vsqrtq_f32(a); }
WEFT_KERNEL Float floor(Float a) { return vrndmq_f32(a); }
WEFT_KERNEL unsigned mask_bits(Mask mask) { return vaddvq_s32(mask & Int{1, 2, 4, 8}); }
#endif

#endif

using Float3 = Vector3<Float>;

WEFT_KERNEL Float splat(float value) { return value - Float{}; }
WEFT_KERNEL Int splat(std::int32_t value) { return value + Int{}; }
WEFT_KERNEL Float3 splat(const Vec3f& v) { return {splat(v.x), splat(v.y), splat(v.z)}; }

/// 0, 1, 2, ...
WEFT_KERNEL Int lane_index() {
  Int index{};
  WEFT_UNROLL
  for (int i = 0; i < lanes; ++i) set_lane(index, i, i);
  return index;
}

WEFT_KERNEL bool any(Mask mask) { return mask_bits(mask) != 0; }
WEFT_KERNEL bool all(Mask mask) { return mask_bits(mask) == (1U << lanes) - 1; }

WEFT_KERNEL Float ceil(Float a) { return -floor(-a); }
WEFT_KERNEL Float lerp(Float a, Float b, Float t) { return fma(b - a, t, a); }
/// NaN becomes `low`.
WEFT_KERNEL Float clamp(Float a, float low, float high) {
  return min(max(a, splat(low)), splat(high));
}

/// Consecutive values, at any alignment.
template <class Lanes>
WEFT_KERNEL Lanes load(const void* from) {
#ifdef __CUDACC__
  return *static_cast<const Lanes*>(from);
#else
  Lanes value;
  memcpy(&value, from, sizeof value);
  return value;
#endif
}
template <class Lanes>
WEFT_KERNEL void store(void* to, Lanes value) {
#ifdef __CUDACC__
  *static_cast<Lanes*>(to) = value;
#else
  memcpy(to, &value, sizeof value);
#endif
}
/// Loads the first `count` lanes, or all if there are fewer. The others are zero.
template <class Lanes>
WEFT_KERNEL Lanes load_first(const void* from, int count) {
  if (count >= lanes) return load<Lanes>(from);
#if defined(WEFT_TARGET_AVX512)
  return bit_cast<Lanes>(_mm512_maskz_loadu_epi32(mask_bits(lane_index() < count), from));
#elif defined(WEFT_TARGET_AVX2)
  return bit_cast<Lanes>(_mm256_maskload_epi32(static_cast<const int*>(from),
                                               bit_cast<__m256i>(lane_index() < count)));
#else
  Uint words{};
  for (int i = 0; i < count; ++i)
    set_lane(words, i, load<std::uint32_t>(static_cast<const char*>(from) + 4 * std::int64_t{i}));
  return bit_cast<Lanes>(words);
#endif
}
/// Stores the first `count` lanes, or all if there are fewer.
template <class Lanes>
WEFT_KERNEL void store_first(void* to, Lanes value, std::int64_t count) {
  if (count >= lanes) return store(to, value);
#if defined(WEFT_TARGET_AVX512)
  _mm512_mask_storeu_epi32(to, mask_bits(lane_index() < static_cast<int>(count)),
                           bit_cast<__m512i>(value));
#else
  for (int i = 0; i < count; ++i)
    store(static_cast<char*>(to) + 4 * std::int64_t{i}, lane(value, i));
#endif
}

/// The 32-bit words `table[index]`. Every lane's index must be valid.
template <class Lanes>
WEFT_KERNEL Lanes gather(const void* table, Int index) {
  // A zeroed destination, under a mask that g++ cannot see through, keeps gathers from chaining.
#if defined(WEFT_TARGET_AVX512)
  __mmask16 every = 0xffff;
  asm("" : "+k"(every));
  return bit_cast<Lanes>(
      _mm512_mask_i32gather_ps(_mm512_setzero_ps(), every, bit_cast<__m512i>(index), table, 4));
#elif defined(WEFT_TARGET_AVX2)
  auto every = bit_cast<Float>(splat(-1));
  asm("" : "+x"(every));
  return bit_cast<Lanes>(_mm256_mask_i32gather_ps(
      _mm256_setzero_ps(), static_cast<const float*>(table), bit_cast<__m256i>(index), every, 4));
#else
  Int words{};
  WEFT_UNROLL
  for (int i = 0; i < lanes; ++i)
    set_lane(words, i,
             load<std::int32_t>(static_cast<const std::int32_t*>(table) + lane(index, i)));
  return bit_cast<Lanes>(words);
#endif
}

}  // namespace weft::WEFT_TARGET
