#include "extract/grid_derivatives.h"

#include <array>

#include "core/parallel.h"

namespace weft {
namespace {

/// Where the two values of a difference lie, from an element's own.
struct Stencil {
  std::int64_t before = 0, after = 0;
  Vec3 weight{};  ///< Turns the difference into its part of the gradient.
};

struct Differences {
  const Box& known;
  Affine to_gradient;  ///< From derivatives by the indices.
  int components;

  [[nodiscard]] Stencil along(int axis, std::int64_t at) const {
    const Index3 strides{1, known.size().x, known.size().x * known.size().y};
    const int back = at > known.low[axis] ? 1 : 0, ahead = at + 1 < known.high[axis] ? 1 : 0;
    const std::int64_t stride = strides[axis] * components;
    return {-back * stride, ahead * stride,
            to_gradient.axes[axis] / (back + ahead == 2 ? 2.0 : 1.0)};
  }
};

template <int components, class T>
[[gnu::flatten]] void differentiate_run(const T* from, const std::array<Stencil, 3>& stencils,
                                        std::int64_t count, Derivative kind, float* to) {
  const int made = components_of(kind, components);
  for (; count > 0; --count, from += components, to += made) {
    Vector3<Vec3> gradients{};
#pragma GCC unroll 3
    for (int c = 0; c < components; ++c)
#pragma GCC unroll 3
      for (const auto& [before, after, weight] : stencils)
        gradients[c] = gradients[c] + weight * (static_cast<double>(from[c + after]) -
                                                static_cast<double>(from[c + before]));
    store_derivative(kind, gradients, components, to);
  }
}

}  // namespace

void differentiate(const Affine& to_world, const Field& field, const Box& known, Derivative kind,
                   const Box& wanted, float* to) {
  const int components = field.info.components, made = components_of(kind, components);
  const Affine inverse = to_world.inverse();
  Differences differences{known, {}, components};
  for (int index = 0; index < 3; ++index)
    for (int axis = 0; axis < 3; ++axis)
      differences.to_gradient.axes[index][axis] = inverse.axes[axis][index] * field.info.slope;

  const Index3 size = wanted.size();
  parallel_for(size.y * size.z, 8192 / size.x + 1, [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row) {
      Index3 at = wanted.low + Index3{0, row % size.y, row / size.y};
      for (std::int64_t count = 0; at.x < wanted.high.x; at.x += count) {
        const std::int64_t inner_end = std::min(wanted.high.x, known.high.x - 1);
        count = at.x > known.low.x && at.x < inner_end ? inner_end - at.x : 1;
        const std::array stencils{differences.along(0, at.x), differences.along(1, at.y),
                                  differences.along(2, at.z)};
        with_type(field.info.type, [&]<class T>(T) {
          const auto run = components == 1   ? differentiate_run<1, T>
                           : components == 2 ? differentiate_run<2, T>
                                             : differentiate_run<3, T>;
          run(field.as<T>() + known.offset(at) * components, stencils, count, kind,
              to + wanted.offset(at) * made);
        });
      }
    }
  });
}

}  // namespace weft
