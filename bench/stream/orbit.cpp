#include "orbit.h"

#include <semaphore>

#include "core/error.h"
#include "frame/camera.h"
#include "weft/live.h"

namespace weft::bench {

Orbit draw_orbit(const Scene& scene, int frames, double degrees_a_frame) {
  const auto ranks = thread_ranks(1);
  std::counting_semaphore changes(0);
  LiveRenderer renderer(*ranks[0], {.device = "cpu"}, [&] { changes.release(); });
  renderer.show(scene, 1);
  for (const Status* status; !(status = &renderer.update())->finished; changes.acquire())
    if (status->failure) fail("{}", *status->failure);

  const Extent size{scene.size[0], scene.size[1]};
  const Camera camera = renderer.framed(scene.camera, size);
  Orbit orbit{length(to_vec(*camera.look_at) - to_vec(*camera.position))};
  for (int i = 0; i < frames; ++i) {
    const Shot shot = renderer.draw(
        {.camera = orbited(camera, i * degrees_a_frame), .size = size, .with_nearness = true});
    orbit.frames.push_back({size,
                            shot.projection,
                            {shot.picture.pixels.begin(), shot.picture.pixels.end()},
                            {shot.nearness.begin(), shot.nearness.end()}});
  }
  return orbit;
}

}  // namespace weft::bench
