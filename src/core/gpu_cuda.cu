#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

#include <bit>
#include <cub/device/device_scan.cuh>
#include <memory>

#include "core/device.h"
#include "core/gpu_backend.h"
#include "core/gpu_cards.h"
#include "weft/error.h"

namespace weft::gpu {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw Error(std::string("GPU: ") + cudaGetErrorString(status));
}

/// For calls that may fail: the next kernel's launch would otherwise report their error.
bool succeeded(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
  return status == cudaSuccess;
}

bool had_room(cudaError_t status) {
  if (!succeeded(status) && status == cudaErrorMemoryAllocation) return false;
  check(status);
  return true;
}

template <class Count>
std::uint64_t scan(Count* values, std::size_t count) {
  if (count == 0) return 0;
  Count last = 0;
  Count before_last = 0;
  copy(&last, values + count - 1, sizeof last);
  std::size_t scratch_bytes = 0;
  check(cub::DeviceScan::ExclusiveSum(nullptr, scratch_bytes, values, values, count, stream()));
  const std::unique_ptr<void, void (*)(void*)> scratch(allocate(scratch_bytes), release);
  check(
      cub::DeviceScan::ExclusiveSum(scratch.get(), scratch_bytes, values, values, count, stream()));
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

std::vector<Card> visible_cards() {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  std::vector<Card> cards;
  for (int gpu = 0; gpu < count; ++gpu) {
    cudaDeviceProp properties{};
    int mode = cudaComputeModeDefault;
    check(cudaGetDeviceProperties(&properties, gpu));
    check(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, gpu));
    const auto uuid = std::bit_cast<Uuid>(properties.uuid);
    const std::uint64_t free = managed_free_bytes(uuid).value_or(properties.totalGlobalMem);
    cards.push_back({uuid, mode == cudaComputeModeProhibited ? 0 : free, properties.name});
  }
  return cards;
}

int current() {
  int gpu = 0;
  check(cudaGetDevice(&gpu));
  return gpu;
}

void use(int gpu) { check(cudaSetDevice(gpu)); }
void return_to(int gpu) noexcept { cudaSetDevice(gpu); }

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

void copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
  finish();
}

void fill(void* to, std::uint8_t value, std::size_t bytes) {
  check(cudaMemsetAsync(to, value, bytes, stream()));
}

void finish() { check(cudaStreamSynchronize(stream())); }
void check_launch(cudaError_t status) { check(status); }

void* allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable));
  return memory;
}

void release_pinned(void* memory) noexcept { cudaFreeHost(memory); }

void* allocate_shareable(std::size_t bytes) {
  // Smaller blocks would share a page, and so a handle, with other allocations.
  constexpr std::size_t page = std::size_t{2} << 20;
  const std::size_t whole_pages = (bytes + page - 1) / page * page;
  void* memory = nullptr;
  if (succeeded(cudaMalloc(&memory, whole_pages))) return memory;
  finish();
  backend::trim(current());
  if (!had_room(cudaMalloc(&memory, whole_pages)))
    throw Error("the GPU has no room for another " + std::to_string(bytes >> 20) +
                " MiB to composite in\n  Leave it some with --gpu-memory.");
  return memory;
}

void release_shareable(void* memory) noexcept { cudaFree(memory); }

bool reach(int gpu) {
  if (gpu == current()) return true;
  const cudaError_t status = cudaDeviceEnablePeerAccess(gpu, 0);
  return succeeded(status) || status == cudaErrorPeerAccessAlreadyEnabled;
}

bool share(void* memory, Handle& handle) {
  cudaIpcMemHandle_t made{};
  const bool shared = succeeded(cudaIpcGetMemHandle(&made, memory));
  handle = std::bit_cast<Handle>(made);
  return shared;
}

void* open(const Handle& handle) {
  void* memory = nullptr;
  const cudaError_t status = cudaIpcOpenMemHandle(
      &memory, std::bit_cast<cudaIpcMemHandle_t>(handle), cudaIpcMemLazyEnablePeerAccess);
  return succeeded(status) ? memory : nullptr;
}

void close(void* opened) noexcept { succeeded(cudaIpcCloseMemHandle(opened)); }

std::uint64_t exclusive_scan(std::uint32_t* values, std::size_t count) {
  return scan(values, count);
}
std::uint64_t exclusive_scan(std::uint64_t* values, std::size_t count) {
  return scan(values, count);
}

namespace backend {

// The runtime would start the driver to answer, and then say 0 for a thread that has none.
std::optional<int> in_use() noexcept {
  static const bool has_driver = has_nvidia_driver();
  void* const library = has_driver ? dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD) : nullptr;
  if (!library) return std::nullopt;
  const auto get = reinterpret_cast<CUresult (*)(CUcontext*)>(dlsym(library, "cuCtxGetCurrent"));
  CUcontext context = nullptr;
  int gpu = 0;
  const bool known =
      get && get(&context) == CUDA_SUCCESS && context && succeeded(cudaGetDevice(&gpu));
  dlclose(library);
  return known ? std::optional(gpu) : std::nullopt;
}

Stream new_stream() {
  Stream made = nullptr;
  check(cudaStreamCreate(&made));
  return made;
}

Stream new_copy_stream() {
  Stream made = nullptr;
  check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
  return made;
}

void drain(Stream stream) noexcept { succeeded(cudaStreamSynchronize(stream)); }

void* allocate(Stream stream, std::size_t bytes) {
  void* memory = nullptr;
  return had_room(cudaMallocAsync(&memory, bytes, stream)) ? memory : nullptr;
}

void release(Stream stream, void* memory) noexcept { succeeded(cudaFreeAsync(memory, stream)); }

void trim(int gpu) noexcept {
  cudaMemPool_t pool = nullptr;
  if (succeeded(cudaDeviceGetDefaultMemPool(&pool, gpu))) succeeded(cudaMemPoolTrimTo(pool, 0));
}

// With unified addressing, which every 64-bit process has, kernels use the host's own address.
void* allocate_mapped(std::size_t bytes) {
  void* memory = nullptr;
  if (!had_room(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped)))
    throw Error("neither the GPU nor the host has room for another " + std::to_string(bytes >> 20) +
                " MiB\n  Share the data among more nodes.");
  return memory;
}

void release_mapped(void* memory) noexcept { succeeded(cudaFreeHost(memory)); }

Event new_event() {
  Event made = nullptr;
  check(cudaEventCreateWithFlags(&made, cudaEventDisableTiming));
  return made;
}

void delete_event(Event event) noexcept { succeeded(cudaEventDestroy(event)); }
void record(Event event, Stream stream) { check(cudaEventRecord(event, stream)); }
void await(Event event) { check(cudaEventSynchronize(event)); }
void hold_back(Stream stream, Event event) { check(cudaStreamWaitEvent(stream, event, 0)); }

void start_copy(Stream stream, void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

}  // namespace backend
}  // namespace weft::gpu
