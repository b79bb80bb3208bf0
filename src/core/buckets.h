#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/parallel.h"
#include "core/tasks.h"

namespace weft {

/// One pass of a radix sort, on all threads. Calls `put(item, place)` with places that group the
/// items by `bucket_of(item)` and keep the order of equals. Returns where each bucket ends.
template <class BucketOf, class Put>
std::vector<std::uint32_t> deal_into_buckets(std::size_t items, std::size_t buckets,
                                             const BucketOf& bucket_of, const Put& put) {
  const std::size_t chunks = std::min<std::size_t>(thread_count(), items / 32768 + 1);
  std::vector<std::uint32_t> cursors(chunks * buckets);
  const auto for_each_item = [&](const auto& use) {
    for_each_task(chunks, [&](std::size_t chunk) {
      std::uint32_t* own = cursors.data() + chunk * buckets;
      const std::size_t end = items * (chunk + 1) / chunks;
      for (std::size_t i = items * chunk / chunks; i < end; ++i) use(i, own[bucket_of(i)]++);
    });
  };
  for_each_item([](std::size_t, std::uint32_t) {});
  std::uint32_t sum = 0;
  for (std::size_t bucket = 0; bucket < buckets; ++bucket)
    for (std::size_t chunk = 0; chunk < chunks; ++chunk)
      sum += std::exchange(cursors[chunk * buckets + bucket], sum);
  for_each_item(put);
  return {cursors.end() - static_cast<std::ptrdiff_t>(buckets), cursors.end()};
}

}  // namespace weft
