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
    const Camera camera = studio.framed_camera(scene);
    const View view = view_of({camera, {scene.size[0], scene.size[1]}}, stage.subject().bounds);
    const std::vector<PlacedLayer> layers =
        place_layers(studio.library(), scene, stage.time(), Purpose::drawing);
    if (layer >= layers.size() || layers[layer].layer.type != LayerType::rays)
      fail("the scene has no layer {} of type 'rays'", layer + 1);
    if (own_group(state_->session) == 0) values = ray_values(state_->session, layers[layer], view);
    // The eye of an orthographic view need not be where the camera is.
    const double ahead = dot(view.eye - to_vec(camera.position.value()), view.forward);
    for (LatticeRay& ray : values.rays) ray.distance += static_cast<float>(ahead);
  });
  return values;
}

}  // namespace weft
