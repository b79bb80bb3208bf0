// What screens, eyes and strips see, as panes of a camera.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "display/room.h"

namespace weft {
namespace {

constexpr double half_degree = std::numbers::pi / 360;

double side_of(Eye eye) { return eye == Eye::left ? -1 : eye == Eye::right ? 1 : 0; }

/// The way from the left eye to the right.
Vec3 eye_line(const Pose& head, const Panel& front) {
  if (!head.orientation) return front.right;
  const auto [x, y, z, w] = *head.orientation;
  return normalized({w * w + x * x - y * y - z * z, 2 * (x * y + z * w), 2 * (x * z - y * w)});
}

/// The viewing's pane, or else its camera's own.
Pane pane_of(const Viewing& viewing) {
  if (viewing.pane) return *viewing.pane;
  const double height = 2 * std::tan(viewing.camera.fov * half_degree) / viewing.camera.zoom;
  const double width = height * viewing.size.width / viewing.size.height;
  return {.top_left = {-width / 2, height / 2, 0},
          .across = {width, 0, 0},
          .down = {0, -height, 0},
          .whole = viewing.size,
          .place = std::array{0, 0}};
}

}  // namespace

Viewing viewing_of(const Display& display, const Camera& camera, const Pose& head,
                   std::size_t screen, Eye eye) {
  const Front front(display.screens);
  const Panel& wall = front.panel();
  const Panel panel = Panel::of(display.screens.at(screen));
  const double distance = wall.distance_to(to_vec(display.head.position));
  Viewing viewing{camera, display.screens[screen].size};
  viewing.pixel_scale = front.pixel_width() / (panel.width / viewing.size.width);

  // What is framed for the sheet must fit on the wall, whose shape may be another.
  const Extent sheet = front.sheet();
  const double height = std::min(wall.height, wall.width * sheet.height / sheet.width);
  viewing.camera.fov = std::atan(height / 2 / distance) / half_degree;
  if (camera.orthographic && !front.is_all()) {
    viewing.camera.orthographic = false;  // Parallel rays cannot go round a corner.
    viewing.camera.height.reset();
  }

  const Pose pose =
      viewing.camera.orthographic ? Pose{to_array(wall.middle() + wall.normal() * distance)} : head;
  Vec3 place =
      to_vec(pose.position) + eye_line(pose, wall) * (side_of(eye) * display.eye_distance / 2);
  place = place + panel.normal() * std::max(panel.least_distance() - panel.distance_to(place), 0.0);

  const auto scaled = [&](const Vec3& way) {
    return to_array(wall.local(way) / (distance * camera.zoom));
  };
  viewing.pane = {.eye = scaled(place - wall.middle()),
                  .top_left = scaled(panel.top_left - wall.middle()),
                  .across = scaled(panel.right * panel.width),
                  .down = scaled(panel.up * -panel.height),
                  .whole = sheet,
                  .place = front.place_of(screen)};
  return viewing;
}

Viewing seen_by(Eye eye, Viewing viewing, double degrees) {
  if (eye == Eye::middle) return viewing;
  Pane& pane = viewing.pane.emplace(pane_of(viewing));
  pane.eye[0] += side_of(eye) * std::tan(degrees * half_degree) * pane.eye[2];
  return viewing;
}

Viewing part_of(Viewing viewing, const Rect& pixels) {
  if (pixels == Rect::of(viewing.size)) return viewing;
  Pane& pane = viewing.pane.emplace(pane_of(viewing));
  const Vec3 column = to_vec(pane.across) / viewing.size.width;
  const Vec3 row = to_vec(pane.down) / viewing.size.height;
  pane.top_left = to_array(to_vec(pane.top_left) + column * pixels.left + row * pixels.top);
  pane.across = to_array(column * pixels.width());
  pane.down = to_array(row * pixels.height());
  if (pane.place) pane.place = {(*pane.place)[0] + pixels.left, (*pane.place)[1] + pixels.top};
  viewing.size = {pixels.width(), pixels.height()};
  viewing.window.reset();
  return viewing;
}

}  // namespace weft
