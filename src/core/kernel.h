#pragma once

// What a kernel file includes. A kernel is a plain struct of arguments, its job, and a
// specialisation of run() that does one item of it:
//
//   namespace weft::WEFT_TARGET {
//   template <>
//   WEFT_KERNEL void run(const DoubleJob& job, std::int64_t item) { job.values[item] *= 2; }
//   WEFT_EXPORT_JOB(DoubleJob);
//   }
//
// The file is compiled once per target; host code calls launch(). Kernels neither allocate nor
// throw and use no standard containers or algorithms, whose out-of-line copies would leak across
// targets.

#include <cstdint>

#include "core/gpu.h"
#include "core/gpu_simulated.h"
#include "core/lanes.h"

#define WEFT_EXPORT_JOB(Job) template void run_items(const Job&, std::int64_t, std::int64_t)

namespace weft::WEFT_TARGET {

template <class Job>
WEFT_KERNEL void run(const Job& job, std::int64_t item);

#ifdef __CUDACC__

inline constexpr int warp_threads = 32;

/// See core/crew.h.
template <class Job>
inline constexpr int threads_an_item = 1;
template <class Job>
requires(Job::by_crews) inline constexpr int threads_an_item<Job> = warp_threads;

template <class Job>
__global__ void run_threads(const __grid_constant__ Job job, std::int64_t begin, std::int64_t end) {
  const std::int64_t thread = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::int64_t item = begin + thread / threads_an_item<Job>;
  if (item < end) run(job, item);
}

template <class Job>
void run_items(const Job& job, std::int64_t begin, std::int64_t end) {
  if (begin >= end) return;
  constexpr int block = 128;
  const std::int64_t threads = (end - begin) * threads_an_item<Job>;
  const auto blocks = static_cast<unsigned>((threads + block - 1) / block);
  run_threads<<<blocks, block, 0, gpu::stream()>>>(job, begin, end);
  gpu::check_launch();
}

WEFT_KERNEL std::uint32_t atomic_load(const volatile std::uint32_t* at) { return *at; }

// Each returns the value before.
WEFT_KERNEL std::uint32_t atomic_add(std::uint32_t* at, std::uint32_t amount) {
  return atomicAdd(at, amount);
}
WEFT_KERNEL std::uint64_t atomic_add(std::uint64_t* at, std::uint64_t amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(at), amount);
}
WEFT_KERNEL std::uint32_t atomic_max(std::uint32_t* at, std::uint32_t value) {
  return atomicMax(at, value);
}
WEFT_KERNEL std::uint64_t atomic_max(std::uint64_t* at, std::uint64_t value) {
  return atomicMax(reinterpret_cast<unsigned long long*>(at), value);
}

#else

template <class Job>
void run_items(const Job& job, std::int64_t begin, std::int64_t end) {
#ifdef WEFT_TARGET_CUDA
  const gpu::Visit visit(job);
  // Backwards, since a GPU keeps no order.
  for (std::int64_t item = end - 1; item >= begin; --item) run(job, item);
#else
  for (std::int64_t item = begin; item < end; ++item) run(job, item);
#endif
}

WEFT_KERNEL std::uint32_t atomic_load(const std::uint32_t* at) {
  return __atomic_load_n(at, __ATOMIC_RELAXED);
}

// Each returns the value before.
template <class Word>
WEFT_KERNEL Word atomic_add(Word* at, Word amount) {
  return __atomic_fetch_add(at, amount, __ATOMIC_RELAXED);
}
template <class Word>
WEFT_KERNEL Word atomic_max(Word* at, Word value) {
  Word seen = __atomic_load_n(at, __ATOMIC_RELAXED);
  while (seen < value &&
         !__atomic_compare_exchange_n(at, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return seen;
}

#endif

}  // namespace weft::WEFT_TARGET
