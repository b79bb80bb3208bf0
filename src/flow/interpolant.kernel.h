#pragma once

// One polynomial for all four shapes of element, so that lanes need not branch by shape.

#include "flow/jobs.h"
#include "flow/quads.kernel.h"

namespace weft::WEFT_TARGET {

WEFT_KERNEL Float3 pick(Mask which, const Float3& a, const Float3& b) {
  return {which ? a.x : b.x, which ? a.y : b.y, which ? a.z : b.z};
}
WEFT_KERNEL Float3 add_scaled(const Float3& sum, const Float3& v, Float scale) {
  return {fma(v.x, scale, sum.x), fma(v.y, scale, sum.y), fma(v.z, scale, sum.z)};
}
WEFT_KERNEL Float3 mix(const Float3& a, const Float3& b, Float weight) {
  return add_scaled(a, b - a, weight);
}
WEFT_KERNEL Float largest(const Float3& v) { return max(max(abs(v.x), abs(v.y)), abs(v.z)); }

/// By its rows.
struct Matrix {
  Float3 x, y, z;

  WEFT_KERNEL Float3 operator*(const Float3& v) const {
    const auto row = [&](const Float3& r)
                         WEFT_LAMBDA { return fma(r.z, v.z, fma(r.y, v.y, r.x * v.x)); };
    return {row(x), row(y), row(z)};
  }
};

struct Shape {
  Mask triangular{}, pointed{};
};

/// A value, and its derivatives by an element's coordinates.
struct Jet {
  Float3 value, by_s, by_t, by_u;

  /// The map from a change of the value to one of the coordinates.
  [[nodiscard]] WEFT_KERNEL Matrix inverse() const {
    const Float3 across = cross(by_t, by_u);
    const Float scale = 1.F / dot(by_s, across);
    return {across * scale, cross(by_u, by_s) * scale, cross(by_s, by_t) * scale};
  }
};

/// Each member is the coefficient of the product that names it.
struct Interpolant {
  Float3 one, s, t, u, st, su, tu, stu;

  Interpolant() = default;
  /// `node(k)` is the value at Element::nodes[k].
  template <class Node>
  WEFT_KERNEL Interpolant(const Shape& shape, const Node& node) {
    const Float3 zero{};
    one = node(0);
    s = node(1) - one;
    const Float3 back = node(2);
    t = back - one;
    st = pick(shape.triangular, zero, node(3) - back - s);
    const Float3 top = node(4);
    u = top - one;
    const Float3 top_s = node(5) - top, top_back = node(6);
    su = pick(shape.pointed, zero, top_s - s);
    tu = pick(shape.pointed, zero, top_back - top - t);
    stu = pick(shape.triangular | shape.pointed, zero, node(7) - top_back - top_s - st);
  }

  /// The value is without `one`, which would cost a small element its precision.
  [[nodiscard]] WEFT_KERNEL Jet at(const Shape& shape, const Float3& p) const {
    // A pyramid's base shrinks with the height, which makes its twist s t / (1 - u).
    Float base_s = p.x, base_t = p.y;
    const Mask pyramid = shape.pointed & !shape.triangular;
    if (any(pyramid)) {
      const Float widening = 1.F / max(1.F - p.z, splat(1e-3F));
      base_s = pyramid ? clamp(p.x * widening, -0.5F, 1.5F) : p.x;
      base_t = pyramid ? clamp(p.y * widening, -0.5F, 1.5F) : p.y;
    }
    const Float3 twist_s = add_scaled(su, stu, p.y);
    const Float3 rise = add_scaled(add_scaled(u, tu, p.y), twist_s, p.x);
    const Float3 along_s = add_scaled(s, st, base_t);
    return {add_scaled(add_scaled(t * p.y, along_s, p.x), rise, p.z),
            add_scaled(along_s, twist_s, p.z),
            add_scaled(add_scaled(t, st, base_s), add_scaled(tu, stu, p.x), p.z),
            pick(pyramid, add_scaled(rise, st, base_s * base_t), rise)};
  }
};

/// A point in an element.
struct Coordinates {
  Float3 at;
  Matrix of_offset;  ///< At the element's middle.
};

/// Newton's method. A lane's result does not depend on the others, nor on where it was before.
WEFT_KERNEL Coordinates coordinates_of(const Interpolant& places, const Shape& shape,
                                       const Float3& point, Mask wanted) {
  constexpr int most_iterations = 8;
  const Float3 offset = point - places.one;
  const Float middle = shape.triangular | shape.pointed ? splat(0.3F) : splat(0.5F);
  Float3 at{middle, middle, middle};
  const Jet central = places.at(shape, at);
  const Matrix of_offset = central.inverse();
  at = at + of_offset * (offset - central.value);
  for (int i = 1; i < most_iterations; ++i) {
    // Far outside, the estimate tells the way, and the polynomial may have no inverse.
    wanted = wanted & (largest(at - splat(Vec3f{0.5F, 0.5F, 0.5F})) < 1.5F);
    if (!any(wanted)) break;
    const Jet jet = places.at(shape, at);
    const Float3 change = jet.inverse() * (offset - jet.value);
    const Float size = largest(change);
    at = pick(wanted & (size < 4.F), at + change, at);
    wanted = wanted & (size > 1e-3F) & (size < 4.F);
  }
  return {at, of_offset};
}

/// How far a point lies beyond each side, in the order of Element::links.
struct Misses {
  Float beyond[6];

  WEFT_KERNEL Misses(const Shape& shape, const Float3& p) {
    const Float none = splat(-1.F), zero{};
    const Float height = shape.pointed ? p.z : zero;
    beyond[0] = -p.x;
    beyond[1] = -p.y;
    beyond[2] = -p.z;
    beyond[3] = p.x + (shape.triangular ? p.y : zero) + height - 1.F;
    beyond[4] = shape.triangular ? none : p.y + height - 1.F;
    beyond[5] = shape.pointed ? none : p.z - 1.F;
  }
};

}  // namespace weft::WEFT_TARGET
