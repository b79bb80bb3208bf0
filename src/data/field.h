#pragma once

#include <cstddef>
#include <string>

#include "core/buffer.h"
#include "data/value_type.h"

namespace weft {

enum class Association { point, cell };

/// Stands for a component's number: the value itself of a scalar field, else the vector's length.
inline constexpr int magnitude = -1;

struct FieldInfo {
  std::string name;
  Association association = Association::point;
  int components = 1;
  ValueType type = ValueType::float32;
  /// Values stay as the file stores them and mean `stored * slope + intercept`. The slope is not 0.
  double slope = 1;
  double intercept = 0;

  [[nodiscard]] std::size_t bytes_per_element() const {
    return static_cast<std::size_t>(components) * size_of(type);
  }
};

struct Field {
  FieldInfo info;
  Buffer<std::byte> values;  ///< Components interleaved, in the host's byte order.

  [[nodiscard]] std::size_t elements() const { return values.size() / info.bytes_per_element(); }
  template <class T>
  [[nodiscard]] T* as() {
    return reinterpret_cast<T*>(values.data());
  }
  template <class T>
  [[nodiscard]] const T* as() const {
    return reinterpret_cast<const T*>(values.data());
  }
};

}  // namespace weft
