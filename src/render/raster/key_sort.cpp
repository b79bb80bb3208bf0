// A radix sort: one pass through memory on the leading bits, then each bucket within the cache.

#include "render/raster/key_sort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "core/buckets.h"
#include "core/gpu_simulated.h"
#include "core/parallel.h"

namespace weft::raster {
namespace {

using Entry = KeySorter::Entry;

constexpr int digit_bits = 9;
constexpr int most_bucket_bits = key_bits - 2 * digit_bits;

/// Sorts by the two digits from bit `shift` up.
void sort_bucket(std::span<const Entry> entries, int shift, std::vector<Entry>& halfway,
                 std::uint32_t* keys, int* order) {
  const auto digit = [&](Entry entry, int index) {
    return entry.key >> (shift + index * digit_bits) & ((1 << digit_bits) - 1);
  };
  std::array<std::array<int, 1 << digit_bits>, 2> cursors{};
  for (const Entry entry : entries) ++cursors[0][digit(entry, 0)], ++cursors[1][digit(entry, 1)];
  for (auto& counts : cursors) std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), 0);
  halfway.resize(std::max(halfway.size(), entries.size()));
  for (const Entry entry : entries) halfway[cursors[0][digit(entry, 0)]++] = entry;
  for (const Entry entry : std::span(halfway).first(entries.size())) {
    const int to = cursors[1][digit(entry, 1)]++;
    keys[to] = entry.key;
    order[to] = entry.number;
  }
}

}  // namespace

void KeySorter::sort(std::uint32_t* keys, int count, int first_number, int* order) {
#ifdef WEFT_SORTS_ON_GPU
  if (scratch_.on_gpu()) return sort_on_gpu(keys, count, first_number, order);
#elif defined(WEFT_HAS_CUDA)
  std::optional<gpu::Visit> simulated;
  if (scratch_.on_gpu()) simulated.emplace(&keys, sizeof keys);
#endif
  const auto size = static_cast<std::size_t>(count);
  const int shift =
      key_bits - std::min<int>(static_cast<int>(std::bit_width(size >> 10)), most_bucket_bits);
  const std::vector<std::uint32_t> ends = deal_into_buckets(
      size, std::size_t{1} << (key_bits - shift), [=](std::size_t i) { return keys[i] >> shift; },
      [=, entries = scratch_.data()](std::size_t i, std::uint32_t place) {
        entries[place] = {keys[i], first_number + static_cast<int>(i)};
      });
  parallel_for(std::ssize(ends), 2, [&](std::int64_t first, std::int64_t last) {
    std::vector<Entry> halfway;
    for (std::int64_t bucket = first; bucket < last; ++bucket) {
      const std::uint32_t begin = bucket == 0 ? 0 : ends[bucket - 1];
      if (begin == ends[bucket]) continue;
      sort_bucket({scratch_.data() + begin, scratch_.data() + ends[bucket]}, shift - 2 * digit_bits,
                  halfway, keys + begin, order + begin);
    }
  });
}

}  // namespace weft::raster
