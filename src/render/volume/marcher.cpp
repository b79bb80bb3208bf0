#include "render/volume/marcher.h"

#include "image/pixel_runs.h"

namespace weft {
namespace {

DepthPlane plane_of(const DepthImage* image) {
  return image ? DepthPlane{image->depth.data(), image->drawn} : DepthPlane{};
}

RayBundle rays_for(std::span<const Volume* const> volumes, const MarchRegion& region,
                   const View& view, const RaySpan& span) {
  Rect pixels;
  for (const Volume* volume : volumes)
    pixels = pixels.joined(view.footprint(volume->shown(), volume->to_scene()));
  if (span.from) pixels = pixels.within(span.from->drawn);
  const Bounds bounds = bounds_of(region, volumes[0]->brick().grid, 1e30);
  const auto from_centre = [](int size, float jitter) {
    return 0.5f - 0.5f * static_cast<float>(size) + jitter;
  };
  return {.size = view.size,
          .pixels = region.empty() ? Rect{} : pixels,
          .first_pixel = {from_centre(view.size.width, view.jitter.x),
                          from_centre(view.size.height, view.jitter.y)},
          .pixel_size = static_cast<float>(1 / view.focal),
          .orthographic = view.orthographic,
          .near_z = static_cast<float>(view.near_z),
          .far_z = static_cast<float>(view.far_z),
          .step = static_cast<float>(volumes[0]->step() / view.unit),
          .region_low = vector_cast<float>(bounds.low),
          .region_high = vector_cast<float>(bounds.high),
          .from = plane_of(span.from),
          .until = {plane_of(span.until[0]), plane_of(span.until[1])}};
}

template <class Job>
void launch_tiles(Device device, const Job& job) {
  const Rect& pixels = job.rays.pixels;
  const std::int64_t across = (pixels.width() + march_tile_width - 1) / march_tile_width;
  const std::int64_t down = (pixels.height() + march_tile_height - 1) / march_tile_height;
  const int items_per_tile = lane_count(device) == 1 ? march_tile_width * march_tile_height : 1;
  launch(device, job, across * down * items_per_tile, items_per_tile);
}

template <int MostVolumes>
void blend(Device device, std::span<const Volume* const> volumes, const RayBundle& rays,
           const View& view, BlendImage& image) {
  BlendJob<MostVolumes> job{.rays = rays, .image = image.pixels.data()};
  for (const Volume* volume : volumes) job.volumes[job.volume_count++] = volume->seen_from(view);
  launch_tiles(device, job);
}

}  // namespace

Bounds bounds_of(const MarchRegion& region, const Grid& grid, double far) {
  Bounds bounds{vector_cast<double>(region.low), vector_cast<double>(region.high)};
  for (int axis = 0; axis < 3; ++axis) {
    if (region.low[axis] == 0) bounds.low[axis] = -far;
    if (region.high[axis] == grid.cell_box().high[axis]) bounds.high[axis] = far;
  }
  return bounds;
}

void march(Device device, std::span<const Volume* const> volumes, const MarchRegion& region,
           const View& view, const RaySpan& span, BlendImage& image) {
  const RayBundle rays = rays_for(volumes, region, view, span);
  image.reset(device, view.size);
  image.drawn = rays.pixels;
  if (volumes.size() == 1)
    blend<1>(device, volumes, rays, view, image);
  else
    blend<most_volumes>(device, volumes, rays, view, image);
}

void march_peaks(Device device, const Volume& volume, const View& view, const RaySpan& span,
                 PeakImage& image) {
  const RayBundle rays = rays_for(std::array{&volume}, volume.brick().cells, view, span);
  image.reset(device, view.size);
  image.drawn = rays.pixels;
  launch_tiles(device, PeakJob{rays, volume.seen_from(view), image.pixels.data()});
}

void color_peaks(Device device, const Volume& volume, const PeakImage& peaks, BlendImage& image) {
  image.reset(device, peaks.size);
  image.drawn = peaks.drawn;
  const PeakColorJob job{volume.palette(), peaks.pixels.data(), image.pixels.data(),
                         peaks.size.width, peaks.drawn};
  launch_pixel_runs(device, job, peaks.drawn);
}

}  // namespace weft
