#include "render/deep/fragments.h"
#include "core/kernel.h"

namespace weft::WEFT_TARGET {

template <>
WEFT_KERNEL void run(const GroupFragmentsJob& job, std::int64_t item) {
  const auto& [x, y, fragment] = job.loose[item];
  if (job.skips_clear && fragment.color.a == 0) return;
  const int pixel = (y - job.area.top) * job.area.width() + (x - job.area.left);
  // Only counting is atomic: an atomic among scattered stores would wait for each.
  if (job.grouped)
    job.grouped[job.starts[pixel] + job.turns[item]] = fragment;
  else
    job.turns[item] = atomic_add(job.starts + pixel, 1U);
}
WEFT_EXPORT_JOB(GroupFragmentsJob);

template <>
WEFT_KERNEL void run(const SortFragmentsJob& job, std::int64_t item) {
  Fragment* const fragments = job.fragments;
  const std::uint32_t begin = job.starts[item];
  for (std::uint32_t i = begin + 1; i < job.starts[item + 1]; ++i) {
    const Fragment fragment = fragments[i];
    std::uint32_t place = i;
    for (; place > begin && fragment.depth < fragments[place - 1].depth; --place)
      fragments[place] = fragments[place - 1];
    fragments[place] = fragment;
  }
}
WEFT_EXPORT_JOB(SortFragmentsJob);

}  // namespace weft::WEFT_TARGET
