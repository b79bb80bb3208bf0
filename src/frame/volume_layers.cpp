#include "frame/volume_layers.h"

#include <algorithm>

namespace weft {
namespace {

constexpr int slab_count = 128;

}  // namespace

VolumeLayers::VolumeLayers(std::span<const BuiltLayer> layers, Device device) : device_(device) {
  std::vector<int> bricks;
  for (int number = 0; number < std::ssize(layers); ++number) {
    const BuiltLayer& layer = layers[number];
    if (!layer.look()) continue;
    if (layer.look()->style.peaks) {
      peak_layers_.push_back(number);
      layer.brick ? peaks_.emplace_back(&layer.brick->volume())
                  : peaks_.emplace_back(&layer.cells->volume());
    } else if (layer.brick) {
      bricks.push_back(number);
      blended_bounds_.include(layer.brick->bounds());
    } else {
      blended_layers_.push_back(number);
      blended_cells_.push_back(&layer.cells->volume());
      blended_bounds_.include(layer.cells->bounds());
    }
  }
  if (bricks.empty()) return;
  std::ranges::stable_sort(bricks, std::greater(), [&](int number) {
    return layers[number].brick->volume().brick().grid.point_box().count();
  });
  for (const int number : bricks) {
    blended_layers_.push_back(number);
    blended_.push_back(&layers[number].brick->volume());
  }
  partition_ = &layers[bricks[0]].brick->partition();
  region_ = layers[bricks[0]].brick->own_cells();
}

void VolumeLayers::march_bricks(const View& view, const DepthImage* opaque,
                                BlendImage& image) const {
  weft::march(device_, blended_, region_, view, opaque, image);
}

Rect VolumeLayers::look_from(const View& view) {
  Rect pixels = footprint(blended_, region_, view);
  for (CellVolume* volume : blended_cells_) pixels = pixels.joined(volume->look_from(view));
  return pixels;
}

std::vector<float> VolumeLayers::slabs(const View& view) const {
  if (blended_cells_.size() + (blended_.empty() ? 0 : 1) < 2) return {};
  const Bounds seen = blended_bounds_.transformed(view.from_world());
  const double front = std::max(seen.low.z, view.near_z);
  std::vector<float> depths;
  for (int slab = 1; slab < slab_count && front < seen.high.z; ++slab) {
    const double z = std::lerp(front, seen.high.z, static_cast<double>(slab) / slab_count);
    depths.push_back(static_cast<float>(-view.project({0, 0, z}).z));
  }
  depths.push_back(empty_depth);
  return depths;
}

void VolumeLayers::march(const View& view, const DepthImage* opaque, const Breaks& breaks,
                         FragmentPool& pool) const {
  int turn = blended_.empty() ? 0 : 1;
  if (!blended_.empty()) weft::march(device_, blended_, region_, view, opaque, breaks, pool);
  for (const CellVolume* volume : blended_cells_) volume->march(opaque, breaks, turn++, pool);
}

void VolumeLayers::march_alone(std::size_t number, const View& view, const DepthImage* opaque,
                               const Breaks& breaks, FragmentPool& pool) const {
  if (number < blended_cells_.size()) return blended_cells_[number]->march(opaque, breaks, 0, pool);
  weft::march(device_, blended_, region_, view, opaque, breaks, pool,
              blended_[number - blended_cells_.size()]);
}

const PaletteEntry* VolumeLayers::march_peaks(std::size_t number, const View& view,
                                              const DepthImage* opaque, PeakImage& image) {
  if (const auto* const* regular = std::get_if<const Volume*>(&peaks_[number])) {
    weft::march_peaks(device_, **regular, view, opaque, image);
    return (*regular)->palette();
  }
  CellVolume& volume = *std::get<CellVolume*>(peaks_[number]);
  volume.look_from(view);
  volume.march_peaks(opaque, image);
  return volume.palette();
}

Partition::Order VolumeLayers::front_to_back(const View& view) const {
  return weft::front_to_back(*partition_, *blended_[0], view);
}

}  // namespace weft
