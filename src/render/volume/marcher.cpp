#include "render/volume/marcher.h"

#include <algorithm>

#include "data/partition.h"
#include "image/pixel_runs.h"
#include "render/streaming/absorb.h"
#include "render/streaming/streamed_march.h"
#include "render/volume/packets.h"

namespace weft {
namespace {

RayBundle rays_for(const Volume& first, const MarchPiece& piece, const View& view,
                   const DepthImage* opaque) {
  const Bounds bounds = bounds_of(piece.region, first.brick().grid, 1e30);
  return {rays_through(piece.pixels, view, opaque), static_cast<float>(first.step() / view.unit),
          vector_cast<float>(bounds.low), vector_cast<float>(bounds.high)};
}

void blend(Device device, std::span<const Volume* const> volumes, const MarchPiece& piece,
           const RayBundle& rays, const BlendTarget& target, const Volume* only = nullptr) {
  const auto launch_as = [&]<class Job>(Job job) {
    job = {.rays = rays, .target = target};
    for (const Volume* volume : volumes) {
      const int number = job.volume_count++;
      VolumeView& seen = job.volumes[number] = piece.seen[number];
      // The first volume must stay, as the region is in its indices. Rays miss a mere point.
      if (only && volume != only) seen.last_point = {0, 0, 0};
    }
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
  return region.empty() ? Rect{} : on_packets(pixels);
}

Rect on_packets(Rect pixels) {
  pixels.left &= -4;
  pixels.top &= -4;
  return pixels;
}

Partition::Order front_to_back(const Partition& partition, const Volume& volume, const View& view) {
  const Affine to_index = volume.to_scene().inverse();
  if (view.orthographic) return {partition, to_index.vector(-view.forward), 0};
  return {partition, to_index.point(view.eye), 1};
}

Box cells_covering(const Grid& grid, const Grid& leader, const MarchRegion& region, double step) {
  if (region.empty()) return {};
  const Box any_cell{{0, 0, 0}, {1, 1, 1}};
  const Affine to_leader = leader.to_world.inverse() * grid.to_world;
  const Affine gradients = leader.to_world.for_normals();
  const Bounds whole = grid.index_bounds().transformed(to_leader);
  Bounds wanted = bounds_of(region, leader, infinity);
  for (int axis = 0; axis < 3; ++axis) {
    const double margin = step * length(gradients.axes[axis]);
    wanted.low[axis] = std::max(wanted.low[axis] - margin, whole.low[axis]);
    wanted.high[axis] = std::min(wanted.high[axis] + margin, whole.high[axis]);
    if (wanted.low[axis] > wanted.high[axis]) return any_cell;
  }
  const Bounds own = wanted.transformed(to_leader.inverse());
  Box cells;
  for (int axis = 0; axis < 3; ++axis) {
    const auto index = [&](double at) {
      return static_cast<std::int64_t>(
          std::clamp<double>(at, 0, static_cast<double>(grid.points[axis] - 1)));
    };
    cells.low[axis] = index(own.low[axis] - 1);
    cells.high[axis] = index(own.high[axis] + 2);
  }
  return cells.empty() ? any_cell : cells;
}

void begin(BlendImage& image, Device device, Extent size, const Rect& drawn, bool with_soundings) {
  image.reset(device, size);
  image.drawn = drawn;
  image.soundings.reset(device, with_soundings ? sounded(size) : Extent{});
  if (with_soundings) image.soundings.drawn = sounded(drawn);
}

void march(Device device, std::span<const Volume* const> volumes, const MarchRegion& region,
           const View& view, const DepthImage* opaque, BlendImage& image) {
  const bool sounding = view.soundings.wanted(), in_pieces = any_streamed(volumes);
  begin(image, device, view.size, footprint(volumes, region, view), sounding);
  if (in_pieces) clear_drawn(device, image), clear_drawn(device, image.soundings);
  BlendImage of_piece;
  BlendImage& target = in_pieces ? of_piece : image;
  for_each_piece(volumes, region, view, Rect(image.drawn), [&](const MarchPiece& piece) {
    begin(target, device, view.size, piece.pixels, sounding);
    blend(device, volumes, piece, rays_for(*volumes[0], piece, view, opaque),
          {target.pixels.data(), target.soundings.pixels.data()});
    if (!in_pieces) return;
    absorb(device, of_piece, image);
    absorb(device, of_piece.soundings, image.soundings);
  });
}

void march(Device device, std::span<const Volume* const> volumes, const MarchRegion& region,
           const View& view, const DepthImage* opaque, const Breaks& breaks, FragmentPool& pool,
           const Volume* only) {
  const Rect pixels = footprint(volumes, region, view).within(pool.area());
  for_each_piece(volumes, region, view, pixels, [&](const MarchPiece& piece) {
    blend(device, volumes, piece, rays_for(*volumes[0], piece, view, opaque),
          {.breaks = breaks, .sink = pool.sink(), .sounding_sink = pool.sounding_sink()}, only);
  });
}

void march_peaks(Device device, const Volume& volume, const View& view, const DepthImage* opaque,
                 PeakImage& image) {
  const MarchRegion& region = volume.brick().cells;
  image.reset(device, view.size);
  image.drawn = footprint(std::array{&volume}, region, view);
  if (volume.streamed()) clear_drawn(device, image);
  PeakImage of_piece;
  for_each_piece(std::array{&volume}, region, view, image.drawn, [&](const MarchPiece& piece) {
    if (volume.streamed()) of_piece.reset(device, view.size);
    PeakImage& target = volume.streamed() ? of_piece : image;
    target.drawn = piece.pixels;
    launch_tiles(device, PeakJob{rays_for(volume, piece, view, opaque), piece.seen[0],
                                 target.pixels.data()});
    if (volume.streamed()) absorb(device, of_piece, image);
  });
}

void color_peaks(Device device, const PaletteEntry* palette, const PeakImage& peaks,
                 BlendImage& image, bool with_soundings) {
  begin(image, device, peaks.size, peaks.drawn, with_soundings);
  const PeakColorJob job{palette,
                         peaks.pixels.data(),
                         image.pixels.data(),
                         with_soundings ? image.soundings.pixels.data() : nullptr,
                         peaks.size.width,
                         peaks.drawn};
  launch_pixel_runs(device, job, peaks.drawn);
}

}  // namespace weft
