#include <cuda_runtime.h>

#include <cub/device/device_scan.cuh>
#include <memory>

#include "core/device.h"
#include "core/gpu.h"
#include "weft/error.h"

namespace weft::gpu {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw Error(std::string("GPU: ") + cudaGetErrorString(status));
}

template <class Count>
std::uint64_t scan(Count* values, std::size_t count) {
  if (count == 0) return 0;
  Count last = 0;
  Count before_last = 0;
  copy(&last, values + count - 1, sizeof last);
  std::size_t scratch_bytes = 0;
  check(cub::DeviceScan::ExclusiveSum(nullptr, scratch_bytes, values, values, count));
  const std::unique_ptr<void, void (*)(void*)> scratch(allocate(scratch_bytes), release);
  check(cub::DeviceScan::ExclusiveSum(scratch.get(), scratch_bytes, values, values, count));
  copy(&before_last, values + count - 1, sizeof before_last);
  return std::uint64_t{before_last} + last;
}

}  // namespace

std::string why_unavailable() {
  if (!has_nvidia_driver()) return "this machine has no NVIDIA driver";
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  return status == cudaSuccess ? "" : cudaGetErrorString(status);
}

std::string select(int slot) {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  const int index = slot % count;
  check(cudaSetDevice(index));
  // Freed memory stays in the pool, so that a new isovalue does not wait for the driver.
  cudaMemPool_t pool = nullptr;
  std::uint64_t keep = UINT64_MAX;
  check(cudaDeviceGetDefaultMemPool(&pool, index));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index));
  return properties.name;
}

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMallocAsync(&memory, bytes, nullptr);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw Error("the GPU has no room for another " + std::to_string(bytes >> 20) +
                " MiB\n  Use more GPUs, or --device cpu.");
  }
  check(status);
  return memory;
}

void release(void* memory) noexcept { cudaFreeAsync(memory, nullptr); }

void copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

void fill(void* to, std::uint8_t value, std::size_t bytes) {
  check(cudaMemsetAsync(to, value, bytes));
}

void finish() { check(cudaDeviceSynchronize()); }
void check_launch() { check(cudaGetLastError()); }

std::uint64_t exclusive_scan(std::uint32_t* values, std::size_t count) {
  return scan(values, count);
}
std::uint64_t exclusive_scan(std::uint64_t* values, std::size_t count) {
  return scan(values, count);
}

}  // namespace weft::gpu
