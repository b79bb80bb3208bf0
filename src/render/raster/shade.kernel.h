#pragma once

// The colour of the element that a pixel shows.

#include "render/color_scale.h"
#include "render/lighting.kernel.h"
#include "render/raster/color.kernel.h"
#include "render/raster/stroke.kernel.h"

namespace weft::WEFT_TARGET {

/// The shares of an element's second and third corner.
struct Weights {
  Float second, third;

  /// Exact where all three are the same.
  [[nodiscard]] WEFT_KERNEL Float mix(Float a, Float b, Float c) const {
    return fma(c - a, third, fma(b - a, second, a));
  }
};

/// The line of sight of a pixel: it passes through (x, y) at z = 1, or at all z if orthographic.
struct Sight {
  Float x, y;
};

WEFT_KERNEL Mask has_direction(Float squared_length) {
  return (squared_length > 1e-36f) & (squared_length < FLT_MAX);
}

/// One part among some tags, and its elements. Lanes that show none of it repeat one that does.
struct Shown {
  const Part* part;
  Mask mask;
  Uint tags;

  /// Takes the part of the first lane `among` these.
  WEFT_KERNEL Shown(const Pass& pass, Uint all_tags, unsigned among) {
    const std::uint32_t first = lane(all_tags, first_set(among));
    part = &part_with_tag(pass, first);
    mask = part->first_tag - all_tags < static_cast<std::uint32_t>(part->elements.count);
    tags = mask ? all_tags : first + Uint{};
  }
  [[nodiscard]] WEFT_KERNEL Int elements() const { return to_signed(part->first_tag - tags); }
};

/// One element in each lane, all of one part, with what is known of its corners.
class Patch {
 public:
  WEFT_KERNEL void fetch(const Lens& lens, const Part& part, Int element) {
    const raster::Paint& paint = part.paint;
    Vector3<Int> corners;
    if (part.elements.shape == Shape::triangle) {
      corners = gather_triples<Int>(part.elements.indices, element);
      WEFT_UNROLL
      for (int k = 0; k < 3; ++k) view_[k] = vertex_in_view(part, corners[k]);
      if (paint.edges) edge_flags_ = edge_flags_of(part.elements, element);
    } else {
      segment_.set_up(lens, part, element);
      corners = {segment_.vertices[0], segment_.vertices[1], segment_.vertices[1]};
    }
    if (paint.normals) fetch_normals(paint, corners);
    fetch_colors(paint, corners, primitive_of(part.elements, element));
  }

  [[nodiscard]] WEFT_KERNEL Uint shade(const Lens& lens, const Part& part, Float x, Float y) const {
    const raster::Paint& paint = part.paint;
    x -= lens.origin.x;
    y -= lens.origin.y;
    const Sight sight{(x - lens.center.x) * (1 / lens.focal),
                      (lens.center.y - y) * (1 / lens.focal_y)};
    Float areas[3] = {};
    const Weights weights = part.elements.shape == Shape::triangle
                                ? triangle_weights(lens, sight, areas)
                                : stroke_weights(lens, part, x, y);
    StraightColor color = color_at(paint, weights);
    if (paint.edges)
      color.rgb = lerp(color.rgb, splat(paint.edge_color), edge_cover(lens, paint, areas));
    if (paint.lit) {
      Float3 to_eye = splat(Vec3f{0, 0, -1});
      if (!lens.orthographic)
        to_eye = Float3{sight.x, sight.y, splat(1.f)} *
                 (-1.f / sqrt(fma(sight.x, sight.x, fma(sight.y, sight.y, splat(1.f)))));
      const Light lit = light(lens.lamps, normal_at(part, weights, to_eye), to_eye);
      WEFT_UNROLL
      for (int k = 0; k < 3; ++k) color.rgb[k] = fma(color.rgb[k], lit.diffuse, lit.specular);
    }
    return to_rgba8(color);
  }

 private:
  WEFT_KERNEL void fetch_normals(const raster::Paint& paint, const Vector3<Int>& corners) {
    shortest_normal_ = splat(1.f);
    WEFT_UNROLL
    for (int k = 0; k < 3; ++k) {
      normals_[k] = gather_triples<Float>(paint.normals, corners[k]);
      shortest_normal_ = min(fused_dot(normals_[k], normals_[k]), shortest_normal_);
    }
  }

  WEFT_KERNEL void fetch_colors(const raster::Paint& paint, const Vector3<Int>& corners,
                                Int primitive) {
    if (paint.values && paint.values_per_primitive)
      values_[0] = values_[1] = values_[2] = gather<Float>(paint.values, primitive);
    if (paint.primitive_colors) primitive_color_ = gather<Int>(paint.primitive_colors, primitive);
    if (paint.uvs) texture_ = gather<Int>(paint.triangle_textures, primitive);
    WEFT_UNROLL
    for (int k = 0; k < 3; ++k) {
      if (paint.values && !paint.values_per_primitive)
        values_[k] = gather<Float>(paint.values, corners[k]);
      if (paint.vertex_colors) vertex_colors_[k] = gather<Int>(paint.vertex_colors, corners[k]);
      if (paint.uvs) {
        u_[k] = gather<Float>(paint.uvs, corners[k] * 2);
        v_[k] = gather<Float>(paint.uvs, corners[k] * 2 + 1);
      }
    }
  }

