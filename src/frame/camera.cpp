#include "frame/camera.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.h"

namespace weft {
namespace {

/// The share of the picture that a framed subject may fill.
constexpr double filled = 0.88;

double radians(double degrees) { return degrees * std::numbers::pi / 180; }
double half_height_at_one(const Camera& camera) { return std::tan(radians(camera.fov) / 2); }

/// Never empty, and never a single point.
Bounds usable(Bounds bounds) {
  if (bounds.empty()) bounds.include(Vec3{0, 0, 0});
  if (length(bounds.extent()) > 0) return bounds;
  const double reach = std::max(1.0, 1e-3 * length(bounds.low));
  return {bounds.low - Vec3{reach, reach, reach}, bounds.high + Vec3{reach, reach, reach}};
}

bool parallel(const Vec3& a, const Vec3& b, double tolerance) {
  return length(cross(normalized(a), normalized(b))) < tolerance;
}

/// From the front and a little to the right and above; a plane, head on.
Vec3 default_direction(const Subject& subject, const Vec3& up) {
  const Stance& stance = subject.stance;
  const Vec3 front = parallel(up, stance.front, 0.5) ? stance.up : stance.front;
  const Vec3 right = normalized(cross(up, front));
  const Vec3 oblique = cross(right, up) + right * 0.7 + up * 0.45;
  if (!subject.facing) return oblique;
  return dot(*subject.facing, oblique) < 0 ? -*subject.facing : *subject.facing;
}

struct Axes {
  Vec3 right, up, forward;
};

Axes axes_of(const Vec3& to_eye, const Vec3& up) {
  const Vec3 forward = -normalized(to_eye);
  const Vec3 right = normalized(cross(forward, normalized(up)));
  return {right, cross(right, forward), forward};
}

/// The outline, or the corners of the bounds if it is empty or a mere speck.
std::vector<Vec3> points_to_show(std::span<const Vec3> outline, const Bounds& bounds) {
  Bounds shown;
  for (const Vec3& point : outline) shown.include(point);
  if (!shown.empty() && length(shown.extent()) > 0.01 * length(bounds.extent()))
    return {outline.begin(), outline.end()};
  std::vector<Vec3> corners(8);
  for (int corner = 0; corner < 8; ++corner) corners[corner] = bounds.corner(corner);
  return corners;
}

/// `arm` turned about the unit vector `axis`.
Vec3 turned(const Vec3& arm, const Vec3& axis, double degrees) {
  const Vec3 along = axis * dot(axis, arm);
  const double angle = radians(degrees);
  return along + (arm - along) * std::cos(angle) + cross(axis, arm) * std::sin(angle);
}

/// Where `points` pass on a whole turn about the line through `centre` along `axis`.
std::vector<Vec3> swept(std::span<const Vec3> points, const Vec3& centre, const Vec3& axis) {
  std::vector<Vec3> places;
  for (int degrees = 0; degrees < 360; degrees += 15)
    for (const Vec3& point : points)
      places.push_back(centre + turned(point - centre, axis, degrees));
  return places;
}

Vec3 middle_of(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3& point : points) bounds.include(point);
  return bounds.center();
}

/// The target that leaves equal room on opposite sides of `points`, for a view whose edges part by
/// `spread` a unit of distance, across and up.
Vec3 centred_target(std::span<const Vec3> points, const Axes& axes, std::array<double, 2> spread) {
  Vec3 target = middle_of(points);
  for (const auto& [along, slope] : {std::pair{axes.right, spread[0]}, {axes.up, spread[1]}}) {
    double low = infinity;
    double high = -infinity;
    for (const Vec3& point : points) {
      const double room = slope * dot(point - target, axes.forward);
      low = std::min(low, dot(point - target, along) + room);
      high = std::max(high, dot(point - target, along) - room);
    }
    target = target + along * ((low + high) / 2);
  }
  return target;
}

}  // namespace

Camera framed(Camera camera, const Subject& subject, std::span<const Vec3> outline, Extent size,
              int margin) {
  const Bounds bounds = usable(subject.bounds);
  Vec3 target = camera.look_at ? to_vec(*camera.look_at) : bounds.center();
  // Coordinates that the user typed mean the same for every file.
  const Vec3 usual_up = camera.position || camera.from ? Stance{}.up : subject.stance.up;
  Vec3 up = camera.up ? normalized(to_vec(*camera.up)) : usual_up;
  const Vec3 to_eye = camera.position ? to_vec(*camera.position) - target
                      : camera.from   ? to_vec(*camera.from)
                                      : default_direction(subject, up);
  if (!(length(to_eye) > 0))
    fail("the camera stands at the point that it looks at\n  Give it a look_at.");
  if (parallel(to_eye, up, 1e-6)) {
    if (camera.up && (camera.position || camera.from))
      fail("the camera looks along its own up direction");
    // Seen along z, x runs to the right.
    up = parallel(to_eye, {0, 1, 0}, 0.5) ? Vec3{0, 0, 1} : Vec3{0, to_eye.z < 0 ? -1.0 : 1.0, 0};
  }

  const Axes axes = axes_of(to_eye, up);
  const double aspect = std::max(size.width - 2.0 * margin, size.width / 2.0) / size.height;
  std::vector<Vec3> points = points_to_show(outline, bounds);
  if (needs_framing(camera) && !camera.look_at) {
    const double spread = camera.orthographic ? 0 : filled * half_height_at_one(camera);
    target = camera.azimuth ? middle_of(points)
                            : centred_target(points, axes, {spread * aspect, spread});
  }
  if (camera.azimuth) points = swept(points, target, up);
  double distance = 0;
  double half_height = 0;
  for (const Vec3& point : points) {
    const Vec3 offset = point - target;
    const double needed =
        std::max(std::abs(dot(offset, axes.up)), std::abs(dot(offset, axes.right)) / aspect) /
        filled;
    half_height = std::max({half_height, needed, 1e-3 * length(offset)});
    const double clear = std::max(needed / half_height_at_one(camera), 0.1 * length(offset));
    distance = std::max(distance, clear - dot(offset, axes.forward));
  }
  if (camera.position) half_height = length(to_eye) * half_height_at_one(camera);
  camera.position = camera.position.value_or(to_array(target - axes.forward * distance));
  camera.height = camera.height.value_or(2 * half_height);
  camera.look_at = to_array(target);
  camera.up = to_array(up);
  return camera;
}

