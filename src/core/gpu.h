#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

struct CUstream_st;

/// The calls into CUDA's runtime. Each thread's work is queued in order, and copies wait for it.
namespace weft::gpu {

using Stream = CUstream_st*;

/// The calling thread's own if it drives a Share (core/gpu_share.h), else CUDA's default stream.
[[nodiscard]] Stream stream();

/// Why no GPU can be used, or empty if one can. Starts the driver where there is one, which is
/// slow.
[[nodiscard]] std::string why_unavailable();

/// Makes the calling thread use one of the visible GPUs, in turn by `slot`. Returns its name.
std::string select(int slot);

/// The number of the calling thread's GPU.
[[nodiscard]] int current();
void use(int gpu);
/// For destructors: uses again what current() gave.
void return_to(int gpu) noexcept;

[[nodiscard]] std::size_t free_bytes();
[[nodiscard]] void* allocate(std::size_t bytes);
void release(void* memory) noexcept;
/// Either side may be on the host.
void copy(void* to, const void* from, std::size_t bytes);
void fill(void* to, std::uint8_t value, std::size_t bytes);
/// Waits until the work that this thread has queued is done.
void finish();
#ifdef __CUDACC__
/// Throws if the last kernel could not be started. The caller asks, since each shared library has
/// its own copy of CUDA's runtime.
void check_launch(cudaError_t status = cudaGetLastError());
#endif

/// Host memory that the GPU copies to and from at full speed.
[[nodiscard]] void* allocate_pinned(std::size_t bytes);
void release_pinned(void* memory) noexcept;

/// Unlike that of allocate(), this memory can be used by other GPUs and processes, and by MPI.
[[nodiscard]] void* allocate_shareable(std::size_t bytes);
void release_shareable(void* memory) noexcept;
/// Lets this thread's kernels use such memory on another GPU, if they can.
[[nodiscard]] bool reach(int gpu);

/// By which another process opens shareable memory. Both ways fail by their result.
struct Handle {
  char bytes[64];
};
[[nodiscard]] bool share(void* memory, Handle& handle);
[[nodiscard]] void* open(const Handle& handle);
void close(void* opened) noexcept;

/// See core/scan.h.
std::uint64_t exclusive_scan(std::uint32_t* values, std::size_t count);
std::uint64_t exclusive_scan(std::uint64_t* values, std::size_t count);

}  // namespace weft::gpu
