#include "render/raster/seen_parts.h"

#include <algorithm>
#include <cmath>

namespace weft::raster {
namespace {

using Shape = Elements::Shape;

Vector3<Vec3f> rows_of(const Affine& map, double scale = 1) {
  const auto row = [&](int k) {
    return vector_cast<float>(Vec3{map.axes.x[k], map.axes.y[k], map.axes.z[k]} * scale);
  };
  return {row(0), row(1), row(2)};
}

template <class T>
T fetched(Device device, const T* at) {
  T value;
  memory::copy(device == Device::cuda, &value, at, sizeof value);
  return value;
}

/// Where in `indices` an element's corners are. A line's last two are the same, as are a dot's all.
std::array<std::size_t, 3> corners_of(Shape shape, std::size_t element) {
  if (shape == Shape::triangle) return {3 * element, 3 * element + 1, 3 * element + 2};
  if (shape == Shape::line) return {2 * element, 2 * element + 1, 2 * element + 1};
  const std::size_t end = shape == Shape::dot ? element : element / 3 * 3 + (element + 1) % 3;
  return {element, end, end};
}

/// In view space; the direction's z is 1.
struct Sight {
  Vec3 origin, direction;

  [[nodiscard]] Vec3 on_triangle(const Vec3& a, const Vec3& b, const Vec3& c) const {
    const Vec3 normal = cross(b - a, c - a);
    const double z = dot(normal, a - origin) / dot(normal, direction);
    // One seen edge on may be met anywhere, or nowhere.
    const auto [front, back] = std::minmax({a.z, b.z, c.z});
    return origin + direction * (z > front ? std::min(z, back) : front);
  }

  [[nodiscard]] Vec3 nearest_on_segment(const Vec3& a, const Vec3& b) const {
    const Vec3 across = cross(b - a, direction);
    if (dot(across, across) == 0) return a.z < b.z ? a : b;
    const double along = dot(cross(origin - a, direction), across) / dot(across, across);
    return a + (b - a) * std::clamp(along, 0.0, 1.0);
  }
};

}  // namespace

float scaled_radius(const Part& part, const View& view) {
  const float radius = part.paint.radius * view.pixel_scale;
  if (part.elements.shape == Shape::triangle) return radius;
  return std::clamp(radius, part.elements.shape == Shape::dot ? 0.71f : 0.5f, 16384.f);
}

float stroke_radius(const Part& part) {
  return part.elements.shape == Shape::triangle ? 0 : part.paint.radius;
}

/// Biases move a part towards the eye by a multiple of a pixel's width at its distance.
Projection projection_of(const Part& part, const Drawable::State& drawable, const View& view) {
  const Affine to_view = view.from_world() * drawable.to_world;
  const Vec3f eye = vector_cast<float>(to_view.inverse().origin);
  const Affine for_normals = to_view.for_normals();
  const double longest = std::max(
      {length(for_normals.axes.x), length(for_normals.axes.y), length(for_normals.axes.z)});
  Projection projection{.eye = eye,
                        .rows = rows_of(to_view),
                        .offset = vector_cast<float>(to_view.point(vector_cast<double>(eye))),
                        .normal_rows = rows_of(for_normals, 1 / longest),
                        // View space itself is left-handed.
                        .mirrored = to_view.determinant() > 0};

  const double range = view.far_z - view.near_z;
  const double pixel =
      view.orthographic ? 1 / (view.focal * range) : std::min(1 / view.focal, 0.01);
  // More than snapping and rounding can move a surface, unless it is seen almost edge on.
  const double layer_step = std::max(pixel / 16, view.orthographic ? 1e-6 : 4e-6);
  const double radius = stroke_radius(part);
  const double bias = drawable.layer * layer_step + (radius > 0 ? (2 * radius + 1) * pixel : 0);
  const auto linear = [](double scale, double offset) {
    return Linear{static_cast<float>(scale), static_cast<float>(offset)};
  };
  if (view.orthographic) {
    projection.nearness = linear(-1 / range, view.far_z / range + bias);
    projection.back_bias = linear(1, -layer_step / 2);
  } else {
    projection.nearness = linear(view.near_z * (1 + bias), 0);
    projection.back_bias = linear(1 - layer_step / 2, 0);
  }
  return projection;
}

Lens lens_of(const View& view) {
  const auto whole = [](double at) { return static_cast<float>(std::floor(at)); };
  const auto rest = [&](double at, float jitter) {
    return static_cast<float>(at - whole(at) - 0.5 - jitter);
  };
  const auto [x, y] = view.centre();
  return {.orthographic = view.orthographic,
          .focal = static_cast<float>(view.focal),
          .focal_y = static_cast<float>(view.focal * view.stretch),
          .origin = {whole(x), whole(y)},
          .center = {rest(x, view.jitter.x), rest(y, view.jitter.y)},
          .near_z = static_cast<float>(view.near_z),
          .size = view.size,
          .lamps = view.lamps};
}

Vec3 point_shown(Device device, const Drawable::State& drawable, const Elements& elements,
                 std::size_t element, const View& view, int x, int y) {
  const Affine to_view = view.from_world() * drawable.to_world;
  const auto corner = [&](int k) {
    const std::uint32_t vertex =
        fetched(device, elements.indices + corners_of(elements.shape, element)[k]);
    return to_view.point(vector_cast<double>(fetched(device, elements.positions + vertex)));
  };
  const Sight sight{view.point_at(x, y, 0), view.point_at(x, y, 1) - view.point_at(x, y, 0)};
  return view.to_world().point(elements.shape == Shape::triangle
                                   ? sight.on_triangle(corner(0), corner(1), corner(2))
                                   : sight.nearest_on_segment(corner(0), corner(1)));
}

}  // namespace weft::raster
