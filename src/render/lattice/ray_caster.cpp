#include "render/lattice/ray_caster.h"

#include <algorithm>
#include <cmath>

#include "core/trace.h"
#include "render/volume/marcher.h"
#include "render/volume/packets.h"

namespace weft {
namespace {

/// Among other layers, fluid as deep as the lattice is thick has this part of the style's opacity.
constexpr double veil_opacity = 0.4;

/// A colour scale where kernels can use it.
class DevicePalette {
 public:
  /// Kernels' values are in so many `unit`s.
  DevicePalette(Device device, const ColorScale& scale, double unit = 1) {
    std::vector<std::int32_t> entries(site_palette_size, site_has_value);
    for (int entry = 0; entry < site_palette_size; ++entry) {
      const Vec3 color = scale.color_at(entry / (site_palette_size - 1.0));
      for (int channel = 0; channel < 3; ++channel)
        entries[entry] |= static_cast<int>(std::lround(255 * std::clamp(color[channel], 0.0, 1.0)))
                          << 8 * channel;
    }
    entries_ = to_buffer(entries, device);
    const auto along = [&](double value) {
      return scale.log ? std::log2(value / unit) : value / unit;
    };
    const double gain = (site_palette_size - 1) / (along(scale.high) - along(scale.low));
    view_ = {entries_.data(), static_cast<float>(along(scale.low)),
             static_cast<float>(std::min(gain, 1e38)), scale.log};
  }

  [[nodiscard]] const SitePalette& view() const { return view_; }

 private:
  Buffer<std::int32_t> entries_;
  SitePalette view_{};
};

SiteScalars scalars_of(const SiteField& values) {
  if (!values.field) return {};
  const Field& field = values.field->values;
  return {field.as<float>(), field.info.components, values.component};
}

Vector3<Vec3f> axes_as_floats(const Affine& map, double scale = 1) {
  return {vector_cast<float>(map.axes.x * scale), vector_cast<float>(map.axes.y * scale),
          vector_cast<float>(map.axes.z * scale)};
}

/// They depend on where the eye is, but not on where it looks, so the fog is the same on all
/// screens of a wall.
TickScale ticks_for(const Bounds& space, const Affine& to_view, bool orthographic) {
  const Vec3 middle = to_view.point(space.center());
  const Vec3 ahead = orthographic || length(middle) == 0 ? Vec3{0, 0, 1} : normalized(middle);
  double front = infinity, back = -infinity;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 point = to_view.point(space.corner(corner));
    front = std::min(front, dot(point, ahead));
    back = std::max(back, orthographic ? point.z : length(point));
  }
  if (!orthographic) front = std::max(front, 0.0);
  // No site is lost to rounding.
  const double spare = 1e-6 * (std::abs(front) + std::abs(back));
  return {static_cast<float>(front - spare),
          static_cast<float>((back - front + 2 * spare) / ray_ticks)};
}

template <class Job>
void launch_ray_tiles(Device device, const Job& job) {
  const auto tiles = [](std::int64_t count) { return (count + ray_tile_side - 1) / ray_tile_side; };
  const int per_tile = ray_tile_side * ray_tile_side / lane_count(device);
  launch(device, job, tiles(job.rays.pixels.width()) * tiles(job.rays.pixels.height()) * per_tile,
         per_tile);
}

}  // namespace

RaySubject::RaySubject(Device device, std::shared_ptr<const SiteLattice> lattice, RayStyle style)
    : device_(device), lattice_(std::move(lattice)), style_(std::move(style)) {
  if (device != Device::cuda) return;
  slots_on_gpu_ = lattice_->slots.copy_to(device);
  normals_on_gpu_ = lattice_->normals.copy_to(device);
}

void RaySubject::add_value(SiteField values) { values_.push_back(std::move(values)); }

