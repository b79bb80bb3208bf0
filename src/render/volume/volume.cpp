#include "render/volume/volume.h"

#include <algorithm>

#include "core/error.h"
#include "core/parallel.h"
#include "render/streaming/streamed_voxels.h"
#include "render/volume/skip_map.h"

namespace weft {
namespace {

/// Up to so many voxels, the memory of a second copy matters less than the rays' speed.
constexpr std::size_t most_narrowed = 1 << 24;

/// The very floats that a ray would make of each wide voxel, every time that it read one.
Buffer<float> narrowed(const Field& field, const VoxelArray& voxels) {
  Buffer<float> samples(field.elements());
  with_type(field.info.type, [&]<class Voxel>(Voxel) {
    parallel_for(std::ssize(samples), 1 << 16,
                 [out = samples.data(), in = field.as<Voxel>(), bias = voxels.wide_bias,
                  gain = voxels.wide_gain](std::int64_t i, std::int64_t end) {
                   for (; i < end; ++i)
                     out[i] = static_cast<float>((static_cast<double>(in[i]) - bias) * gain);
                 });
  });
  return samples;
}

bool is_wide(ValueType type) { return size_of(type) >= 4 && type != ValueType::float32; }

}  // namespace

double mean_scale(const Affine& map) { return std::cbrt(std::abs(map.determinant())); }

Volume::Volume(Device device, const Brick& brick, const Field& on_host, const Field& on_device,
               const Affine& placement, const VolumeStyle& style, std::size_t piece_bytes)
    : brick_(brick),
      to_scene_(placement * brick.grid.to_world),
      step_(style.step * mean_scale(placement)) {
  const Box stored = brick.stored_points();
  // Indices are floats, and a row's number and length are 32-bit words.
  if (std::max({stored.high.x, stored.high.y, stored.high.z}) > (1 << 20) ||
      stored.size().y * stored.size().z > INT32_MAX)
    fail("a volume layer takes at most {} points along an axis", 1 << 20);

  const Vec3 spacing = brick.grid.spacing();
  const double steepest =
      2 * (style.range.high - style.range.low) / std::min({spacing.x, spacing.y, spacing.z});
  const Palette palette(style.transfer, style.range, steepest,
                        style.peaks ? style.transfer.unit_distance : style.step);
  palette_ = to_buffer(palette.entries(), device);
  describe_voxels(on_device, palette);

  const BlockRanges ranges(on_host, stored.size());
  std::vector<float> distances = ranges.clear_distances(palette);
  skip_map_ = to_buffer(style.peaks ? ranges.peaks(palette) : distances, device);
  const Affine from_stored = Affine::scaling({1, 1, 1}, vector_cast<double>(stored.low));
  if (!distances.empty() && !style.peaks)
    shown_ = shown_blocks(distances, ranges.blocks(), {{0, 0, 0}, ranges.blocks()})
                 .transformed(from_stored);
  else if (!stored.empty())
    shown_ = {vector_cast<double>(stored.low), vector_cast<double>(stored.high - Index3{1, 1, 1})};
  blocks_.high = ranges.blocks();
  if (!style.peaks) clear_blocks_.assign(distances.begin(), distances.end());
  if (!stored.empty() && (piece_bytes > 0 || !on_device.values.usable_on(device)))
    streamed_ = std::make_shared<StreamedVoxels>(
        device, piece_bytes, on_host, stored,
        style.peaks ? std::vector<float>() : std::move(distances), ranges.blocks());

  if (VoxelArray& voxels = fixed_.voxels; device != Device::cuda && !streamed_ &&
                                          is_wide(voxels.type) &&
                                          on_host.elements() <= most_narrowed) {
    narrowed_ = narrowed(on_host, voxels);
    voxels.values = reinterpret_cast<const std::byte*>(narrowed_.data());
    voxels.type = ValueType::float32;
    voxels.row_bytes = stored.size().x * size_of(voxels.type);
    voxels.slice_bytes = voxels.row_bytes * stored.size().y;
  }

  const double across = length(brick.grid.bounds().extent()) / style.flat_slope;
  const double span = palette.span();
  slope_per_gradient_ =
      on_device.info.slope / fixed_.voxels.wide_gain * across * mean_scale(placement) / span;
  fixed_.palette.rows_per_slope = to_finite_float(palette.rows_per_gradient() * span / across);
  fixed_.skip_map = skip_map_.data();
  fixed_.blocks_x = static_cast<std::int32_t>(ranges.blocks().x);
  fixed_.blocks_y = static_cast<std::int32_t>(ranges.blocks().y);
  fixed_.last_point = to_finite_floats(brick.grid.index_bounds().high);
  fixed_.shade = style.shade;
  const double unlit =
      1 - std::pow(1 - style.unlit_opacity, style.step / style.transfer.unit_distance);
  fixed_.unlit_alpha = static_cast<float>(unlit);
  fixed_.relief_gain = to_finite_float(1 / unlit);
}

bool Volume::may_show(const Index3& cell) const {
  return clear_blocks_.empty() ||
         !clear_blocks_[blocks_.offset((cell - brick_.stored_points().low) / (1 << block_shift))];
}

void Volume::describe_voxels(const Field& field, const Palette& palette) {
  const FieldInfo& info = field.info;
  const Box stored = brick_.stored_points();
  const std::int64_t row_bytes = stored.size().x * size_of(info.type);
  VoxelArray& voxels = fixed_.voxels;
  voxels = {field.values.data(),
            info.type,
            vector_cast<float>(stored.low),
            vector_cast<std::int32_t>(stored.size() - Index3{2, 2, 2}),
            row_bytes,
            row_bytes * stored.size().y,
            0,
            1};

  Palette::Scale scale = palette.scale_for(info);
  if (is_wide(info.type)) {
    voxels.wide_bias = std::exchange(scale.zero, 0);
    voxels.wide_gain = std::exchange(scale.gain, 1);
  }
  fixed_.palette = palette.view(palette_.data(), scale);
}

VolumeView Volume::seen_from(const View& view) const {
  const Affine to_view = view.from_world() * to_scene_;
  const Affine to_index = to_view.inverse();
  const Affine for_gradients = to_view.for_normals();
  VolumeView seen = fixed_;
  for (int axis = 0; axis < 3; ++axis) {
    seen.axes[axis] = to_finite_floats(to_index.axes[axis]);
    seen.gradient_axes[axis] =
        to_finite_floats(for_gradients.axes[axis] * (slope_per_gradient_ / view.unit));
  }
  seen.origin = to_finite_floats(to_index.origin);
  return seen;
}

}  // namespace weft
