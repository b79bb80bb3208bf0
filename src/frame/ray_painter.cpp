#include "frame/ray_painter.h"

#include <algorithm>

#include "frame/stage.h"
#include "render/lattice/ray_caster.h"
#include "render/raster/rasteriser.h"

namespace weft {

struct RayPainter::Room {
  BlockBins bins;
  RayImage rays;
};

RayPainter::RayPainter(const Session& session, ImageMerger& merger)
    : ranks_(session.ranks),
      device_(session.device),
      merger_(merger),
      room_(std::make_unique<Room>()) {}

RayPainter::~RayPainter() = default;

RayImage& RayPainter::merged_rays(const RaySubject& subject, const View& view,
                                  const DepthImage* opaque) {
  RayImage& rays = room_->rays;
  subject.cast(view, opaque, room_->bins, rays);
  if (ranks_.size() > 1 && !rays.area.empty()) {
    const auto [frame, mine] = rays.for_merging(ranks_.is_root());
    rays.set_merged(merger_.composite(frame, mine));
  }
  return rays;
}

void RayPainter::draw(const RayLayer& layer, const View& view, const DepthImage* opaque,
                      bool among_others, BlendImage& image) {
  RayImage& rays = merged_rays(*layer.subject, view, opaque);
  if (ranks_.is_root()) show_rays(device_, layer.subject->style(), among_others, rays, image);
}

void RayPainter::touch(const RayLayer& layer, int number, const View& view,
                       const DepthImage* opaque, bool among_others, std::vector<Touch>& touches) {
  BlendImage image;
  draw(layer, view, opaque, among_others, image);
  if (!ranks_.is_root()) return;
  const int x = view.wanted().left, y = view.wanted().top;
  room_->rays.words.move_to(Device::scalar);
  const LatticeRay ray = room_->rays.ray_at(x, y);
  if (ray.length == 0) return;
  const double slant = view.orthographic ? 1 : length(view.point_at(x, y, 1));
  const Vec3 point = view.point_at(x, y, ray.distance / view.unit / slant);
  touches.push_back({number, static_cast<float>(-view.project(point).z),
                     image.pixels.fetch(std::size_t{1} * y * view.size.width + x).a / 65535.0,
                     view.to_world().point(point)});
}

bool shares_picture(const Stage& stage) {
  return std::ranges::count(stage.layers(), false, &BuiltLayer::empty) > 1;
}

}  // namespace weft
