#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::raster {

inline constexpr int key_bits = 30;

/// Sorts `keys` and tells in `order` where each came from. Short lists are sorted by the keys'
/// leading bits alone, 18 or more.
void sort_keys_on_host(std::uint32_t* keys, int* order, std::size_t count);
void sort_keys_on_gpu(std::uint32_t* keys, int* order, std::size_t count);

}  // namespace weft::raster
