#include "render/volume/marcher.h"

#include "image/pixel_runs.h"
#include "render/volume/packets.h"

namespace weft {
namespace {

RayBundle rays_for(const Volume& first, const MarchRegion& region, const Rect& pixels,
                   const View& view, const DepthImage* opaque) {
  const Bounds bounds = bounds_of(region, first.brick().grid, 1e30);
  return {rays_through(pixels, view, opaque), static_cast<float>(first.step() / view.unit),
          vector_cast<float>(bounds.low), vector_cast<float>(bounds.high)};
}

void blend(Device device, std::span<const Volume* const> volumes, const RayBundle& rays,
           const View& view, Rgba16* image, const Breaks& breaks, const FragmentSink& sink) {
  const auto launch_as = [&]<class Job>(Job job) {
    job = {.rays = rays, .image = image, .breaks = breaks, .sink = sink};
    for (const Volume* volume : volumes) job.volumes[job.volume_count++] = volume->seen_from(view);
    launch_tiles(device, job);
  };
  if (volumes.size() == 1)
    launch_as(BlendJob<1>{});
  else
    launch_as(BlendJob<most_volumes>{});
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

Rect footprint(std::span<const Volume* const> volumes, const MarchRegion& region,
               const View& view) {
  Rect pixels;
  for (const Volume* volume : volumes)
    pixels = pixels.joined(view.footprint(volume->shown(), volume->to_scene()));
  return region.empty() ? Rect{} : pixels;
}

void march(Device device, std::span<const Volume* const> volumes, const MarchRegion& region,
           const View& view, const DepthImage* opaque, BlendImage& image) {
  image.reset(device, view.size);
  image.drawn = footprint(volumes, region, view);
  blend(device, volumes, rays_for(*volumes[0], region, image.drawn, view, opaque), view,
        image.pixels.data(), {}, {});
}

void march(Device device, std::span<const Volume* const> volumes, const MarchRegion& region,
           const View& view, const DepthImage* opaque, const Breaks& breaks, FragmentPool& pool) {
  const Rect pixels = footprint(volumes, region, view).within(pool.area());
  blend(device, volumes, rays_for(*volumes[0], region, pixels, view, opaque), view, nullptr, breaks,
        pool.sink());
}

void march_peaks(Device device, const Volume& volume, const View& view, const DepthImage* opaque,
                 PeakImage& image) {
  const MarchRegion& region = volume.brick().cells;
  image.reset(device, view.size);
  image.drawn = footprint(std::array{&volume}, region, view);
  launch_tiles(device, PeakJob{rays_for(volume, region, image.drawn, view, opaque),
                               volume.seen_from(view), image.pixels.data()});
}

void color_peaks(Device device, const PaletteEntry* palette, const PeakImage& peaks,
                 BlendImage& image) {
  image.reset(device, peaks.size);
  image.drawn = peaks.drawn;
  const PeakColorJob job{palette, peaks.pixels.data(), image.pixels.data(), peaks.size.width,
                         peaks.drawn};
  launch_pixel_runs(device, job, peaks.drawn);
}

}  // namespace weft
