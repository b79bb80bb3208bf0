#include "data/local_frame.h"

#include <algorithm>
#include <mutex>

#include "core/error.h"
#include "core/parallel.h"

namespace weft {
namespace {

template <class Real>
Bounds bounds_of(const Field& coordinates, bool& holes) {
  const std::span points(coordinates.as<Vector3<Real>>(),
                         coordinates.values.size() / sizeof(Vector3<Real>));
  Bounds all;
  std::mutex mutex;
  parallel_for(std::ssize(points), 1 << 16, [&](std::int64_t begin, std::int64_t end) {
    Vec3 low = Bounds().low, high = Bounds().high;
    std::int64_t finite = 0;
    for (std::int64_t i = begin; i < end; ++i) {
      const Vec3 p = vector_cast<double>(points[i]);
      if (!std::isfinite(p.x) || !std::isfinite(p.y) || !std::isfinite(p.z)) continue;
      low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
      high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
      ++finite;
    }
    const std::lock_guard lock(mutex);
    all.include(Bounds{low, high});
    holes |= finite != end - begin;
  });
  return all;
}

}  // namespace

Bounds finite_bounds(const Field& coordinates, bool& holes) {
  return coordinates.info.type == ValueType::float32 ? bounds_of<float>(coordinates, holes)
                                                     : bounds_of<double>(coordinates, holes);
}

Affine local_frame(const Bounds& bounds, ValueType stored, const std::string& path) {
  if (bounds.empty()) return {};
  const Vec3 extent = bounds.extent();
  const double size = std::max({extent.x, extent.y, extent.z});
  if (!(length(bounds.low) + length(bounds.high) < 1e90) || (size > 0 && size < 1e-90))
    fail("{} has coordinates beyond 1e90, or a size below 1e-90", path);
  const double scale = size > 0 ? std::ldexp(1.0, std::ilogb(size)) : 1;
  Vec3 origin = bounds.center();
  if (stored == ValueType::float32) origin = vector_cast<double>(vector_cast<float>(origin));
  for (int axis = 0; axis < 3; ++axis)
    if (std::abs(origin[axis]) <= size) origin[axis] = 0;
  return Affine::scaling({scale, scale, scale}, origin);
}

}  // namespace weft
