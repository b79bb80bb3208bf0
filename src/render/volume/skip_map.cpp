#include "render/volume/skip_map.h"

#include <algorithm>
#include <limits>

#include "core/parallel.h"

namespace weft {
namespace {

constexpr std::int64_t block_cells = 1 << block_shift;
constexpr int farthest = 16;

template <class Voxel>
void widen(const Voxel* __restrict row, Voxel* __restrict low, Voxel* __restrict high,
           std::int64_t count) {
  for (std::int64_t x = 0; x < count; ++x) {
    low[x] = row[x] < low[x] ? row[x] : low[x];
    high[x] = row[x] > high[x] ? row[x] : high[x];
  }
}

/// One axis of the chessboard distance transform. `stride` apart lie the `count` blocks of a line.
void spread(std::vector<std::uint8_t>& distances, std::int64_t stride, std::int64_t count) {
  const std::vector<std::uint8_t> before = distances;
  const std::int64_t slab = stride * count;
  parallel_for(
      std::ssize(before) / slab, 1 + 4096 / slab, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t at = begin * slab; at < end * slab; at += slab)
          for (std::uint8_t reach = 1; reach < std::min<std::int64_t>(farthest, count); ++reach) {
            const std::int64_t shift = reach * stride;
            const std::uint8_t* __restrict from = before.data() + at;
            std::uint8_t* __restrict to = distances.data() + at;
            for (std::int64_t i = shift; i < slab; ++i)
              to[i] = std::min(to[i], std::max(reach, from[i - shift]));
            for (std::int64_t i = shift; i < slab; ++i)
              to[i - shift] = std::min(to[i - shift], std::max(reach, from[i]));
          }
      });
}

}  // namespace

BlockRanges::BlockRanges(const Field& field, const Index3& points) {
  if (field.values.empty()) return;
  for (int axis = 0; axis < 3; ++axis) blocks_[axis] = (points[axis] - 2) / block_cells + 1;
  ranges_.resize(blocks_.x * blocks_.y * blocks_.z);
  parallel_for(blocks_.y * blocks_.z, 4, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row)
      with_type(field.info.type, [&](auto voxel) {
        measure_row<decltype(voxel)>(field, {{0, 0, 0}, points}, row);
      });
  });
}

template <class Voxel>
void BlockRanges::measure_row(const Field& field, const Box& points, std::int64_t row) {
  const std::int64_t width = points.high.x;
  std::vector<Voxel> low(width, std::numeric_limits<Voxel>::max());
  std::vector<Voxel> high(width, std::numeric_limits<Voxel>::lowest());
  const Index3 first{0, row % blocks_.y * block_cells, row / blocks_.y * block_cells};
  const Box rows =
      Box{first, first + Index3{width, block_cells + 1, block_cells + 1}}.within(points);
  for (std::int64_t z = rows.low.z; z < rows.high.z; ++z)
    for (std::int64_t y = rows.low.y; y < rows.high.y; ++y)
      widen(field.as<Voxel>() + points.offset({0, y, z}), low.data(), high.data(), width);

  const auto meaning = [&](Voxel stored) {
    return static_cast<double>(stored) * field.info.slope + field.info.intercept;
  };
  for (std::int64_t block = 0; block < blocks_.x; ++block) {
    const std::int64_t begin = block * block_cells;
    const std::int64_t end = std::min(begin + block_cells + 1, width);
    Range range{meaning(*std::min_element(low.begin() + begin, low.begin() + end)),
                meaning(*std::max_element(high.begin() + begin, high.begin() + end))};
    if (field.info.slope < 0) std::swap(range.low, range.high);
    ranges_[row * blocks_.x + block] = range;
  }
}

std::vector<float> BlockRanges::clear_distances(const Palette& palette) const {
  std::vector<std::uint8_t> distances(ranges_.size());
  std::ranges::transform(ranges_, distances.begin(), [&](const Range& range) {
    return palette.shows(range.low, range.high) ? 0 : farthest;
  });
  if (std::ranges::count(distances, farthest) == 0) return {};
  spread(distances, 1, blocks_.x);
  spread(distances, blocks_.x, blocks_.y);
  spread(distances, blocks_.x * blocks_.y, blocks_.z);
  return {distances.begin(), distances.end()};
}

std::vector<float> BlockRanges::peaks(const Palette& palette) const {
  std::vector<float> peaks(ranges_.size());
  std::ranges::transform(ranges_, peaks.begin(), [&](const Range& range) {
    // Slightly low, so that rounding does not keep a ray in a block of the value it already has.
    return static_cast<float>(
        std::clamp(palette.coordinate_of(range.high) - 0.02, 0.0, palette.columns() - 1.0));
  });
  return peaks;
}

Bounds shown_blocks(const std::vector<float>& distances, const Index3& blocks, const Box& part) {
  constexpr double side = block_cells;
  Bounds shown;
  for (std::int64_t z = part.low.z; z < part.high.z; ++z)
    for (std::int64_t y = part.low.y; y < part.high.y; ++y) {
      const std::span line = std::span(distances).subspan(
          Box{{0, 0, 0}, blocks}.offset({part.low.x, y, z}), part.size().x);
      const std::int64_t first = std::ranges::find(line, 0.f) - line.begin();
      if (first == part.size().x) continue;
      const std::int64_t end = line.rend() - std::find(line.rbegin(), line.rend(), 0.f);
      shown.include(vector_cast<double>(Index3{part.low.x + first, y, z}) * side);
      shown.include(vector_cast<double>(Index3{part.low.x + end, y + 1, z + 1}) * side);
    }
  return shown;
}

}  // namespace weft
