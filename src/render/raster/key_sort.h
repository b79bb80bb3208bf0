#pragma once

#include <cstdint>

#include "core/buffer.h"

namespace weft::raster {

inline constexpr int key_bits = 30;

class KeySorter {
 public:
  struct Entry {
    std::uint32_t key;
    int number;
  };

  KeySorter(Device device, int most_keys) : scratch_(device, most_keys) {}

  /// Sorts `keys`, which are numbered from `first_number` on, and lists their numbers in `order`.
  /// Short lists may be sorted by the keys' leading bits alone, 18 or more.
  void sort(std::uint32_t* keys, int count, int first_number, int* order);

 private:
  void sort_on_gpu(std::uint32_t* keys, int count, int first_number, int* order);

  Buffer<Entry> scratch_;
};

}  // namespace weft::raster
