#include <algorithm>

#include "core/error.h"
#include "core/parallel.h"
#include "flow/domain.h"

namespace weft::flow {
namespace {

bool holds(const Box& cells, const Index3& cell) {
  return !Box{cell, cell + Index3{1, 1, 1}}.within(cells).empty();
}

/// A particle stays for as long as the ghost layer serves it: all ranks compute the same there.
class GridDomain : public Domain {
 public:
  GridDomain(Communicator& ranks, Device device, const Grid& grid, const Partition& partition)
      : Domain(ranks, device, grid.to_world),
        brick_{grid, partition.cells_of(ranks.rank())},
        vicinity_(ranks, std::array{bounds_of(brick_.cells)}),
        neighbours_(vicinity_.slots()) {
    if (brick_.stored_points().count() > INT32_MAX)
      fail("one rank has over {} points to advect in\n  Use more ranks.", INT32_MAX);
    for (std::size_t slot = 0; slot < vicinity_.slots(); ++slot)
      neighbours_[slot] = partition.cells_of(vicinity_.rank_of(slot));
  }

  [[nodiscard]] bool is_flat_along(int axis) const override {
    return brick_.grid.points[axis] == 1;
  }

  [[nodiscard]] std::vector<Particle> place(std::span<const Vec3> points) const override {
    const Affine to_indices = to_world().inverse();
    std::vector<Particle> mine;
    for (std::uint32_t id = 0; id < points.size(); ++id) {
      Vec3 at = to_indices.point(points[id]);
      bool inside = true;
      for (int axis = 0; axis < 3; ++axis) {
        const double within =
            std::clamp<double>(at[axis], 0, brick_.grid.index_bounds().high[axis]);
        inside &= std::abs(within - at[axis]) <= (is_flat_along(axis) ? 0.5 : negligible_miss);
        at[axis] = within;
      }
      const auto position = vector_cast<float>(at);
      if (inside && holds(brick_.cells, cell_nearest(position, brick_.grid.cell_box())))
        mine.push_back({.position = position, .id = id});
    }
    return mine;
  }

  [[nodiscard]] std::vector<Particle> hand_over(Communicator& through,
                                                std::span<const Particle> leaving) const override {
    std::vector<std::vector<Particle>> lists(vicinity_.slots());
    for (Particle particle : leaving) {
      // The neighbour on its way, who passes it on if it goes further.
      Index3 cell = cell_nearest(particle.position, brick_.cells);
      for (int axis = 0; axis < 3; ++axis) {
        if (particle.element >> 2 * axis & 1) cell[axis] = brick_.cells.low[axis] - 1;
        if (particle.element >> 2 * axis & 2) cell[axis] = brick_.cells.high[axis];
      }
      const auto owner =
          std::ranges::find_if(neighbours_, [&](const Box& cells) { return holds(cells, cell); });
      particle.fate = Fate::moving;
      lists[owner - neighbours_.begin()].push_back(particle);
    }
    std::vector<Particle> arrived;
    for (const std::vector<Particle>& list : vicinity_.trade(through, std::move(lists)))
      arrived.insert(arrived.end(), list.begin(), list.end());
    return arrived;
  }

  [[nodiscard]] std::shared_ptr<const Field> at_nodes(
      std::shared_ptr<const Field> at_points) const override {
    const FieldInfo& info = at_points->info;
    if (info.type != ValueType::float32 || info.slope != 1 || info.intercept != 0)
      at_points = std::make_shared<Field>(as_floats(*at_points));
    if (at_points->values.usable_on(device())) return at_points;
    return std::make_shared<Field>(Field{at_points->info, at_points->values.copy_to(device())});
  }

  [[nodiscard]] std::variant<GridSpace, CellSpace> space() const override {
    const Box points = brick_.stored_points();
    const Index3 size = points.size(), strides{1, size.x, size.x * size.y};
    GridSpace space{.last_point = vector_cast<float>(brick_.grid.index_bounds().high),
                    .low_cell = vector_cast<float>(points.low)};
    for (int axis = 0; axis < 3; ++axis) {
      space.high_cell[axis] = static_cast<float>(std::max<std::int64_t>(points.high[axis] - 2, 0));
      space.strides[axis] = is_flat_along(axis) ? 0 : static_cast<std::int32_t>(strides[axis]);
    }
    return space;
  }

 private:
  static Bounds bounds_of(const Box& cells) {
    return cells.empty() ? Bounds{}
                         : Bounds{vector_cast<double>(cells.low), vector_cast<double>(cells.high)};
  }

  static Index3 cell_nearest(const Vec3f& position, const Box& cells) {
    Index3 cell = vector_cast<std::int64_t>(position);
    for (int axis = 0; axis < 3; ++axis)
      cell[axis] = std::clamp(cell[axis], cells.low[axis], cells.high[axis] - 1);
    return cell;
  }

  static Field as_floats(const Field& stored) {
    const FieldInfo& info = stored.info;
    const std::size_t count = stored.elements() * info.components;
    Field floats{{info.name, info.association, info.components},
                 Buffer<std::byte>(count * sizeof(float))};
    parallel_for(static_cast<std::int64_t>(count), 1 << 16, [&](std::int64_t i, std::int64_t end) {
      with_type(info.type, [&]<class T>(T) {
        for (; i < end; ++i)
          floats.as<float>()[i] = static_cast<float>(
              static_cast<double>(stored.as<T>()[i]) * info.slope + info.intercept);
      });
    });
    return floats;
  }

  Brick brick_;
  Vicinity vicinity_;
  std::vector<Box> neighbours_;  // by slot
};

}  // namespace

std::shared_ptr<const Domain> grid_domain(Communicator& ranks, Device device, const Grid& grid,
                                          const Partition& partition) {
  return std::make_shared<GridDomain>(ranks, device, grid, partition);
}

}  // namespace weft::flow
