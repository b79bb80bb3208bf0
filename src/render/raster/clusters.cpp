#include "render/raster/clusters.h"

#include <algorithm>
#include <bit>

#include "core/launch.h"
#include "render/raster/key_sort.h"
#include "render/raster/prepare_jobs.h"

namespace weft::raster {
namespace {

static_assert(3 * CurveKeysJob::axis_bits == key_bits);

/// How many elements are sorted together. A CPU takes batches that stay in its cache. Meshes mostly
/// come slice by slice, and a batch holds enough slices for clusters to be about round.
int batch_size(Device device, int elements) {
  if (device == Device::cuda) return elements;
  const double slice = std::cbrt(static_cast<double>(elements) * elements);
  const int clusters = std::max(static_cast<int>(4 * slice) / Clusters::mean_size, 1024);
  return std::min(clusters * Clusters::mean_size, elements);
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
  const Vec3f origin = vector_cast<float>(bounds.low);
  const auto cells_per_unit = static_cast<float>((1 << CurveKeysJob::axis_bits) / side);
  const int batch = batch_size(device, elements.count);
  Buffer<std::uint32_t> keys(device, batch);
  KeySorter sorter(device, batch);
  for (int first = 0, size = 0; first < elements.count; first += size) {
    size = std::min(batch, elements.count - first);
    const int first_cluster = first / Clusters::mean_size;
    const int count = (size - 1) / Clusters::mean_size + 1;
    launch_lanes(device, CurveKeysJob{elements, first, size, origin, cells_per_unit, keys.data()},
                 size);
    sorter.sort(keys.data(), size, first, order_.data() + first);
    launch(device, CutClustersJob{keys.data(), first, size, starts_.data() + first_cluster},
           count + 1, 512);
    launch(device,
           ClusterBoxesJob{elements, clusters(), first_cluster, first + size, boxes_.data()}, count,
           128);
  }
}

}  // namespace weft::raster
