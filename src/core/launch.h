#pragma once

#include <cstdint>

#include "core/device.h"
#include "core/parallel.h"

namespace weft {

#define WEFT_DECLARE_TARGET(target)                                     \
  namespace target {                                                    \
  template <class Job>                                                  \
  void run_items(const Job& job, std::int64_t begin, std::int64_t end); \
  }
WEFT_DECLARE_TARGET(scalar)
WEFT_DECLARE_TARGET(avx2)
WEFT_DECLARE_TARGET(avx512)
WEFT_DECLARE_TARGET(neon)
WEFT_DECLARE_TARGET(cuda)
#undef WEFT_DECLARE_TARGET

/// Runs a kernel (see core/kernel.h) on items 0 to `items` - 1, in any order. A CPU thread takes at
/// least `grain` items at a time; on the GPU each item is a thread. The job's pointers must be
/// usable on `device`.
template <class Job>
void launch(Device device, const Job& job, std::int64_t items, std::int64_t grain = 1) {
  void (*run)(const Job&, std::int64_t, std::int64_t) = scalar::run_items<Job>;
#ifdef WEFT_HAS_AVX2
  if (device == Device::avx2) run = avx2::run_items<Job>;
#endif
#ifdef WEFT_HAS_AVX512
  if (device == Device::avx512) run = avx512::run_items<Job>;
#endif
#ifdef WEFT_HAS_NEON
  if (device == Device::neon) run = neon::run_items<Job>;
#endif
#ifdef WEFT_HAS_CUDA
  if (device == Device::cuda) return cuda::run_items(job, 0, items);
#endif
  parallel_for(items, grain, [&](std::int64_t begin, std::int64_t end) { run(job, begin, end); });
}

/// Launches a kernel whose item `i` takes the elements from `i * lanes` on, a lane each.
template <class Job>
void launch_lanes(Device device, const Job& job, std::int64_t elements) {
  const int lanes = lane_count(device);
  launch(device, job, (elements + lanes - 1) / lanes, 16384 / lanes);
}

}  // namespace weft
