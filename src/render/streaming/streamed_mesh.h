#pragma once

#include <functional>

#include "core/conveyor.h"
#include "render/raster/rasteriser.h"

namespace weft {

/// A Drawable's mesh that stays on the host, and goes to its device in compact pieces. Each piece
/// is made ready for drawing on the host, so that a frame only has to copy it. Several threads may
/// use it.
class StreamedMesh {
 public:
  /// As a Drawable's. It copies what it needs of `mesh`, unless `like` has done so.
  StreamedMesh(Device device, std::size_t piece_bytes, const Mesh& mesh, const Affine& placement,
               SurfaceStyle style, const StreamedMesh* like);

  [[nodiscard]] const Conveyor& conveyor() const { return conveyor_; }

  /// The pixels that it may cover.
  [[nodiscard]] Rect footprint(const View& view) const;
  /// Calls `draw` for each piece that may cover some of `pixels`, while it is on the device.
  void for_each_piece(const View& view, const Rect& pixels,
                      const std::function<void(const Drawable&)>& draw) const;

 private:
  struct Geometry {
    std::vector<Mesh> meshes;
    std::vector<Texture> textures;  ///< On the device, for all of them.
  };

  Conveyor conveyor_;
  std::shared_ptr<const Geometry> geometry_;
  std::vector<std::unique_ptr<const Drawable>> pieces_;
};

/// Calls `draw` with a list of one piece, for the pieces of all `drawables` that are streamed.
void for_each_piece(std::span<const Drawable* const> drawables, const View& view,
                    const Rect& pixels,
                    const std::function<void(std::span<const Drawable* const>)>& draw);

/// About what a mesh takes on a device while it is made ready for drawing, besides itself.
[[nodiscard]] std::size_t bytes_to_draw(const Mesh& mesh);

}  // namespace weft
