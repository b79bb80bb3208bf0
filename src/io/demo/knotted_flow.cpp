#include "io/demo/knotted_flow.h"

#include <array>
#include <numbers>

namespace weft {
namespace {

using Blob = KnottedFlow::Blob;
using Quantity = KnottedFlow::Quantity;

constexpr double turn = 2 * std::numbers::pi;
constexpr double stream_speed = 0.12;
constexpr double stream_wavenumber = 2.5;

/// Once round as `angle` makes a turn. It faces down the y axis and leans back a little.
Vec3 trefoil(double angle) {
  const double radius = 0.49 + 0.24 * std::cos(3 * angle);
  const double up = radius * std::cos(2 * angle) - 0.04;
  const double depth = 0.34 * std::sin(3 * angle);
  return {radius * std::sin(2 * angle), 0.94 * depth + 0.34 * up, 0.94 * up - 0.34 * depth};
}

/// A helix round the trefoil.
Vec3 winding(double angle, double phase) {
  constexpr double step = 1e-3;
  const Vec3 before = trefoil(angle - step);
  const Vec3 here = trefoil(angle);
  const Vec3 after = trefoil(angle + step);
  const Vec3 side = normalized(cross(here - before, after - here));
  const Vec3 inward = normalized(cross(side, after - before));
  const double twist = 7 * angle + phase;
  return here + (inward * std::cos(twist) + side * std::sin(twist)) * 0.165;
}

/// Strings blobs along a closed curve. `dye` is about the value on the curve, and `swirl` about the
/// greatest speed round it.
template <class Curve>
void add_vortex(std::vector<Blob>& blobs, const Curve& curve, int count, double reach, double dye,
                double swirl) {
  constexpr double bump_integral = 256.0 / 315;
  constexpr double steepest_slope = 1.62;
  Vec3 from = curve(0);
  for (int i = 1; i <= count; ++i) {
    const double angle = turn * i / count;
    const Vec3 to = curve(angle);
    const Vec3 share = (to - from) / (reach * bump_integral);
    blobs.push_back({(from + to) * 0.5, share * (swirl * reach / steepest_slope), reach,
                     length(share) * dye * (0.88 + 0.12 * std::cos(3 * angle))});
    from = to;
  }
}

double coordinate(const Grid& grid, int axis, std::int64_t index) {
  return grid.to_world.origin[axis] + grid.to_world.axes[axis][axis] * static_cast<double>(index);
}

/// Calls `add(offset in box, blob, from its centre, closeness)` for each blob and each point that
/// it reaches. Closeness falls from 1 to 0, and the blob's bump is its fourth power.
template <class Add>
void for_each_reached(const std::vector<Blob>& blobs, const Grid& grid, const Box& box,
                      const Add& add) {
  const Vec3 density{1 / grid.to_world.axes.x.x, 1 / grid.to_world.axes.y.y,
                     1 / grid.to_world.axes.z.z};
  for (const Blob& blob : blobs) {
    const auto span = [&](int axis, double radius) {
      const double center = blob.center[axis] - grid.to_world.origin[axis];
      const auto low = static_cast<std::int64_t>((center - radius) * density[axis]);
      const auto high = static_cast<std::int64_t>((center + radius) * density[axis]) + 1;
      return std::pair{std::max(low, box.low[axis]), std::min(high, box.high[axis])};
    };
    const double shrink = 1 / (blob.reach * blob.reach);
    for (auto [z, z_end] = span(2, blob.reach); z < z_end; ++z)
      for (auto [y, y_end] = span(1, blob.reach); y < y_end; ++y) {
        Vec3 away = Vec3{0, coordinate(grid, 1, y), coordinate(grid, 2, z)} - blob.center;
        const double in_row = 1 - (away.y * away.y + away.z * away.z) * shrink;
        if (in_row <= 0) continue;
        const std::int64_t row = box.offset({0, y, z});
        for (auto [x, x_end] = span(0, blob.reach * std::sqrt(in_row)); x < x_end; ++x) {
          away.x = coordinate(grid, 0, x) - blob.center.x;
          add(row + x, blob, away, std::max(in_row - away.x * away.x * shrink, 0.0));
        }
      }
  }
}

/// An ABC flow, whose curl is itself times its wavenumber.
void fill_stream(const Grid& grid, const Box& box, double scale, Vec3f* out) {
  std::array<std::vector<Vec3f>, 3> parts;
  for (int axis = 0; axis < 3; ++axis)
    for (std::int64_t i = box.low[axis]; i < box.high[axis]; ++i) {
      const double phase = stream_wavenumber * coordinate(grid, axis, i);
      Vec3f& part = parts[axis].emplace_back(Vec3f{0, 0, 0});
      part[(axis + 1) % 3] = static_cast<float>(scale * std::sin(phase));
      part[(axis + 2) % 3] = static_cast<float>(scale * std::cos(phase));
    }
  for (const Vec3f& from_z : parts[2])
    for (const Vec3f& from_y : parts[1])
      for (const Vec3f& from_x : parts[0]) *out++ = from_z + from_y + from_x;
}

void fill_velocity(const std::vector<Blob>& blobs, const Grid& grid, const Box& box, Vec3f* out) {
  fill_stream(grid, box, stream_speed, out);
  for_each_reached(blobs, grid, box, [=](auto at, const Blob& blob, const Vec3& away, double c) {
    const double slope = -8 * c * c * c / (blob.reach * blob.reach);
    out[at] = out[at] + vector_cast<float>(cross(away, blob.potential) * slope);
  });
}

void fill_curl(const std::vector<Blob>& blobs, const Grid& grid, const Box& box, Vec3f* out) {
  fill_stream(grid, box, stream_speed * stream_wavenumber, out);
  for_each_reached(blobs, grid, box, [=](auto at, const Blob& blob, const Vec3& away, double c) {
    const double shrink = 1 / (blob.reach * blob.reach);
    const Vec3 curl =
        blob.potential * (c - 3 * (1 - c)) + away * (3 * shrink * dot(away, blob.potential));
    out[at] = out[at] + vector_cast<float>(curl * (16 * c * c * shrink));
  });
}

}  // namespace

KnottedFlow::KnottedFlow() {
  add_vortex(blobs_, trefoil, 200, 0.17, 1, 1);
  for (int strand = 0; strand < 3; ++strand)
    add_vortex(
        blobs_, [=](double angle) { return winding(angle, turn * strand / 3); }, 800, 0.06, 0.6,
        0.35);
}

void KnottedFlow::sample(Quantity quantity, const Grid& grid, const Box& box, float* out) const {
  if (quantity == Quantity::dye) {
    std::fill_n(out, box.count(), 0.f);
    for_each_reached(blobs_, grid, box, [=](auto at, const Blob& blob, const Vec3&, double c) {
      out[at] += static_cast<float>(blob.dye * (c * c) * (c * c));
    });
  } else if (quantity == Quantity::velocity) {
    fill_velocity(blobs_, grid, box, reinterpret_cast<Vec3f*>(out));
  } else {
    Buffer<Vec3f> vectors(box.count());
    (quantity == Quantity::speed ? fill_velocity : fill_curl)(blobs_, grid, box, vectors.data());
    for (const Vec3f& vector : vectors.span()) *out++ = std::sqrt(dot(vector, vector));
  }
}

}  // namespace weft
