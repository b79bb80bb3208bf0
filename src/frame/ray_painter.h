#pragma once

#include <memory>

#include "frame/image_merger.h"
#include "frame/ray_layer.h"

namespace weft {

class Stage;
struct RayImage;
struct Touch;

/// Casts rays through each rank's sites of a lattice, and merges them at once. Calls are
/// collective, and rays end at `opaque` if there is one.
class RayPainter {
 public:
  /// Casts on the session's device of this moment.
  RayPainter(const Session& session, ImageMerger& merger);
  ~RayPainter();

  /// Rank 0 gets all ranks' rays, until the next call.
  RayImage& merged_rays(const RaySubject& subject, const View& view, const DepthImage* opaque);

  /// Rank 0's `image` gets their colours. For `among_others`, see show_rays().
  void draw(const RayLayer& layer, const View& view, const DepthImage* opaque, bool among_others,
            BlendImage& image);

  /// Adds, on rank 0, where the ray of the view's window meets layer `number`.
  void touch(const RayLayer& layer, int number, const View& view, const DepthImage* opaque,
             bool among_others, std::vector<Touch>& touches);

 private:
  struct Room;
  Communicator& ranks_;
  Device device_;
  ImageMerger& merger_;
  std::unique_ptr<Room> room_;
};

/// Whether more than one layer shows.
[[nodiscard]] bool shares_picture(const Stage& stage);

/// See Renderer::rays(). Collective.
[[nodiscard]] RayValues ray_values(const Session& session, const PlacedLayer& placed,
                                   const View& view);

}  // namespace weft