Camera orbited(Camera camera, double degrees) {
  const Vec3 target = to_vec(*camera.look_at);
  const Vec3 arm = to_vec(*camera.position) - target;
  camera.position = to_array(target + turned(arm, to_vec(*camera.up), degrees));
  return camera;
}

View view_of(const Camera& camera, const Bounds& bounds, Extent size) {
  const Vec3 eye = to_vec(*camera.position);
  const Vec3 to_eye = eye - to_vec(*camera.look_at);
  const Axes axes = axes_of(to_eye, to_vec(*camera.up));
  const Bounds scene = usable(bounds);
  View view{
      size, eye, axes.right, axes.up, axes.forward, length(scene.extent()), camera.orthographic};
  const double centre = dot(scene.center() - eye, axes.forward) / view.unit;
  if (camera.orthographic) {
    // A distant eye is brought up to the scene, which changes nothing but the precision.
    const double closer = std::max(centre - 1, 0.0);
    view.eye = eye + axes.forward * (closer * view.unit);
    view.focal = size.height * view.unit / *camera.height;
    view.near_z = 0;
    view.far_z = 3;
  } else {
    view.focal = 0.5 * size.height / half_height_at_one(camera);
    view.near_z = std::min(1e-4, 0.01 * length(to_eye) / view.unit);
    view.far_z = std::abs(centre) + 2;
  }
  view.focal *= camera.zoom;
  return view;
}

View view_of(const Camera& camera, const Pane& pane, const Bounds& bounds, Extent size) {
  const Vec3 target = to_vec(*camera.look_at);
  const Vec3 to_camera = to_vec(*camera.position) - target;
  const Axes own = axes_of(to_camera, to_vec(*camera.up));
  const Affine to_scene{{own.right, own.up, -own.forward}};

  const Vec3 eye = to_vec(pane.eye), across = to_vec(pane.across), down = to_vec(pane.down);
  const Vec3 right = normalized(across), up = -normalized(down), forward = cross(up, right);
  const double pixel_width = length(across) / size.width;
  const double pixel_height = length(down) / size.height;
  Vec3 to_middle = to_vec(pane.top_left) + (across + down) * 0.5;

  View view;
  if (camera.orthographic) {
    Camera turned_camera = camera;
    turned_camera.position =
        to_array(target + to_scene.vector(normalized(eye)) * length(to_camera));
    turned_camera.up = to_array(own.up);
    view = view_of(turned_camera, bounds, size);
    view.focal = view.unit * 2 * half_height_at_one(camera) / (*camera.height * pixel_width);
  } else {
    to_middle = to_middle - eye;
    const double distance = dot(to_middle, forward);
    view = view_of(camera, bounds, size);
    view.eye = view.eye + to_scene.vector(eye - Vec3{0, 0, 1}) * length(to_camera);
    view.right = to_scene.vector(right);
    view.up = to_scene.vector(up);
    view.forward = to_scene.vector(forward);
    view.focal = distance / pixel_width;
    // The near planes then make a small copy of the room around the eye, and meet as its walls do.
    view.near_z *= distance;
    view.far_z = std::abs(dot(usable(bounds).center() - view.eye, view.forward)) / view.unit + 2;
    for (Vec3f* lamp : {&view.lamps.key, &view.lamps.halfway}) {
      const Vec3 way{lamp->x, lamp->y, -lamp->z};
      *lamp = vector_cast<float>(Vec3{dot(way, right), dot(way, up), dot(way, forward)});
    }
  }
  // Rounded as vertices are, so that the parts of a picture lie exactly whole pixels apart.
  const auto snapped = [](double pixels) { return std::round(pixels * 256) / 256; };
  view.shift = {snapped(-dot(to_middle, right) / pixel_width),
                snapped(dot(to_middle, up) / pixel_height)};
  view.stretch = pixel_width / pixel_height;
  return view;
}

Vec2f sample_offset(int index, int count) {
  // Hammersley's points: the row is the place of the index among the indices with their bits
  // reversed.
  const auto reversed = [](int value) {
    int result = 0;
    for (int bit = 0; bit < 8; ++bit) result |= (value >> bit & 1) << (7 - bit);
    return result;
  };
  int row = 0;
  for (int other = 0; other < count; ++other) row += reversed(other) < reversed(index);
  const auto centred = [&](int place) { return static_cast<float>((place + 0.5) / count - 0.5); };
  return {centred(index), centred(row)};
}

}  // namespace weft
