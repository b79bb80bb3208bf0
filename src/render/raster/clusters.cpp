#include "render/raster/clusters.h"

#include <algorithm>
#include <bit>

#include "core/launch.h"
#include "render/raster/key_sort.h"
#include "render/raster/prepare_jobs.h"

namespace weft::raster {
namespace {

static_assert(3 * CurveKeysJob::axis_bits == key_bits);

void sort_keys(Buffer<std::uint32_t>& keys, Buffer<int>& order) {
#ifdef WEFT_SORTS_ON_GPU
  if (keys.on_gpu()) return sort_keys_on_gpu(keys.data(), order.data(), keys.size());
#endif
  sort_keys_on_host(keys.data(), order.data(), keys.size());
}

}  // namespace

Bounds finite_bounds(Device device, const Buffer<Vec3f>& positions) {
  if (positions.empty()) return {};
  Buffer<std::uint32_t> largest(device, 6);
  largest.fill_bytes(0);
  const auto count = static_cast<int>(positions.size());
  const int share = BoundsJob::steps * lane_count(device);
  launch(device, BoundsJob{positions.data(), count, largest.data()}, (count + share - 1) / share,
         32);
  const auto value = [words = largest.to_vector()](int index) {
    const std::uint32_t word = words[index];
    return word < BoundsJob::zero ? -std::bit_cast<float>(BoundsJob::zero - word)
                                  : std::bit_cast<float>(word - BoundsJob::zero);
  };
  return {{-value(3), -value(4), -value(5)}, {value(0), value(1), value(2)}};
}

ClusterArrays::ClusterArrays(Device device, const Elements& elements, const Bounds& bounds)
    : order_(device, elements.count),
      starts_(device, (elements.count - 1) / Clusters::mean_size + 2),
      boxes_(device, 6 * (starts_.size() - 1)) {
  const Vec3 extent = bounds.extent();
  const double side = std::max({extent.x, extent.y, extent.z, 1e-30});
  Buffer<std::uint32_t> keys(device, elements.count);
  launch_lanes(device,
               CurveKeysJob{elements, vector_cast<float>(bounds.low),
                            static_cast<float>((1 << CurveKeysJob::axis_bits) / side), keys.data()},
               elements.count);
  sort_keys(keys, order_);
  const int count = clusters().count;
  launch(device, CutClustersJob{keys.data(), elements.count, starts_.data()}, count + 1, 1024);
  launch(device, ClusterBoxesJob{elements, clusters(), boxes_.data()}, count, 128);
}

}  // namespace weft::raster
