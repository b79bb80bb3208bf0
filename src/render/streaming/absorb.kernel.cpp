#include "core/kernel.h"
#include "render/streaming/absorb_jobs.h"

namespace weft::WEFT_TARGET {
namespace {

template <class Job>
WEFT_KERNEL std::int64_t place_of(const Job& job, std::int64_t item) {
  const int index = static_cast<int>(item), across = job.pixels.width();
  return std::int64_t{job.pixels.top + index / across} * job.width + job.pixels.left +
         index % across;
}

}  // namespace

template <>
WEFT_KERNEL void run(const AbsorbJob<Rgba16>& job, std::int64_t item) {
  const std::int64_t at = place_of(job, item);
  if (!job.piece) {
    job.image[at] = {0, 0, 0, 0};
    return;
  }
  const Rgba16 front = job.image[at], back = job.piece[at];
  const std::uint32_t through = 65535 - front.a;
  const auto blend = [&](std::uint32_t in_front, std::uint32_t behind) {
    const std::uint32_t sum = in_front + (through * behind + 32767) / 65535;
    return static_cast<std::uint16_t>(sum < 65535 ? sum : 65535);
  };
  job.image[at] = {blend(front.r, back.r), blend(front.g, back.g), blend(front.b, back.b),
                   blend(front.a, back.a)};
}
WEFT_EXPORT_JOB(AbsorbJob<Rgba16>);

template <>
WEFT_KERNEL void run(const AbsorbJob<float>& job, std::int64_t item) {
  const std::int64_t at = place_of(job, item);
  job.image[at] = job.piece ? max(job.image[at], job.piece[at]) : 0.f;
}
WEFT_EXPORT_JOB(AbsorbJob<float>);

template <>
WEFT_KERNEL void run(const AbsorbNearerJob& job, std::int64_t item) {
  const std::int64_t at = place_of(job, item);
  if (job.piece_depth[at] >= job.depth[at]) return;
  job.color[at] = job.piece_color[at];
  job.depth[at] = job.piece_depth[at];
}
WEFT_EXPORT_JOB(AbsorbNearerJob);

}  // namespace weft::WEFT_TARGET
