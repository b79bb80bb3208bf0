#include "render/raster/rasteriser.h"

#include <algorithm>
#include <cfloat>

#include "core/error.h"
#include "core/launch.h"
#include "render/raster/seen_parts.h"
#include "render/raster/spots.h"
#include "render/streaming/absorb.h"
#include "render/streaming/streamed_mesh.h"

namespace weft {
namespace {

using raster::Part;
using raster::Pass;
using raster::Scatter;

int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

raster::DepthLimit limit_of(const DepthImage* image) {
  return image ? raster::DepthLimit{image->depth.data(), image->drawn} : raster::DepthLimit{};
}

/// Large tiles set up fewer clusters twice; small ones share the work more evenly.
Extent tile_size(const Rect& drawn, int threads) {
  Extent tile = raster::TileScratch::largest;
  while (tile.width > 32 &&
         divide_up(drawn.width(), tile.width) * divide_up(drawn.height(), tile.height) <
             12 * threads)
    (tile.height < tile.width ? tile.width : tile.height) /= 2;
  return tile;
}

/// Scattered clusters are drawn in slabs from front to back, each culled by those before it. More
/// slabs cull more, but each costs five launches.
int slab_count(int clusters) {
  return clusters < 1024 ? 1 : std::min(2 + static_cast<int>(std::sqrt(clusters / 16384.)), 12);
}

}  // namespace

struct Rasteriser::State {
  Device device;
  std::vector<Part> parts;
  std::vector<const Drawable::State*> owners;  // of the parts
  std::vector<raster::Spots> spots;
  int cluster_count = 0;
  Rect drawn;
  double nearest_z = 0, farthest_z = 0;

  Buffer<Part> parts_on_device;
  Buffer<int> corners;
  Buffer<float> cluster_nearness;

  Buffer<raster::TileScratch> tile_scratch;

  Buffer<raster::Visible> pixels;
  Buffer<float> farthest;
  Buffer<int> plain, mixed;
  Buffer<raster::LargeElement> large;
  Buffer<Scatter::Counts> counts;

  raster::SpotStamper stamper;

