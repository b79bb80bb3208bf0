#include <cub/device/device_radix_sort.cuh>

#include "core/buffer.h"
#include "core/gpu.h"
#include "render/raster/key_sort.h"

namespace weft::raster {
namespace {

__global__ void number(int* places, int count) {
  const int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (index < count) places[index] = index;
}

}  // namespace

void sort_keys_on_gpu(std::uint32_t* keys, int* order, std::size_t count) {
  constexpr int block = 256;
  const int items = static_cast<int>(count);
  number<<<(items + block - 1) / block, block>>>(order, items);
  gpu::check_launch();

  Buffer<std::uint32_t> other_keys(Device::cuda, count);
  Buffer<int> other_order(Device::cuda, count);
  cub::DoubleBuffer<std::uint32_t> key_pair(keys, other_keys.data());
  cub::DoubleBuffer<int> order_pair(order, other_order.data());
  std::size_t bytes = 0;
  cub::DeviceRadixSort::SortPairs(nullptr, bytes, key_pair, order_pair, items, 0, key_bits);
  Buffer<std::byte> scratch(Device::cuda, bytes);
  cub::DeviceRadixSort::SortPairs(scratch.data(), bytes, key_pair, order_pair, items, 0, key_bits);
  gpu::check_launch();
  if (key_pair.Current() != keys) gpu::copy(keys, other_keys.data(), other_keys.bytes());
  if (order_pair.Current() != order) gpu::copy(order, other_order.data(), other_order.bytes());
}

}  // namespace weft::raster
