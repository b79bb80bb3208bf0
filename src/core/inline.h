#pragma once

/// For small functions shared by host code and kernels. Always inlined, because a copy compiled for
/// AVX-512 must never be the one that the linker keeps.
#ifdef __CUDACC__
#define WEFT_INLINE __host__ __device__ __forceinline__
#else
#define WEFT_INLINE __attribute__((always_inline)) inline
#endif
