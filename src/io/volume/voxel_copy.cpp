#include "io/volume/voxel_copy.h"

#include <algorithm>
#include <cstring>

#include "core/parallel.h"

namespace weft {
namespace {

template <class Use>
void with_word(int bytes, Use use) {
  switch (bytes) {
    case 1: return use(std::uint8_t{});
    case 2: return use(std::uint16_t{});
    case 4: return use(std::uint32_t{});
    default: return use(std::uint64_t{});
  }
}

std::uint8_t reversed(std::uint8_t word) { return word; }
std::uint16_t reversed(std::uint16_t word) { return __builtin_bswap16(word); }
std::uint32_t reversed(std::uint32_t word) { return __builtin_bswap32(word); }
std::uint64_t reversed(std::uint64_t word) { return __builtin_bswap64(word); }

}  // namespace

void swap_bytes(std::span<std::byte> values, int value_bytes) {
  if (value_bytes == 1) return;
  with_word(value_bytes, [values](auto word) {
    for (std::size_t at = 0; at + sizeof word <= values.size(); at += sizeof word) {
      std::memcpy(&word, &values[at], sizeof word);
      word = reversed(word);
      std::memcpy(&values[at], &word, sizeof word);
    }
  });
}

void copy_values(const std::byte* from, std::int64_t from_step, std::byte* to, std::int64_t to_step,
                 std::int64_t count, int value_bytes) {
  with_word(value_bytes, [=](auto word) {
    for (std::int64_t index = 0; index < count; ++index)
      std::memcpy(to + index * to_step, from + index * from_step, sizeof word);
  });
}

void in_stages(std::int64_t tasks, const Progress& progress,
               const std::function<void(std::int64_t, std::int64_t)>& stage) {
  constexpr std::int64_t most_stages = 100;
  constexpr std::int64_t tasks_a_thread = 8;
  const std::int64_t step = std::max(tasks / most_stages, tasks_a_thread * thread_count());
  for (std::int64_t begin = 0; begin < tasks; begin += step) {
    const std::int64_t end = std::min(begin + step, tasks);
    stage(begin, end);
    if (progress) progress(static_cast<double>(end) / static_cast<double>(tasks));
  }
}

void for_each_layer(const Box& box, const Progress& progress,
                    const std::function<void(std::int64_t)>& read) {
  in_stages(box.size().z, progress, [&](std::int64_t first, std::int64_t last) {
    parallel_for(last - first, 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t z = begin; z < end; ++z) read(box.low.z + first + z);
    });
  });
}

}  // namespace weft
