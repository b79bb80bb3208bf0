#include "api/renderer_state.h"
#include "frame/decomposition.h"
#include "frame/ray_painter.h"
#include "frame/viewings.h"

namespace weft {

RayValues Renderer::rays(const Scene& scene, std::size_t layer, std::size_t step) {
  RayValues values;
  state_->run([&] {
    Studio& studio = state_->studio;
    const Stage& stage = studio.set_up(scene, step);
    const View view = view_of({studio.framed_camera(scene), {scene.size[0], scene.size[1]}},
                              stage.subject().bounds);
    const std::vector<PlacedLayer> layers =
        place_layers(studio.library(), scene, stage.time(), Purpose::drawing);
    if (layer >= layers.size() || layers[layer].layer.type != LayerType::rays)
      fail("the scene has no layer {} of type 'rays'", layer + 1);
    if (own_group(state_->session) == 0) values = ray_values(state_->session, layers[layer], view);
  });
  return values;
}

}  // namespace weft
