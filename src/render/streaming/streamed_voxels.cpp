#include "render/streaming/streamed_voxels.h"

#include <algorithm>

#include "data/box_trade.h"
#include "render/volume/skip_map.h"

namespace weft {
namespace {
constexpr std::int64_t block_side = 1 << block_shift;
}

StreamedVoxels::StreamedVoxels(Device device, std::size_t piece_bytes, const Field& field,
                               const Box& stored, std::vector<float> distances,
                               const Index3& blocks)
    : conveyor_(device, piece_bytes),
      field_(field),
      stored_(stored),
      distances_(std::move(distances)),
      blocks_(blocks) {}

Box StreamedVoxels::part_with(const Box& points) const {
  Box part = points.within(stored_);
  if (part.empty()) part = {stored_.low, stored_.low};
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t low = std::min(part.low[axis], stored_.high[axis] - 2);
    part.low[axis] = low - (low - stored_.low[axis]) % block_side;
    part.high[axis] = std::max(part.high[axis], low + 2);
  }
  return part;
}

Residents::Name StreamedVoxels::name_of(const Box& part) const {
  return {stored_.offset(part.low), stored_.offset(part.high - Index3{1, 1, 1})};
}

Bounds StreamedVoxels::shown_in(const Box& part) const {
  Bounds shown{vector_cast<double>(part.low), vector_cast<double>(part.high - Index3{1, 1, 1})};
  if (distances_.empty()) return shown;
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = shown_.try_emplace(name_of(part));
  if (!is_new) return entry->second;
  const Box blocks{(part.low - stored_.low) / block_side,
                   (part.high - stored_.low - Index3{2, 2, 2}) / block_side + Index3{1, 1, 1}};
  const Bounds cells = shown_blocks(distances_, blocks_, blocks);
  const Vec3 corner = vector_cast<double>(stored_.low);
  return entry->second = cells.empty() ? cells : Bounds{cells.low + corner, cells.high + corner};
}

Conveyor::Piece StreamedVoxels::piece_of(const Box& part) const {
  const std::size_t element = field_.info.bytes_per_element();
  return {name_of(part), part.count() * element, [this, part, element](std::byte* to) {
            copy_overlap(field_.values.data(), stored_, to, part, element);
          }};
}

void StreamedVoxels::narrow(VolumeView& view, const Box& part, const std::byte* values) const {
  VoxelArray& voxels = view.voxels;
  voxels.values = values;
  voxels.low = vector_cast<float>(part.low);
  voxels.last_cell = vector_cast<std::int32_t>(part.size() - Index3{2, 2, 2});
  voxels.row_bytes = part.size().x * size_of(voxels.type);
  voxels.slice_bytes = voxels.row_bytes * part.size().y;
  if (view.skip_map)
    view.skip_map += Box{{0, 0, 0}, blocks_}.offset((part.low - stored_.low) / block_side);
}

}  // namespace weft
