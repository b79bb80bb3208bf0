#include <algorithm>

#include "core/parallel.h"
#include "frame/studio.h"
#include "workload.h"

namespace weft::bench {
namespace {

constexpr int shot_count = 4;
constexpr double degrees_per_shot = 7;

template <class From, class To, class Convert = std::identity>
void copy_rect(const Rect& rect, int width, const From* from, std::vector<To>& to,
               Convert convert = {}) {
  for (int y = rect.top; y < rect.bottom; ++y) {
    const int first = y * width + rect.left;
    std::transform(from + first, from + first + rect.width(), &to[first], convert);
  }
}

Rgba8 to_8_bits(Rgba16 color) {
  const auto round = [](int channel) { return static_cast<std::uint8_t>((channel + 128) / 257); };
  return {round(color.r), round(color.g), round(color.b), round(color.a)};
}

Shot rasterised(Stage& stage, const View& view) {
  DepthImage image;
  Rasteriser(fastest_cpu()).draw(stage.drawables(false), view, image);
  Shot shot(view.size, Operator::nearest);
  copy_rect(image.drawn, view.size.width, image.color.data(), shot.color);
  copy_rect(image.drawn, view.size.width, image.depth.data(), shot.depth);
  shot.drawn = image.drawn;
  return shot;
}

Shot marched(const VolumeLayers& volumes, const View& view) {
  BlendImage image;
  volumes.march_bricks(view, nullptr, image);
  Shot shot(view.size, Operator::over);
  copy_rect(image.drawn, view.size.width, image.pixels.data(), shot.color, to_8_bits);
  shot.drawn = image.drawn;
  shot.order = volumes.front_to_back(view).listed();
  return shot;
}

/// `still`, with the middle fifth of each side taken from `moving`.
Shot with_inset(Shot still, const Shot& moving, Extent size) {
  const Rect middle{size.width * 2 / 5, size.height * 2 / 5, size.width * 3 / 5,
                    size.height * 3 / 5};
  const Rect window = middle.within(still.drawn.value_or(middle));
  copy_rect(window, size.width, moving.color.data(), still.color);
  if (!still.depth.empty()) copy_rect(window, size.width, moving.depth.data(), still.depth);
  return still;
}

}  // namespace

Workload rendered(Communicator& ranks, Extent size, Operator merge, Motion motion) {
  Workload workload{size, merge};
  Scene scene{.data = {"demo"}, .size = {size.width, size.height}, .annotations = false};
  scene.layers = {workload.has_depth()
                      ? Layer{.type = LayerType::isosurface, .color = {.field = "speed"}}
                      : Layer{.type = LayerType::volume}};

  ThreadTeam(ranks.fair_thread_count()).run([&] {
    Session session{ranks, {.device = "cpu"}};
    Studio studio(session);
    Stage& stage = studio.set_up(scene, 0);
    const Camera camera = studio.framed_camera(scene);
    for (int i = 0; i < shot_count; ++i) {
      const View view =
          view_of(orbited(camera, i * degrees_per_shot), stage.subject().bounds, size);
      Shot shot = workload.has_depth() ? rasterised(stage, view) : marched(stage.volumes(), view);
      if (motion == Motion::inset && i > 0) shot = with_inset(workload.shots[0], shot, size);
      workload.shots.push_back(std::move(shot));
    }
  });
  return workload;
}

}  // namespace weft::bench
