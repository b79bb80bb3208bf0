#include "extract/derived_fields.h"

#include "core/parallel.h"
#include "extract/blended.h"

namespace weft {
namespace {

constexpr std::int64_t elements_a_task = 32768;

Field allocate(const FieldInfo& info, std::size_t elements) {
  return {info, Buffer<std::byte>(elements * info.bytes_per_element())};
}

template <class T>
Field component_of(const Field& field, int component) {
  FieldInfo info = field.info;
  const int stride = std::exchange(info.components, 1);
  Field scalar = allocate(info, field.elements());
  const T* from = field.as<T>();
  T* to = scalar.as<T>();
  parallel_for(std::ssize(scalar.values) / size_of(info.type), elements_a_task,
               [=](std::int64_t begin, std::int64_t end) {
                 for (std::int64_t i = begin; i < end; ++i) to[i] = from[i * stride + component];
               });
  return scalar;
}

template <class T>
Field length_of(const Field& field) {
  const FieldInfo& info = field.info;
  Field scalar =
      allocate({info.name, info.association, 1, blended_type(info.type)}, field.elements());
  const T* from = field.as<T>();
  auto* to = scalar.as<Blended<T>>();
  const auto elements = static_cast<std::int64_t>(field.elements());
  const auto fill = [&](auto components) {
    parallel_for(elements, elements_a_task, [&](std::int64_t begin, std::int64_t end) {
      const double slope = info.slope, intercept = info.intercept;
      const int count = components;
      for (std::int64_t i = begin; i < end; ++i) {
        double sum = 0;
#pragma GCC unroll 3
        for (int c = 0; c < count; ++c) {
          const double part = static_cast<double>(from[i * count + c]) * slope + intercept;
          sum += part * part;
        }
        to[i] = static_cast<Blended<T>>(std::sqrt(sum));
      }
    });
  };
  // The compiler vectorises the loop if it knows the count.
  info.components == 3 ? fill(std::integral_constant<int, 3>()) : fill(info.components);
  return scalar;
}

/// Averages one row of points. Beyond the grid the nearest cell stands in, which repeats all
/// touching cells equally often and so leaves their mean as it is.
template <class T>
void average_row(const Box& cells, const Field& field, const Index3& first, std::int64_t count,
                 Blended<T>* to) {
  const auto clamped = [&](std::int64_t at, int axis) {
    return std::clamp(at, cells.low[axis], cells.high[axis] - 1);
  };
  const int components = field.info.components;
  const T* rows[4];
  for (int i = 0; i < 4; ++i)
    rows[i] = field.as<T>() + components * cells.offset({cells.low.x, clamped(first.y - i % 2, 1),
                                                         clamped(first.z - i / 2, 2)});
  for (int c = 0; c < components; ++c) {
    const auto half_of_mean = [&](std::int64_t x) {
      const std::int64_t at = (clamped(x, 0) - cells.low.x) * components + c;
      const auto eighth = [&](int row) { return static_cast<double>(rows[row][at]) / 8; };
      return (eighth(0) + eighth(1)) + (eighth(2) + eighth(3));
    };
    double before = half_of_mean(first.x - 1);
    for (std::int64_t x = 0; x < count; ++x) {
      const double after = half_of_mean(first.x + x);
      to[x * components + c] = static_cast<Blended<T>>(before + after);
      before = after;
    }
  }
}

}  // namespace

Field scalar_of(const Field& field, int component) {
  return with_type(field.info.type, [&]<class T>(T) {
    if (field.info.components == 1) return component_of<T>(field, 0);
    return component == magnitude ? length_of<T>(field) : component_of<T>(field, component);
  });
}

Field cells_to_points(const Brick& brick, const Field& cell_field) {
  const Box points = brick.stored_points();
  const Box cells = brick.stored_cells();
  FieldInfo info = cell_field.info;
  info.association = Association::point;
  info.type = blended_type(info.type);
  Field result = allocate(info, points.count());
  if (points.empty()) return result;

  const Index3 size = points.size();
  parallel_for(size.y * size.z, elements_a_task / size.x, [&](std::int64_t row, std::int64_t end) {
    with_type(cell_field.info.type, [&]<class T>(T) {
      for (; row < end; ++row)
        average_row<T>(cells, cell_field, points.low + Index3{0, row % size.y, row / size.y},
                       size.x, result.as<Blended<T>>() + row * size.x * info.components);
    });
  });
  return result;
}

}  // namespace weft