  void list_parts(std::span<const Drawable* const> drawables, const View& view);
  void list_spots(const Drawable::State& drawable, const View& view);
  raster::Footprints footprints();
  Pass pass_over(const Rect& area, const View& view);
  void draw(const Pass& pass, const View& view);
  void draw_in_tiles(const Pass& pass);
  void draw_scattered(const Pass& pass, const View& view);
};

void Rasteriser::State::list_parts(std::span<const Drawable* const> drawables, const View& view) {
  if (std::max(view.size.width, view.size.height) > largest_frame_side)
    fail("cannot draw {}x{} pixels: a side has at most {}", view.size.width, view.size.height,
         largest_frame_side);
  parts.clear();
  owners.clear();
  spots.clear();
  cluster_count = 0;
  drawn = {};
  Bounds in_view;
  std::uint32_t tags_left = raster::no_tag;
  for (const Drawable* drawable : drawables) {
    const Drawable::State& state = drawable->state();
    if (state.spots.count > 0) list_spots(state, view);
    if (state.streamed) drawn = drawn.joined(state.streamed->footprint(view));
    for (Part part : state.parts) {
      part.paint.radius = scaled_radius(part, view);
      const Rect covered = view.footprint(state.bounds, state.to_world, 2 + stroke_radius(part));
      if (covered.empty()) continue;
      if (tags_left < static_cast<std::uint32_t>(part.elements.count))
        fail("one rank can draw at most {} triangles, lines and points\n  Use more ranks.",
             raster::no_tag);
      part.projection = projection_of(part, state, view);
      part.first_tag = tags_left - 1;
      part.first_cluster = cluster_count;
      parts.push_back(part);
      owners.push_back(&state);
      tags_left -= part.elements.count;
      cluster_count += divide_up(part.clusters.count, raster::widest_lanes) * raster::widest_lanes;
      drawn = drawn.joined(covered);
      in_view.include(state.bounds.transformed(view.from_world() * state.to_world));
    }
  }
  // Tiles start on a stamp's corner and, in most frames, on a cache line.
  drawn.left &= -16;
  drawn.top &= -4;
  nearest_z = std::max(in_view.low.z, view.near_z);
  farthest_z = in_view.high.z;
}

void Rasteriser::State::list_spots(const Drawable::State& drawable, const View& view) {
  Part dots{.elements = {raster::Elements::Shape::dot}, .paint = drawable.spots.paint};
  dots.paint.radius = scaled_radius(dots, view);
  const Rect covered = view.footprint(drawable.bounds, drawable.to_world, 2 + dots.paint.radius);
  if (covered.empty()) return;
  raster::Spots& seen = spots.emplace_back(drawable.spots);
  seen.paint = dots.paint;
  seen.projection = projection_of(dots, drawable, view);
  drawn = drawn.joined(covered);
}

raster::Footprints Rasteriser::State::footprints() {
  const std::size_t count = cluster_count;
  const std::size_t groups = lane_count(device) > 1 ? count / lane_count(device) : 0;
  int* const words = room_for(corners, device, 2 * (count + groups));
  float* const nearness = room_for(cluster_nearness, device, 2 * count);
  return {.count = cluster_count,
          .first_corners = words,
          .end_corners = words + count,
          .nearest = nearness,
          .farthest = nearness + count,
          .group_first_corners = words + 2 * count,
          .group_end_corners = words + 2 * count + groups};
}

Pass Rasteriser::State::pass_over(const Rect& area, const View& view) {
  Part* const on_device = room_for(parts_on_device, device, parts.size());
  memory::copy(device == Device::cuda, on_device, parts.data(), parts.size() * sizeof(Part));
  return {.parts = on_device,
          .part_count = static_cast<int>(parts.size()),
          .lens = raster::lens_of(view),
          .footprints = footprints(),
          .drawn = area};
}

void Rasteriser::State::draw(const Pass& pass, const View& view) {
  launch_lanes(device, raster::FootprintsJob{pass}, cluster_count);
  if (lane_count(device) > 1)
    draw_in_tiles(pass);
  else
    draw_scattered(pass, view);
}

void Rasteriser::State::draw_in_tiles(const Pass& pass) {
  const int threads = thread_count();
  const Extent tile = tile_size(pass.drawn, threads);
  std::uint32_t next_tile = 0;
  launch(device,
         raster::TilesJob{pass, tile, divide_up(pass.drawn.width(), tile.width),
                          divide_up(pass.drawn.height(), tile.height), &next_tile,
                          room_for(tile_scratch, device, threads)},
         threads);
}

void Rasteriser::State::draw_scattered(const Pass& pass, const View& view) {
  const int slabs = pass.sink.fragments ? 1 : slab_count(cluster_count);
  const std::size_t large_room = std::clamp<std::int64_t>(view.size.pixels() / 2, 1024, 1 << 22);
  const Extent coarse{divide_up(view.size.width, Scatter::coarse_side),
                      divide_up(view.size.height, Scatter::coarse_side)};
  Scatter scatter{.pass = pass,
                  .pixels = room_for(pixels, device, view.size.pixels()),
                  .farthest = room_for(farthest, device, coarse.pixels()),
                  .coarse_width = coarse.width,
                  .plain = room_for(plain, device, cluster_count),
                  .mixed = room_for(mixed, device, cluster_count),
                  .large = room_for(large, device, large_room),
                  .large_room = static_cast<std::uint32_t>(large_room),
                  .counts = room_for(counts, device, slabs),
                  .teams = device == Device::cuda ? 16384 : 256};
  counts.fill_bytes(0);
  const std::int64_t drawn_pixels = std::int64_t{pass.drawn.width()} * pass.drawn.height();
  const std::int64_t members = std::int64_t{scatter.teams} * Scatter::team_size;

  launch(device, raster::ClearJob{scatter}, drawn_pixels, 16384);
  float high = FLT_MAX;
  for (int slab = 0; slab < slabs; ++slab, ++scatter.counts) {
    // The last slab is thick, since most of it is hidden.
    const double end_z = std::lerp(nearest_z, farthest_z, 0.8 * (slab + 1) / slabs);
    const auto low = static_cast<float>(slab + 1 == slabs ? -1 : view.project({0, 0, end_z}).z);
    if (slab > 0) launch(device, raster::FarthestJob{scatter}, coarse.pixels(), 256);
    launch(device, raster::ChooseClustersJob{scatter, low, high, slab > 0}, cluster_count, 1024);
    launch(device, raster::DrawPlainJob{scatter}, members, Scatter::team_size);
    launch(device, raster::DrawMixedJob{scatter}, members, Scatter::team_size);
    launch(device, raster::DrawLargeJob{scatter}, members, Scatter::team_size);
    high = low;
  }
  if (!pass.sink.fragments) launch(device, raster::ShadeJob{scatter}, drawn_pixels, 1024);
}

Rasteriser::Rasteriser(Device device) : state_(std::make_unique<State>()) {
  state_->device = device;
}
Rasteriser::~Rasteriser() = default;

void Rasteriser::draw(std::span<const Drawable* const> drawables, const View& view,
                      DepthImage& image) {
  State& state = *state_;
  state.list_parts(drawables, view);
  image.reset(state.device, view.size);
  if (state.drawn.empty()) return;
  image.drawn = state.drawn;
  Pass pass = state.pass_over(state.drawn, view);
  pass.color = image.color.data();
  pass.depth = image.depth.data();
  state.draw(pass, view);
  for (const raster::Spots& spots : state.spots) state.stamper.draw(state.device, {pass, spots});
  DepthImage of_piece;
  for_each_piece(drawables, view, image.drawn, [&](std::span<const Drawable* const> piece) {
    draw(piece, view, of_piece);
    absorb(state.device, of_piece, image);
  });
}

Rect Rasteriser::footprint(std::span<const Drawable* const> drawables, const View& view) {
  state_->list_parts(drawables, view);
  return state_->drawn;
}

void Rasteriser::collect(std::span<const Drawable* const> drawables, const View& view,
                         const DepthImage* opaque, FragmentPool& pool) {
  State& state = *state_;
  for_each_piece(drawables, view, pool.area(), [&](std::span<const Drawable* const> piece) {
    collect(piece, view, opaque, pool);
  });
  const Rect area = footprint(drawables, view).within(pool.area());
  if (area.empty()) return;
  Pass pass = state.pass_over(area, view);
  pass.in_front = limit_of(opaque);
  pass.sink = pool.sink();
  const auto first = static_cast<std::int64_t>(pool.given());
  state.draw(pass, view);
  if (pool.overflowed()) return;
  const auto count = static_cast<std::int64_t>(pool.given()) - first;
  launch_lanes(state.device,
               raster::ShadeFragmentsJob{pass, first, count, view.soundings, pool.sounding_sink()},
               count);
  for (const raster::Spots& spots : state.spots)
    launch_lanes(state.device,
                 raster::SpotFragmentsJob{{pass, spots}, view.soundings, pool.sounding_sink()},
                 spots.count);
}

std::vector<Touch> Rasteriser::touches(std::span<const Drawable* const> drawables,
                                       const View& view) {
  State& state = *state_;
  const int x = view.wanted().left, y = view.wanted().top;
  std::vector<Touch> touches;
  for_each_piece(drawables, view, {x, y, x + 1, y + 1},
                 [&](std::span<const Drawable* const> piece) {
                   std::ranges::copy(this->touches(piece, view), std::back_inserter(touches));
                 });
  if (footprint(drawables, view).empty()) return touches;
  Pass pass = state.pass_over({x & -16, y & -4, x + 1, y + 1}, view);
  FragmentPool pool(state.device);
  do {
    pool.reset(pass.drawn, pass.sink.fragments ? pool.given() : 4096);
    pass.sink = pool.sink();
    state.draw(pass, view);
  } while (pool.overflowed());
  const std::vector<LooseFragment> tagged = pool.to_vector();
  launch_lanes(state.device, raster::ShadeFragmentsJob{pass, 0, std::ssize(tagged)},
               std::ssize(tagged));
  const std::vector<LooseFragment> shaded = pool.to_vector();

  for (std::size_t i = 0; i < tagged.size(); ++i) {
    if (tagged[i].x != x || tagged[i].y != y) continue;
    const auto tag = static_cast<std::uint32_t>(tagged[i].fragment.first);
    const auto part =
        std::ranges::upper_bound(state.parts, tag, std::greater(), &Part::first_tag) - 1;
    const Drawable::State& owner = *state.owners[part - state.parts.begin()];
    touches.push_back(
        {owner.layer, tagged[i].fragment.depth, shaded[i].fragment.color.a / 65535.0,
         point_shown(state.device, owner, part->elements, part->first_tag - tag, view, x, y)});
  }
  return touches;
}

}  // namespace weft