  /// Seen along the line of sight, `areas` are those between it and the edge facing each corner.
  WEFT_KERNEL Weights triangle_weights(const Lens& lens, const Sight& sight,
                                       Float (&areas)[3]) const {
    Float x[3], y[3];
    WEFT_UNROLL
    for (int k = 0; k < 3; ++k) {
      x[k] = fma(-sight.x, divisor(lens, view_[k].z), view_[k].x);
      y[k] = fma(-sight.y, divisor(lens, view_[k].z), view_[k].y);
    }
    // Snapping lets a sample lie just outside; its weights must still be those of a point inside.
    WEFT_UNROLL
    for (int k = 0; k < 3; ++k) {
      const int from = (k + 1) % 3, to = (k + 2) % 3;
      areas[k] = abs(fma(x[from], y[to], -(y[from] * x[to])));
    }
    const Float per_area = 1.f / (areas[0] + areas[1] + areas[2]);
    return {clamp(areas[1] * per_area, 0, 1), clamp(areas[2] * per_area, 0, 1)};
  }

  [[nodiscard]] WEFT_KERNEL Weights stroke_weights(const Lens& lens, const Part& part, Float x,
                                                   Float y) const {
    const Stroke stroke = segment_.on_screen(lens, part);
    const Mask shows_end = (stroke.per_squared_length == 0.f) & (stroke.run.z > 0.f);
    const Float on_screen = shows_end ? splat(1.f) : stroke.along(x, y);
    const Float towards_end = on_screen * divisor(lens, segment_.ends[0].z);
    const Float in_space =
        towards_end / fma(1.f - on_screen, divisor(lens, segment_.ends[1].z), towards_end);
    return {lerp(segment_.cuts[0], 1.f - segment_.cuts[1], in_space), Float{}};
  }

  /// How much of the pixel the triangle's half of its edges' lines covers.
  [[nodiscard]] WEFT_KERNEL Float edge_cover(const Lens& lens, const raster::Paint& paint,
                                             const Float (&areas)[3]) const {
    Float distance = splat(FLT_MAX);
    WEFT_UNROLL
    for (int k = 0; k < 3; ++k) {
      const Float3 &from = view_[k], &to = view_[(k + 1) % 3];
      Float3 run = to * divisor(lens, from.z) - from * divisor(lens, to.z);
      run.y *= lens.focal_y / lens.focal;
      const Float to_edge = areas[(k + 2) % 3] / sqrt(fma(run.x, run.x, run.y * run.y));
      distance = (edge_flags_ & 1 << k) != 0 ? min(to_edge, distance) : distance;
    }
    return clamp(paint.radius + 0.5f - distance * lens.focal_y, 0, min(2 * paint.radius, 1.f));
  }

  [[nodiscard]] WEFT_KERNEL StraightColor color_at(const raster::Paint& paint,
                                                   const Weights& at) const {
    StraightColor color{splat(paint.color), splat(paint.opacity)};
    if (paint.values) {
      constexpr Vec3f undefined = undefined_color;
      const Float value = at.mix(values_[0], values_[1], values_[2]);
      color.rgb = select(value <= FLT_MAX, color_of_value(paint.palette, value), splat(undefined));
    }
    if (paint.vertex_colors)
      color = color * mix_rgba8([&](const auto& of) {
                return at.mix(of(vertex_colors_[0]), of(vertex_colors_[1]), of(vertex_colors_[2]));
              });
    if (paint.primitive_colors)
      color = color * mix_rgba8([&](const auto& of) { return of(primitive_color_); });
    if (paint.uvs)
      color = color * color_of_texture(paint, texture_, at.mix(u_[0], u_[1], u_[2]),
                                       at.mix(v_[0], v_[1], v_[2]));
    return color;
  }

  /// A line is lit as the side of a tube that faces the eye, and a dot as a disc.
  [[nodiscard]] WEFT_KERNEL Float3 flat_normal(Shape shape, const Float3& to_eye) const {
    if (shape == Shape::triangle) return cross(view_[1] - view_[0], view_[2] - view_[0]);
    const Float3 run = segment_.ends[1] - segment_.ends[0];
    return to_eye - run * (fused_dot(run, to_eye) / fused_dot(run, run));
  }

  [[nodiscard]] WEFT_KERNEL Float3 normal_at(const Part& part, const Weights& at,
                                             const Float3& to_eye) const {
    Float3 normal{};
    Mask smooth{};
    if (part.paint.normals) {
      WEFT_UNROLL
      for (int k = 0; k < 3; ++k)
        normal[k] = at.mix(normals_[0][k], normals_[1][k], normals_[2][k]);
      normal = transform(part.projection.normal_rows, normal, {0, 0, 0});
      smooth = has_direction(fused_dot(normal, normal)) & (shortest_normal_ > 0.f);
    }
    if (!all(smooth)) {
      const Float3 flat = flat_normal(part.elements.shape, to_eye);
      normal = select(smooth, normal, select(has_direction(fused_dot(flat, flat)), flat, to_eye));
    }
    return normal * (1.f / sqrt(fused_dot(normal, normal)));
  }

  Float3 view_[3];
  Segment segment_;
  Float3 normals_[3];
  Float shortest_normal_;
  Float values_[3], u_[3], v_[3];
  Int vertex_colors_[3], primitive_color_, texture_, edge_flags_;
};

}  // namespace weft::WEFT_TARGET
