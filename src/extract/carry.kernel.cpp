#include "core/kernel.h"
#include "extract/blended.h"
#include "extract/surface_jobs.h"

namespace weft::WEFT_TARGET {

template <>
WEFT_KERNEL void run(const CarryPointsJob& job, std::int64_t vertex) {
  const Vec3f position = job.positions[vertex];
  const Index3 low = vector_cast<std::int64_t>(position);
  const Vec3f part = position - vector_cast<float>(low);
  // At a grid point both ends are that point, so that a neighbour's NaN does not spread to it.
  const Index3 high = low + Index3{part.x > 0, part.y > 0, part.z > 0};
  const double weight = part.x + part.y + part.z;
  with_type(job.type, [&](auto zero) {
    using T = decltype(zero);
    const T* at_low =
        reinterpret_cast<const T*>(job.from) + job.stored.offset(low) * job.components;
    const T* at_high =
        reinterpret_cast<const T*>(job.from) + job.stored.offset(high) * job.components;
    auto* to = reinterpret_cast<Blended<T>*>(job.to) + vertex * job.components;
    for (int c = 0; c < job.components; ++c)
      to[c] = static_cast<Blended<T>>(blend(at_low[c], at_high[c], weight));
  });
}
WEFT_EXPORT_JOB(CarryPointsJob);

template <>
WEFT_KERNEL void run(const CarryCellsJob& job, std::int64_t primitive) {
  memcpy(job.to + primitive * job.bytes_each, job.from + job.cells[primitive] * job.bytes_each,
         job.bytes_each);
}
WEFT_EXPORT_JOB(CarryCellsJob);

}  // namespace weft::WEFT_TARGET
