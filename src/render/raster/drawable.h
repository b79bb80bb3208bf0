#pragma once

#include <vector>

#include "render/raster/clusters.h"
#include "render/raster/rasteriser.h"
#include "render/raster/spot_jobs.h"

namespace weft {

class StreamedMesh;

/// Primitives or vertices, unless streamed. Three times as many can still be numbered in a signed
/// 32-bit lane.
inline constexpr std::size_t most_per_mesh = 700'000'000;

struct Drawable::State {
  Affine to_world;
  Bounds bounds;  ///< Of the mesh's positions.
  int layer = 0;
  /// In the order of their primitives, and still without what depends on the frame.
  std::vector<raster::Part> parts;
  raster::Spots spots{};  ///< Likewise.

  // What the parts point to, besides the mesh.
  std::vector<std::shared_ptr<const raster::ClusterArrays>> clusters;
  Buffer<float> values;
  Buffer<int> bins;
  Buffer<raster::Palette::Stop> stops;
  Buffer<raster::TextureView> textures;

  std::shared_ptr<const StreamedMesh> streamed;  ///< If set, it has no parts.
};

}  // namespace weft
