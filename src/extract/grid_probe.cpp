#include "extract/grid_probe.h"

namespace weft {

std::optional<GridPlace> locate(const Grid& grid, const Vec3& point) {
  constexpr double slack = 1e-5;  // of a cell
  const Vec3 index = grid.to_world.inverse().vector(point - grid.to_world.origin);
  GridPlace place{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto last = static_cast<double>(grid.points[axis] - 1);
    if (!(index[axis] >= -slack && index[axis] <= last + slack)) return std::nullopt;
    const double within = std::clamp(index[axis], 0.0, last);
    place.cell[axis] = std::min(static_cast<std::int64_t>(within), grid.cell_box().high[axis] - 1);
    place.fraction[axis] = within - static_cast<double>(place.cell[axis]);
  }
  return place;
}

void value_at(const Brick& brick, const Field& field, const GridPlace& place,
              std::span<double> components) {
  const FieldInfo& info = field.info;
  const Box stored = brick.stored(info.association);
  const Vec3 fraction = info.association == Association::point ? place.fraction : Vec3{0, 0, 0};
  std::ranges::fill(components, info.intercept);
  for (int corner = 0; corner < 8; ++corner) {
    const Index3 side{corner & 1, corner >> 1 & 1, corner >> 2};
    double weight = info.slope;
    for (int axis = 0; axis < 3; ++axis) weight *= side[axis] ? fraction[axis] : 1 - fraction[axis];
    // Such a corner may hold a NaN, or not exist.
    if (weight == 0) continue;
    with_type(info.type, [&]<class T>(T) {
      const T* value = field.as<T>() + stored.offset(place.cell + side) * info.components;
      for (double& sum : components) sum += weight * static_cast<double>(*value++);
    });
  }
}

}  // namespace weft
