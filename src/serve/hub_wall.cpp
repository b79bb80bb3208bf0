// What the hub does for a wall.

#include <fmt/core.h>

#include "core/error.h"
#include "serve/hub.h"

namespace weft::serve {

Hub::Stand& Hub::wall_for(const Client& client) {
  client.require_editor();
  if (!wall_) fail("there is no wall: the server was started without --display");
  return *wall_;
}

void Hub::take(Client& client, RequestId, const message::Head& head) {
  Stand& wall = wall_for(client);
  validate(wall.display, head.pose);
  wall.head = head.pose;
}

void Hub::take(Client& client, RequestId id, const message::Drive& drive) {
  Stand& wall = wall_for(client);
  if (wall.driver && (drive.driving || wall.driver == client.id)) stop_driving();
  if (drive.driving) wall.driver = client.id;
  people_changed_ = true;
  client.outlet->say(people());
  client.outlet->say(reply::done(id));
}

void Hub::stop_driving() {
  const WallSight sight = wall_sight();
  wall_->fixed = {sight.camera, sight.framed_for, scene_.accepted().scene.camera};
  wall_->driver.reset();
}

WallSight Hub::wall_sight() const {
  const Scene& scene = scene_.accepted().scene;
  WallSight sight{scene.camera,   std::nullopt, wall_->head,
                  version(),      motion_,      scene.samples.value_or(1),
                  status_.samples};
  const Client* driver = wall_->driver ? &clients_.at(*wall_->driver) : nullptr;
  if (driver && driver->view) {
    sight.camera = camera_of(*driver);
    sight.framed_for = driver->view->size;
  } else if (wall_->fixed && wall_->fixed->instead_of == scene.camera) {
    sight.camera = wall_->fixed->camera;
    sight.framed_for = wall_->fixed->framed_for;
  }
  return sight;
}

const WallSight* Hub::shown_on_wall() const {
  const WallFrame* frame = wall_ ? wall_->feed.last_frame() : nullptr;
  return frame ? &frame->sight() : nullptr;
}

void Hub::pin_wall_camera() {
  const WallSight* shown = shown_on_wall();
  if (shown && !wall_->driver && shown->camera == wall_sight().camera)
    wall_->fixed = {wall_->feed.last_frame()->facts().camera, std::nullopt,
                    scene_.accepted().scene.camera};
}

void Hub::draw_wall() {
  try {
    wall_->feed.draw(conductor_, wall_sight(), status_.revision);
  } catch (const std::exception& error) {
    tell_all(reply::error(std::nullopt, fmt::format("the wall cannot be drawn: {}", error.what())));
  }
}

}  // namespace weft::serve