void RaySubject::add_color(const SiteField& values, const ColorScale& scale) {
  const TraceSpan span("paint sites");
  const Buffer<std::int32_t>& slots = device_ == Device::cuda ? slots_on_gpu_ : lattice_->slots;
  const DevicePalette palette(device_, scale);
  launch_lanes(device_,
               PaintSitesJob{slots.data(), scalars_of(values), palette.view(),
                             colors_.emplace_back(device_, slots.size()).data()},
               static_cast<std::int64_t>(slots.size()));
}

void RaySubject::cast(const View& view, const DepthImage* opaque, BlockBins& bins,
                      RayImage& image) const {
  const TraceSpan span("render");
  const Affine to_view = view.from_world() * style_.to_scene;
  image.view = view;
  image.layout = {static_cast<int>(values_.size()), static_cast<int>(colors_.size())};
  image.area = image.drawn = {};
  if (lattice_->total == 0) return;
  image.ticks = ticks_for(lattice_->space(), to_view, view.orthographic);
  image.area = tiles_under(lattice_->space(), style_.to_scene, view);
  room_for(image.words, device_,
           std::size_t{1} * image.area.width() * image.area.height() / rays_a_quad *
               image.layout.words_a_quad());
  bins.fill(*lattice_, style_.to_scene, view);
  image.drawn = bins.pixels;

  const Affine from_view = to_view.inverse();
  const Buffer blocks = to_buffer(bins.blocks, device_);
  const Buffer starts = to_buffer(bins.starts, device_), lists = to_buffer(bins.lists, device_);
  const bool on_gpu = device_ == Device::cuda;
  CastLatticeJob job{.rays = rays_through(image.drawn, view, opaque),
                     .ticks = image.ticks,
                     .axes = axes_as_floats(from_view),
                     .origin = vector_cast<float>(from_view.origin),
                     .fog = static_cast<float>(style_.fog),
                     .blocks = blocks.data(),
                     .tile_starts = starts.data(),
                     .tile_blocks = lists.data(),
                     .slots = (on_gpu ? slots_on_gpu_ : lattice_->slots).data(),
                     .normals = (on_gpu ? normals_on_gpu_ : lattice_->normals).data(),
                     .quads = image.quads(image.words.data())};
  std::ranges::transform(values_, job.values, scalars_of);
  std::ranges::transform(colors_, job.colors, [](const auto& colors) { return colors.data(); });
  launch_ray_tiles(device_, job);
}

void show_rays(Device device, const RayStyle& style, bool among_others, RayImage& rays,
               BlendImage& image) {
  const TraceSpan span("show rays");
  const View& view = rays.view;
  begin(image, device, view.size, rays.drawn.within(view.area()), view.soundings.wanted());
  if (image.drawn.empty()) return;
  rays.words.move_to(device);

  const double tick = rays.ticks.unit * view.unit;
  const auto density = [&](double opacity, double distance) {
    return static_cast<float>(std::min(-std::log2(1 - opacity) * tick / distance, 100.0));
  };
  std::optional<DevicePalette> palette;
  if (style.tint != RayTint::summed_color)
    palette.emplace(device, style.scale, style.tint == RayTint::first_value ? 1 : tick);
  const Affine for_normals = (view.from_world() * style.to_scene).for_normals();
  const bool by_length = style.unit_distance || among_others;
  const ShowRaysJob job{
      .rays = rays_through(image.drawn, view, nullptr),
      .ticks = rays.ticks,
      .quads = rays.quads<const std::int32_t>(rays.words.data()),
      .tint = style.tint,
      .palette = palette ? palette->view() : SitePalette{},
      .shade = style.shade,
      .normal_axes = axes_as_floats(for_normals, 1 / length(for_normals.axes.x)),
      .fog = static_cast<float>(style.fog),
      .opacity = static_cast<float>(by_length ? 1 : style.opacity),
      .density = style.unit_distance ? density(style.opacity, *style.unit_distance)
                 : among_others      ? density(veil_opacity * style.opacity, style.thickness)
                                     : density(1, 1),
      .image = image.pixels.data(),
      .soundings = view.soundings.wanted() ? image.soundings.pixels.data() : nullptr};
  launch_ray_tiles(device, job);
}

}  // namespace weft
