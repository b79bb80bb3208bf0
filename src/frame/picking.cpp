#include "frame/picking.h"

#include <algorithm>
#include <map>

#include "comm/routing.h"
#include "core/bytes.h"
#include "frame/ray_painter.h"
#include "frame/viewings.h"

namespace weft {
namespace {

/// A ray through a volume is cut into so many pieces across the scene.
constexpr int picking_slabs = 2048;

/// Every rank's, from front to back.
std::vector<Touch> gathered(Communicator& ranks, const std::vector<Touch>& mine) {
  std::vector<Notice<Touch>> notices;
  notices.reserve(mine.size());
  for (const Touch& touch : mine) notices.push_back({.to = 0, .body = touch});
  std::vector<Touch> all;
  for (const Notice<Touch>& notice : route(ranks, std::move(notices))) all.push_back(notice.body);
  std::size_t count = all.size();
  ranks.broadcast(bytes_of(count));
  all.resize(count);
  ranks.broadcast(std::as_writable_bytes(std::span(all)));
  std::ranges::stable_sort(all, {}, &Touch::depth);
  return all;
}

/// Finds this rank's touches of volumes at one pixel.
class VolumeSounder {
 public:
  /// The view has soundings, and the pixel for its window. Rays end at `last_depth`.
  VolumeSounder(Device device, VolumeLayers& volumes, const View& view, float last_depth)
      : device_(device), volumes_(volumes), view_(view), pixel_(view.wanted()) {
    opaque_.reset(device, view.size);
    opaque_.drawn = pixel_;
    memory::copy(device == Device::cuda, opaque_.depth.data() + place(), &last_depth,
                 sizeof last_depth);
  }

  void add_blended(std::vector<Touch>& touches) {
    std::vector<float> ends;
    for (int slab = 1; slab <= picking_slabs; ++slab)
      ends.push_back(depth_at(1.0 * slab / picking_slabs));
    ends.push_back(empty_depth);
    const Buffer<float> slabs = to_buffer(ends, device_);
    View view = view_;
    view.soundings = {};
    if (volumes_.look_from(view).within(pixel_).empty()) return;
    FragmentPool pool(device_);
    for (std::size_t number = 0; number < volumes_.blended_layers().size(); ++number) {
      std::size_t room = std::size_t{4} * picking_slabs;
      do {
        pool.reset(pixel_, room);
        volumes_.march_alone(number, view, &opaque_, {.slabs = slabs.data()}, pool);
        room = pool.given();
      } while (pool.overflowed());
      for (const auto& [x, y, fragment] : pool.to_vector()) {
        const auto slab = std::ranges::upper_bound(ends, fragment.depth) - ends.begin();
        touches.push_back(touch_at(volumes_.blended_layers()[number],
                                   (static_cast<double>(slab) + 0.5) / picking_slabs,
                                   fragment.color.a / 65535.0));
      }
    }
  }

  /// Collective. Rank 0 gets them.
  void add_peaks(Communicator& ranks, std::vector<Touch>& touches) {
    PeakImage image;
    for (std::size_t number = 0; number < volumes_.peak_count(); ++number) {
      const PaletteEntry* palette = volumes_.march_peaks(number, view_, &opaque_, image);
      const double peak =
          ranks.reduce(image.drawn.within(pixel_).empty() ? 0 : image.pixels.fetch(place()),
                       Communicator::Reduction::max);
      if (!ranks.is_root()) continue;
      PaletteEntry entry{};
      memory::copy(device_ == Device::cuda, &entry, palette + static_cast<int>(peak), sizeof entry);
      touches.push_back(touch_at(volumes_.peak_layers()[number],
                                 1 - (peak - std::floor(peak)) / peak_nearness_share, entry.alpha));
    }
  }

  /// Collective. Rank 0 gets them.
  void add_rays(const Session& session, const Stage& stage, std::vector<Touch>& touches) {
    if (stage.rays().empty()) return;
    ImageMerger merger(session);
    RayPainter painter(session, merger);
    for (int number = 0; number < std::ssize(stage.layers()); ++number)
      if (const auto& layer = stage.layers()[number].rays)
        painter.touch(*layer, number, view_, &opaque_, shares_picture(stage), touches);
  }

 private:
  [[nodiscard]] std::size_t place() const {
    return static_cast<std::size_t>(pixel_.top) * view_.size.width + pixel_.left;
  }
  // A `share` is of the soundings' scale.
  [[nodiscard]] Vec3 point_at(double share) const {
    return view_.point_at(pixel_.left, pixel_.top,
                          view_.soundings.front + share / view_.soundings.per_z);
  }
  [[nodiscard]] float depth_at(double share) const {
    return static_cast<float>(-view_.project(point_at(share)).z);
  }
  [[nodiscard]] Touch touch_at(int layer, double share, double opacity) const {
    return {layer, depth_at(share), opacity, view_.to_world().point(point_at(share))};
  }

  Device device_;
  VolumeLayers& volumes_;
  View view_;
  Rect pixel_;
  DepthImage opaque_;
};

/// Of touches from front to back.
std::optional<Hit> strongest(std::vector<Touch> touches, std::span<const int> volume_layers) {
  std::map<int, double> shares;
  double through = 1;
  for (Touch& touch : touches) {
    touch.opacity *= through;
    through -= touch.opacity;
    shares[touch.layer] += touch.opacity;
  }
  if (1 - through < 0.5 / 255) return std::nullopt;
  const auto [layer, share] =
      *std::ranges::max_element(shares, {}, [](const auto& of) { return of.second; });
  double rest = std::ranges::count(volume_layers, layer) > 0 ? share / 2 : 0;
  for (const Touch& touch : touches)
    if (touch.layer == layer && (rest -= touch.opacity) < 0)
      return Hit{to_array(touch.position), static_cast<std::size_t>(layer)};
  return std::nullopt;
}

}  // namespace

std::optional<Hit> pick(const Session& session, Stage& stage, Viewing viewing, int x, int y) {
  if (x < 0 || y < 0 || x >= viewing.size.width || y >= viewing.size.height) return std::nullopt;
  viewing.window = {x, y, x + 1, y + 1};
  viewing.with_nearness = true;
  const View view = view_of(viewing, stage.subject().bounds);
  std::vector<const Drawable*> drawables = stage.drawables(false);
  std::ranges::copy(stage.drawables(true), std::back_inserter(drawables));
  std::vector<Touch> mine = Rasteriser(session.device).touches(drawables, view);

  VolumeLayers& volumes = stage.volumes();
  if (!volumes.empty() || !stage.rays().empty()) {
    float last_depth = empty_depth;
    for (const Touch& touch : mine)
      if (touch.opacity == 1) last_depth = std::min(last_depth, touch.depth);
    last_depth = static_cast<float>(session.ranks.reduce(last_depth, Communicator::Reduction::min));
    VolumeSounder sounder(session.device, volumes, view, last_depth);
    if (volumes.blends()) sounder.add_blended(mine);
    sounder.add_peaks(session.ranks, mine);
    sounder.add_rays(session, stage, mine);
  }
  return strongest(gathered(session.ranks, mine), volumes.blended_layers());
}

}  // namespace weft
