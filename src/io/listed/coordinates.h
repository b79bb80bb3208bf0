#pragma once

#include "core/vec.h"
#include "data/field.h"

namespace weft::listed {

/// A view of three float32 or float64 a point.
class Coordinates {
 public:
  explicit Coordinates(const Field& field)
      : values_(field.values.data()), wide_(field.info.type == ValueType::float64) {}

  [[nodiscard]] Vec3 operator[](std::size_t point) const {
    return wide_ ? static_cast<const Vec3*>(values_)[point]
                 : vector_cast<double>(static_cast<const Vec3f*>(values_)[point]);
  }

 private:
  const void* values_;
  bool wide_;
};

}  // namespace weft::listed
