#include "io/volume/placement.h"

#include <cmath>

#include "core/error.h"

namespace weft {
namespace {

/// The volume between unit axes below which they count as lying in a plane.
constexpr double least_unit_volume = 1e-6;

bool is_finite(const Vec3& v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

bool has_direction(const Vec3& v) { return is_finite(v) && length(v) > 0; }

Vec3 unit_along(int axis) { return Affine{}.axes[axis]; }

/// An image has no third direction; it gets the one at right angles to the others.
void complete_flat_axes(Grid& grid) {
  auto& axes = grid.to_world.axes;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.points[axis] != 1 || has_direction(axes[axis])) continue;
    const Vec3 next = axes[(axis + 1) % 3];
    const Vec3 previous = axes[(axis + 2) % 3];
    for (const Vec3& across : {cross(next, previous), cross(unit_along((axis + 1) % 3), previous),
                               cross(unit_along(axis), previous), unit_along(axis)}) {
      if (!has_direction(across)) continue;
      axes[axis] = normalized(across);
      break;
    }
  }
}

void apply(const DataSpec& spec, Affine& to_world) {
  if (spec.origin) to_world.origin = to_vec(*spec.origin);
  if (!spec.spacing) return;
  for (int axis = 0; axis < 3; ++axis) {
    const double spacing = (*spec.spacing)[axis];
    if (!std::isfinite(spacing) || spacing == 0)
      fail_usage("the spacing given for {} must be finite and not 0", spec.path);
    Vec3& step = to_world.axes[axis];
    step = (has_direction(step) ? normalized(step) : unit_along(axis)) * spacing;
  }
}

void check_geometry(const std::string& path, const Grid& grid) {
  const auto& [axes, origin] = grid.to_world;
  if (!is_finite(origin))
    fail("{}: its origin ({}, {}, {}) is not finite\n  Give one with --origin.", path, origin.x,
         origin.y, origin.z);
  for (int axis = 0; axis < 3; ++axis)
    if (!has_direction(axes[axis]))
      fail("{}: its spacing along {} is {}\n  Give one with --spacing.", path, "xyz"[axis],
           is_finite(axes[axis]) ? "0" : "not finite");
  const Affine directions{{normalized(axes.x), normalized(axes.y), normalized(axes.z)}};
  if (!(std::abs(directions.determinant()) >= least_unit_volume))
    fail("{}: its three axes lie in one plane", path);
  if (!std::isnormal(grid.to_world.determinant()) || !is_finite(grid.bounds().extent()))
    fail("{}: its spacing is too large or too small to compute with", path);
}

class PlacedSource : public VolumeSource {
 public:
  PlacedSource(std::unique_ptr<VolumeSource> source, VolumeHeader header)
      : source_(std::move(source)), header_(std::move(header)) {}

  [[nodiscard]] const VolumeHeader& header() const override { return header_; }

  void read(std::size_t field, std::size_t time, const Box& box, std::span<std::byte> out,
            const Progress& progress) override {
    source_->read(field, time, box, out, progress);
  }

 private:
  std::unique_ptr<VolumeSource> source_;
  VolumeHeader header_;
};

}  // namespace

std::unique_ptr<VolumeSource> placed(std::unique_ptr<VolumeSource> source, const DataSpec& spec) {
  VolumeHeader header = source->header();
  complete_flat_axes(header.grid);
  apply(spec, header.grid.to_world);
  check_geometry(spec.path, header.grid);
  for (const FieldInfo& field : header.fields)
    if (!std::isnormal(field.slope) || !std::isfinite(field.intercept))
      fail("{}: its values cannot be scaled by a slope of {} and an intercept of {}", spec.path,
           field.slope, field.intercept);
  if (header.grid.to_world == source->header().grid.to_world) return source;
  return std::make_unique<PlacedSource>(std::move(source), std::move(header));
}

}  // namespace weft
