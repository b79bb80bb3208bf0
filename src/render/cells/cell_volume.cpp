#include "render/cells/cell_volume.h"

#include "core/scan.h"
#include "render/cells/levels.h"
#include "render/volume/packets.h"

namespace weft {
namespace {

Vector3<Vec3f> float_axes(const Affine& map, double scale = 1) {
  return {to_finite_floats(map.axes.x * scale), to_finite_floats(map.axes.y * scale),
          to_finite_floats(map.axes.z * scale)};
}

}  // namespace

CellVolume::CellVolume(Device device, const CellMesh& mesh, std::span<const float> values,
                       const CellArrays& arrays, const Affine& placement, double size,
                       const VolumeStyle& style)
    : device_(device),
      arrays_(arrays),
      placement_(placement),
      to_scene_(placement * mesh.to_world),
      step_(style.step * mean_scale(placement)),
      unit_distance_(style.transfer.unit_distance * mean_scale(placement)) {
  const Palette palette(style.transfer, style.range, arrays.steepest, style.transfer.unit_distance);
  std::vector<PaletteEntry> entries = palette.entries();
  if (!style.peaks)
    for (PaletteEntry& entry : entries) entry.alpha = cells::halvings_of(entry.alpha);
  palette_ = to_buffer(entries, device);
  levels_ = to_buffer(cells::levels_of(palette, style.unlit_opacity), device);

  // A value that is clear can still be a ray's peak, and hide lower ones that are not.
  linked_ = cells::link_cells(mesh.faces, values, [&](float low, float high) {
    return palette.shows(style.peaks ? std::min<double>(low, style.range.low) : low, high);
  });
  // A door costs as much as several clear cells do, and thin shells have many doors.
  const std::size_t outer_faces = mesh.faces.count() - mesh.faces.inner_count();
  if (linked_.door_places.size() > mesh.faces.cell_count / 4 + outer_faces) {
    std::vector<std::uint8_t> shown = std::move(linked_.used);
    linked_ = {};
    linked_ = cells::link_cells(mesh.faces, values, [](float, float) { return true; });
    linked_.used = std::move(shown);
  }
  for (auto* words : {&linked_.words, &linked_.doors, &linked_.door_places}) words->move_to(device);
  for (std::size_t point = 0; point < values.size(); ++point)
    if (linked_.used[point]) shown_.include(vector_cast<double>(mesh.positions[point]));

  const double across = size / style.flat_slope;
  slope_per_gradient_ = across * mean_scale(placement) / palette.span();
  walk_.palette = palette.view(palette_.data(), palette.scale_for({}));
  walk_.palette.rows_per_slope =
      to_finite_float(palette.rows_per_gradient() * palette.span() / across);
  walk_.levels = levels_.data();
  walk_.level_count = static_cast<int>(levels_.size());
  walk_.shade = style.shade && arrays.gradients;
  walk_.unlit_alpha = cells::halvings_of(style.unlit_opacity);
  walk_.relief_gain = to_finite_float(1.0 / walk_.unlit_alpha);
}

Rect CellVolume::look_from(const View& view) {
  view_ = view;
  walk_.step = to_finite_float(step_ / view.unit);
  walk_.halvings_scale = static_cast<float>(std::min(view.unit / unit_distance_, 1e20));
  Rect area = view.footprint(shown_, to_scene_);
  area.left &= -cells::DoorBins::side;
  area.top &= -cells::DoorBins::side;
  walk_.bins = {};
  if (area.empty()) return {};
  transform_points();
  bin_doors(area);
  return area;
}

void CellVolume::transform_points() {
  const Affine to_view = view_.from_world() * to_scene_;
  const Vec3f eye = vector_cast<float>(to_view.inverse().origin);
  points_.ensure(device_, linked_.used.size());
  slopes_.ensure(device_, arrays_.gradients ? points_.size() : 0);
  launch(device_,
         cells::ViewPointsJob{arrays_.positions, arrays_.values, arrays_.gradients, eye,
                              float_axes(to_view),
                              float_axes((view_.from_world() * placement_).for_normals(),
                                         slope_per_gradient_ / view_.unit),
                              vector_cast<float>(to_view.point(vector_cast<double>(eye))),
                              view_.orthographic, points_.data(), slopes_.data()},
         static_cast<std::int64_t>(points_.size()), 16384);
  walk_.cells = {linked_.words.data(), points_.data(), slopes_.data(),
                 to_view.determinant() > 0 ? 1 : -1};
}

void CellVolume::bin_doors(const Rect& area) {
  cells::DoorBins& bins = walk_.bins;
  bins = {area, linked_.doors.data()};
  bin_starts_.ensure(device_, static_cast<std::size_t>(bins.columns()) * bins.rows() + 1);
  bin_starts_.fill_bytes(0);
  bins.starts = bin_starts_.data();
  const auto visit_doors = [&] {
    launch(device_,
           cells::BinDoorsJob{rays_through(area, view_, nullptr), walk_.cells, bins,
                              linked_.door_places.data()},
           static_cast<std::int64_t>(linked_.door_places.size()), 1024);
  };
  visit_doors();
  const std::size_t count = exclusive_scan(bin_starts_);
  if (count == 0) return;
  if (bin_places_.size() < count) bin_places_.ensure(device_, count + count / 4);
  bins.places = bin_places_.data();
  visit_doors();
}

void CellVolume::march(const DepthImage* opaque, const Breaks& breaks, int turn,
                       FragmentPool& pool) const {
  cells::WalkJob job = walk_;
  job.rays = rays_through(walk_.bins.area.within(pool.area()), view_, opaque);
  job.breaks = breaks;
  job.turn = turn;
  job.sink = pool.sink();
  job.sounding_sink = pool.sounding_sink();
  launch_tiles(device_, job);
}

void CellVolume::march_peaks(const DepthImage* opaque, PeakImage& image) const {
  image.reset(device_, view_.size);
  image.drawn = walk_.bins.area;
  cells::WalkJob job = walk_;
  job.rays = rays_through(image.drawn, view_, opaque);
  job.peaks = image.pixels.data();
  launch_tiles(device_, job);
}

}  // namespace weft
