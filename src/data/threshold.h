#pragma once

#include <cstdint>
#include <cstring>

#include "data/field.h"

namespace weft {

/// A test on a field's values, restated on the values as stored so that kernels convert nothing.
/// It holds where `(stored >= pivot) != inverted`.
struct Threshold {
  std::uint64_t pivot_bytes = 0;  ///< Begins with a value of the field's type.
  bool inverted = false;

  template <class T>
  [[nodiscard]] WEFT_INLINE T pivot() const {
    T value;
    memcpy(&value, &pivot_bytes, sizeof value);
    return value;
  }
};

/// The test for `value >= limit`. It is exact for all finite values.
[[nodiscard]] Threshold at_least(const FieldInfo& field, double limit);

}  // namespace weft
