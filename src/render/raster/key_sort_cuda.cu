#include <cub/device/device_radix_sort.cuh>

#include "core/buffer.h"
#include "core/gpu.h"
#include "render/raster/key_sort.h"

namespace weft::raster {
namespace {

__global__ void number(int* numbers, int count, int first) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) numbers[index] = first + static_cast<int>(index);
}

}  // namespace

void KeySorter::sort_on_gpu(std::uint32_t* keys, int count, int first_number, int* order) {
  constexpr int block = 256;
  number<<<(count - 1) / block + 1, block, 0, gpu::stream()>>>(order, count, first_number);
  gpu::check_launch();

  auto* const spare = reinterpret_cast<int*>(scratch_.data());
  cub::DoubleBuffer<std::uint32_t> key_pair(keys, reinterpret_cast<std::uint32_t*>(spare));
  cub::DoubleBuffer<int> order_pair(order, spare + count);
  std::size_t bytes = 0;
  cub::DeviceRadixSort::SortPairs(nullptr, bytes, key_pair, order_pair, count, 0, key_bits,
                                  gpu::stream());
  Buffer<std::byte> scratch(Device::cuda, bytes);
  cub::DeviceRadixSort::SortPairs(scratch.data(), bytes, key_pair, order_pair, count, 0, key_bits,
                                  gpu::stream());
  gpu::check_launch();
  if (key_pair.Current() != keys) gpu::copy(keys, key_pair.Current(), count * sizeof(*keys));
  if (order_pair.Current() != order) gpu::copy(order, order_pair.Current(), count * sizeof(*order));
}

}  // namespace weft::raster
