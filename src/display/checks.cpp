// What makes a display, or a tracked head, unusable.

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numbers>
#include <set>
#include <tuple>

#include "core/error.h"
#include "display/room.h"
#include "weft/text.h"

namespace weft {
namespace {

constexpr std::size_t longest_name = 64;
constexpr int longest_screen_side = 16384;
constexpr double farthest_place = 1e9;
constexpr double shortest_edge = 1e-6;
constexpr double most_stretch = 8;
/// In diagonals of the front wall, from its middle.
constexpr double farthest_head = 100;

bool is_place(const Triple& point) {
  return std::ranges::all_of(point, [](double at) { return std::abs(at) <= farthest_place; });
}

void check_name(const std::string& name) {
  const auto is_safe = [](unsigned char letter) {
    return letter < 128 && (std::isalnum(letter) != 0 || letter == '-' || letter == '_');
  };
  if (name.empty() || name.size() > longest_name || !std::ranges::all_of(name, is_safe))
    fail(
        "'{}' cannot be a screen's name, which goes into URLs and the names of files\n  Use 1 to "
        "{} of the letters a to z, digits, - and _.",
        printable(name.substr(0, 2 * longest_name)), longest_name);
}

void check_corners(const Screen& screen) {
  if (!is_place(screen.lower_left) || !is_place(screen.lower_right) || !is_place(screen.upper_left))
    fail("screen '{}': its corners must lie within {:g} of the origin", screen.name,
         farthest_place);
  const Vec3 across = to_vec(screen.lower_right) - to_vec(screen.lower_left);
  const Vec3 side = to_vec(screen.upper_left) - to_vec(screen.lower_left);
  if (std::min(length(across), length(side)) < shortest_edge)
    fail("screen '{}' has no area: lower_left is the same point as {}", screen.name,
         length(across) < shortest_edge ? "lower_right" : "upper_left");
  const double cosine = std::clamp(dot(normalized(across), normalized(side)), -1.0, 1.0);
  if (std::abs(cosine) > corner_tolerance)
    fail("screen '{}' is not a rectangle: the angle at lower_left is {:.1f} degrees", screen.name,
         std::acos(cosine) * 180 / std::numbers::pi);
}

void check_pixels(const Screen& screen) {
  const Panel panel = Panel::of(screen);
  const double stretch = panel.width / screen.size.width / (panel.height / screen.size.height);
  if (std::max(stretch, 1 / stretch) > most_stretch)
    fail(
        "screen '{}': {}x{} pixels on {:g} by {:g} are {:.3g} times as wide as high, and the limit "
        "is {} either way",
        screen.name, screen.size.width, screen.size.height, panel.width, panel.height, stretch,
        most_stretch);
}

void check_head_at_rest(const Display& display) {
  for (const Screen& screen : display.screens) {
    const Panel panel = Panel::of(screen);
    const double distance = panel.distance_to(to_vec(display.head.position));
    if (distance < panel.least_distance())
      fail(
          "the head is {} screen '{}'\n  Move it, or name the corners as they are seen from the "
          "head: left and right may be swapped.",
          distance < -panel.least_distance() ? "behind" : "in the plane of", screen.name);
  }
}

// A room in millimetres with the default in metres would give stereo without depth.
void check_eye_distance(const Display& display) {
  const double eyes = display.eye_distance;
  if (!(eyes >= 0 && eyes <= farthest_place)) fail("eye_distance cannot be {}", eyes);
  const double wall = Front(display.screens).panel().distance_to(to_vec(display.head.position));
  if (display.stereo != Stereo::none && eyes > 0 && (eyes < wall / 1000 || eyes > wall / 2))
    fail(
        "the eyes are {:g} apart, but {:g} from the front screen\n  Give eye_distance in the unit "
        "of the corners. Its default is in metres.",
        eyes, wall);
}

}  // namespace

void check_screen(const Screen& screen) {
  check_name(screen.name);
  const auto [width, height] = screen.size;
  if (std::min(width, height) < 1 || std::max(width, height) > longest_screen_side)
    fail("screen '{}': its resolution must be from 1 to {} a side, not {}x{}", screen.name,
         longest_screen_side, width, height);
  check_corners(screen);
}

void validate(const Display& display, const Pose& head) {
  const Panel wall = Front(display.screens).panel();
  if (!(length(to_vec(head.position) - wall.middle()) <= farthest_head * wall.diagonal()))
    fail("the head must be within {:g} of the front screen\n  Give it in the unit of the corners.",
         farthest_head * wall.diagonal());
  if (!head.orientation) return;
  const auto [x, y, z, w] = *head.orientation;
  if (const double size = std::hypot(length({x, y, z}), w); !(size > 0.5 && size < 2))
    fail("the head's orientation must be a quaternion x, y, z, w of length 1, not {:g}", size);
}

void validate(const Display& display) {
  if (display.screens.empty() || display.screens.size() > most_screens)
    fail("a display has from 1 to {} screens, not {}", most_screens, display.screens.size());
  std::set<std::string> names;
  for (const Screen& screen : display.screens) {
    check_screen(screen);
    check_pixels(screen);
    // Some file systems ignore case.
    if (!names.insert(lower_case(screen.name)).second)
      fail("two screens are named '{}'", screen.name);
  }
  validate(display, display.head);
  check_head_at_rest(display);
  check_eye_distance(display);
  std::ignore = outputs_of(display);
}

}  // namespace weft
