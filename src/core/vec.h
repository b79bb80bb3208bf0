#pragma once

#include <cstdint>

#include "core/inline.h"

namespace weft {

/// Three of anything: numbers, or the lanes of a kernel.
template <class T>
struct Vector3 {
  T x, y, z;

  WEFT_INLINE T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  WEFT_INLINE const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

using Vec3 = Vector3<double>;
using Vec3f = Vector3<float>;
using Index3 = Vector3<std::int64_t>;

struct Vec2f {
  float x, y;
};

template <class T>
WEFT_INLINE bool operator==(const Vector3<T>& a, const Vector3<T>& b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}
template <class T>
WEFT_INLINE Vector3<T> operator+(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class T>
WEFT_INLINE Vector3<T> operator-(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class T>
WEFT_INLINE Vector3<T> operator-(const Vector3<T>& a) {
  return {-a.x, -a.y, -a.z};
}
template <class T, class Scale>
WEFT_INLINE Vector3<T> operator*(const Vector3<T>& a, const Scale& s) {
  return {a.x * s, a.y * s, a.z * s};
}
template <class T, class Scale>
WEFT_INLINE Vector3<T> operator/(const Vector3<T>& a, const Scale& s) {
  return {a.x / s, a.y / s, a.z / s};
}
template <class T>
WEFT_INLINE T dot(const Vector3<T>& a, const Vector3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
WEFT_INLINE Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class To, class From>
WEFT_INLINE Vector3<To> vector_cast(const Vector3<From>& a) {
  return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

}  // namespace weft
