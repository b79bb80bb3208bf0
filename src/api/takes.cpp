#include "api/takes.h"

#include <algorithm>

namespace weft {
namespace {

Viewing viewing_of_take(const Take& take, const Camera& camera) {
  Viewing viewing{camera, {take.scene.size[0], take.scene.size[1]}};
  if (take.adjust) take.adjust(viewing);
  return viewing;
}

}  // namespace

Viewing outline_of(const Take& take) {
  Camera camera;
  camera.position = {0, 0, 1};
  camera.look_at = {0, 0, 0};
  camera.up = {0, 1, 0};
  camera.height = 1;
  return viewing_of_take(take, camera);
}

void Takes::draw(std::size_t first, std::size_t end, const Ensemble::Deliver& deliver) {
  const auto outline = [&](std::size_t number) { return outline_of(source_(number)); };
  studio_.ensemble().draw_in_order(first, end, outline, std::bind_front(&Takes::prepare, this),
                                   deliver);
  // A later call may go on from here.
  in_group(session_, [&] { pass_over_until(end); });
}

void Takes::pass_over_until(std::size_t number) {
  for (; seen_ < number; ++seen_) {
    const Take take = source_(seen_);
    if (!studio_.leaves_a_trace(take.scene)) continue;
    studio_.set_up(take.scene, take.step);
    std::ignore = studio_.framed_camera(take.scene);
  }
}

Motif Takes::prepare(std::size_t number) {
  pass_over_until(number);
  seen_ = number + 1;
  current_ = source_(number);
  const Scene& scene = current_.scene;
  Stage& stage = studio_.set_up(scene, current_.step);
  const Camera camera = studio_.framed_camera(scene);

  const std::size_t stride = studio_.leaves_a_trace(scene) ? 1 : studio_.ensemble().stride();
  if (scene.time.kind == TimeChoice::Kind::all && stride > 0 &&
      (stride == 1 || number + stride < count_)) {
    const std::size_t next = number + stride < count_ ? source_(number + stride).step : 0;
    studio_.read_ahead(scene, std::max(next, current_.step + 1));
  }
  return {stage, scene, viewing_of_take(current_, camera), true};
}

}  // namespace weft
