// A radix sort: one pass through memory on the leading bits, then each bucket within the cache.

#include "render/raster/key_sort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "core/gpu_simulated.h"
#include "core/parallel.h"

namespace weft::raster {
namespace {

using Entry = KeySorter::Entry;

constexpr int digit_bits = 9;
constexpr int most_bucket_bits = key_bits - 2 * digit_bits;

/// Groups the keys by their bits from `shift` up. Returns where each group ends.
std::vector<int> distribute(std::span<const std::uint32_t> keys, int first_number, int shift,
                            Entry* entries) {
  const std::size_t buckets = std::size_t{1} << (key_bits - shift);
  const std::size_t chunks = std::min<std::size_t>(thread_count(), keys.size() / 32768 + 1);
  std::vector<int> cursors(chunks * buckets);
  const auto for_each_key = [&](const auto& use) {
    parallel_for(static_cast<std::int64_t>(chunks), 1, [&](std::size_t first, std::size_t last) {
      for (std::size_t chunk = first; chunk < last; ++chunk) {
        int* mine = cursors.data() + chunk * buckets;
        const std::size_t end = keys.size() * (chunk + 1) / chunks;
        for (std::size_t i = keys.size() * chunk / chunks; i < end; ++i)
          use(mine[keys[i] >> shift], Entry{keys[i], first_number + static_cast<int>(i)});
      }
    });
  };
  for_each_key([](int& count, Entry) { ++count; });
  int sum = 0;
  for (std::size_t bucket = 0; bucket < buckets; ++bucket)
    for (std::size_t chunk = 0; chunk < chunks; ++chunk)
      sum += std::exchange(cursors[chunk * buckets + bucket], sum);
  for_each_key([&](int& cursor, Entry entry) { entries[cursor++] = entry; });
  return {cursors.end() - static_cast<std::ptrdiff_t>(buckets), cursors.end()};
}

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
  const std::vector<int> ends = distribute({keys, size}, first_number, shift, scratch_.data());
  parallel_for(std::ssize(ends), 2, [&](std::int64_t first, std::int64_t last) {
    std::vector<Entry> halfway;
    for (std::int64_t bucket = first; bucket < last; ++bucket) {
      const int begin = bucket == 0 ? 0 : ends[bucket - 1];
      if (begin == ends[bucket]) continue;
      sort_bucket({scratch_.data() + begin, scratch_.data() + ends[bucket]}, shift - 2 * digit_bits,
                  halfway, keys + begin, order + begin);
    }
  });
}

}  // namespace weft::raster
