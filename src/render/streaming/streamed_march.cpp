#include "render/streaming/streamed_march.h"

#include <algorithm>
#include <optional>

#include "data/box_pieces.h"
#include "render/streaming/culling.h"
#include "render/streaming/streamed_voxels.h"

namespace weft {
namespace {

using Volumes = std::span<const Volume* const>;

double pieces_wanted(Volumes volumes) {
  double pieces = 0;
  for (const Volume* volume : volumes)
    if (const StreamedVoxels* voxels = volume->streamed())
      pieces += static_cast<double>(voxels->bytes()) /
                static_cast<double>(voxels->conveyor().piece_bytes());
  return pieces;
}

/// The points of `volume` that the samples in `region` of `leader` may touch.
Box points_for(const Volume& volume, const Volume& leader, const MarchRegion& region) {
  const Grid& grid = volume.brick().grid;
  const Grid placed{grid.points, volume.to_scene()};
  const Grid leading{leader.brick().grid.points, leader.to_scene()};
  const bool same = placed.points == leading.points && placed.to_world == leading.to_world;
  const Box cells = same ? region : cells_covering(placed, leading, region, leader.step());
  return Brick{grid, cells}.stored_points();
}

Bounds common_part(Bounds bounds, const Box& points) {
  for (int axis = 0; axis < 3; ++axis) {
    bounds.low[axis] = std::max(bounds.low[axis], static_cast<double>(points.low[axis]));
    bounds.high[axis] = std::min(bounds.high[axis], static_cast<double>(points.high[axis] - 1));
    if (bounds.low[axis] > bounds.high[axis]) return {};
  }
  return bounds;
}

/// A piece that is in view.
struct SeenPiece {
  MarchRegion region;
  Rect pixels;
  std::vector<Box> parts;  ///< Of each volume that is streamed.
};

SeenPiece look_at(Volumes volumes, const MarchRegion& region, const View& view,
                  const Rect& pixels) {
  SeenPiece piece{region};
  for (const Volume* volume : volumes) {
    const Box points = points_for(*volume, *volumes[0], region);
    const StreamedVoxels* const voxels = volume->streamed();
    const Box& part = piece.parts.emplace_back(voxels ? voxels->part_with(points) : points);
    const Bounds shown = common_part(voxels ? voxels->shown_in(part) : volume->shown(), points);
    piece.pixels = piece.pixels.joined(culled_footprint(view, shown, volume->to_scene()));
  }
  piece.pixels = on_packets(piece.pixels).within(pixels);
  return piece;
}

}  // namespace

bool any_streamed(Volumes volumes) {
  return std::ranges::any_of(volumes, [](const Volume* volume) { return volume->streamed(); });
}

void for_each_piece(Volumes volumes, const MarchRegion& region, const View& view,
                    const Rect& pixels, const std::function<void(const MarchPiece&)>& march) {
  std::vector<VolumeView> whole;
  for (const Volume* volume : volumes) whole.push_back(volume->seen_from(view));
  if (!any_streamed(volumes)) return march({region, pixels, whole});

  const Partition partition = pieces_of(region, pieces_wanted(volumes)).partition;
  std::vector<SeenPiece> pieces;
  for (const int number : front_to_back(partition, *volumes[0], view).listed()) {
    SeenPiece piece = look_at(volumes, partition.cells_of(number), view, pixels);
    if (!piece.pixels.empty()) pieces.push_back(std::move(piece));
  }

  std::vector<std::optional<Conveyor::Trip>> trips(volumes.size());
  for (std::size_t v = 0; v < volumes.size(); ++v) {
    const StreamedVoxels* const voxels = volumes[v]->streamed();
    if (!voxels) continue;
    std::vector<Conveyor::Piece> cargo;
    cargo.reserve(pieces.size());
    for (const SeenPiece& piece : pieces) cargo.push_back(voxels->piece_of(piece.parts[v]));
    trips[v].emplace(voxels->conveyor(), std::move(cargo));
  }
  for (const SeenPiece& piece : pieces) {
    std::vector<VolumeView> seen = whole;
    for (std::size_t v = 0; v < volumes.size(); ++v)
      if (trips[v]) volumes[v]->streamed()->narrow(seen[v], piece.parts[v], trips[v]->next());
    march({piece.region, piece.pixels, seen});
  }
}

}  // namespace weft
