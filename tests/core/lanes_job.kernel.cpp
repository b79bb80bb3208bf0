#include "lanes_job.h"

#include "core/kernel.h"
#include "core/lane_math.h"

namespace weft::WEFT_TARGET {

template <>
WEFT_KERNEL void run(const RootsJob& job, std::int64_t item) {
  const auto first = static_cast<std::int32_t>(item * lanes);
  const Int from = job.count - 1 - first - lane_index();
  const Float root = exp2(log2(gather<Float>(job.table, max(from, Int{}))) * 0.5f);
  store_first(job.out + first, root, job.count - first);
  const Mask over = (from >= 0) & (root > 2.f);
  for (unsigned bits = mask_bits(over); bits != 0; bits &= bits - 1) atomic_add(job.over_two, 1U);
}
WEFT_EXPORT_JOB(RootsJob);

}  // namespace weft::WEFT_TARGET
