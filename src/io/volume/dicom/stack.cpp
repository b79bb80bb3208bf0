#include "io/volume/dicom/stack.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/error.h"

namespace weft::dicom {
namespace {

// Positions are written with few digits. These are fractions of a pixel, a pixel and a step.
constexpr double plane_tolerance = 1e-2;
constexpr double same_position = 1e-3;
constexpr double spacing_tolerance = 0.1;

/// The steps to the next column and the next row.
struct Plane {
  Vec3 right{1, 0, 0};
  Vec3 down{0, 1, 0};

  [[nodiscard]] Vec3 normal() const { return normalized(cross(right, down)); }
};

Plane plane_of(const DataSet& set, std::size_t frame) {
  Plane plane;
  if (const auto cosines = set.numbers(Tag::orientation, 6, frame); !cosines.empty())
    plane = {{cosines[0], cosines[1], cosines[2]}, {cosines[3], cosines[4], cosines[5]}};
  if (!std::isnormal(length(cross(plane.right, plane.down))))
    fail("{}: its rows and columns do not span a plane", set.path);
  auto spacing = set.numbers(Tag::pixel_spacing, 2, frame);
  if (spacing.empty()) spacing = set.numbers(Tag::imager_pixel_spacing, 2, frame);
  // The distance between rows comes first. 0 stands for unknown.
  if (spacing.empty() || spacing[0] == 0 || spacing[1] == 0) return plane;
  return {plane.right * spacing[1], plane.down * spacing[0]};
}

/// For where positions cannot tell.
double stated_spacing(const DataSet& set) {
  for (const Tag tag : {Tag::spacing_between_slices, Tag::slice_thickness})
    if (const double spacing = set.number_or(tag, 0); spacing != 0) return std::abs(spacing);
  return 1;
}

std::string name_of(const Slice& slice) {
  const std::string& path = slice.image->set().path;
  return slice.image->frames() == 1 ? path : fmt::format("frame {} of {}", slice.frame + 1, path);
}

/// In the order of acquisition, without positions yet.
std::vector<Slice> slices_of(const std::vector<Image>& images) {
  std::vector<std::tuple<double, double, const Image*>> order;
  order.reserve(images.size());
  for (const Image& image : images)
    order.emplace_back(image.set().number_or(Tag::temporal_position, 0),
                       image.set().number_or(Tag::instance_number, 0), &image);
  std::ranges::sort(order);
  std::vector<Slice> slices;
  for (const auto& [time, instance, image] : order) {
    const DataSet& set = image->set();
    for (std::size_t frame = 0; frame < image->frames(); ++frame) {
      const double slope = set.number_or(Tag::slope, set.number_or(Tag::dose_scaling, 1), frame);
      slices.push_back({image,
                        frame,
                        {0, 0, 0},
                        slope == 0 ? 1 : slope,
                        set.number_or(Tag::intercept, 0, frame)});
    }
  }
  return slices;
}

Plane common_plane(const std::string& path, const std::vector<Slice>& slices) {
  const Plane first = plane_of(slices[0].image->set(), slices[0].frame);
  for (const Slice& slice : slices) {
    const Plane plane = plane_of(slice.image->set(), slice.frame);
    if (length(plane.right - first.right) > plane_tolerance * length(first.right) ||
        length(plane.down - first.down) > plane_tolerance * length(first.down))
      fail("{}: its slices differ in orientation or pixel spacing: {} and {}", path,
           name_of(slices[0]), name_of(slice));
  }
  return first;
}

/// How far each frame lies from the position of a file that gives only one.
std::vector<double> frame_offsets(const Image& image) {
  std::vector<double> offsets(image.frames());
  if (image.frames() == 1 ||
      (!image.set().per_frame.empty() && image.set().per_frame[0].contains(Tag::position)))
    return offsets;
  const std::vector<double> stated = image.set().numbers(Tag::frame_offsets, image.frames());
  const double spacing = stated_spacing(image.set());
  for (std::size_t frame = 0; frame < offsets.size(); ++frame)
    offsets[frame] =
        stated.empty() ? static_cast<double>(frame) * spacing : stated[frame] - stated[0];
  return offsets;
}

void place(std::vector<Slice>& slices, const Vec3& normal) {
  const auto having = [&](Tag tag) {
    return std::ranges::count_if(slices, [&](const Slice& slice) {
      return !slice.image->set().text(tag, slice.frame).empty();
    });
  };
  const bool positioned = having(Tag::position) > 0;
  const bool located = having(Tag::slice_location) == std::ssize(slices);
  const double spacing = stated_spacing(slices[0].image->set());
  std::vector<double> offsets;
  for (std::size_t index = 0; index < slices.size(); ++index) {
    Slice& slice = slices[index];
    const DataSet& set = slice.image->set();
    if (slice.frame == 0) offsets = frame_offsets(*slice.image);
    if (positioned) {
      const std::vector<double> at = set.numbers(Tag::position, 3, slice.frame);
      if (at.empty()) fail("{} has no position, unlike the other slices", name_of(slice));
      slice.position = Vec3{at[0], at[1], at[2]} + normal * offsets[slice.frame];
    } else if (located) {
      slice.position = normal * (set.number_or(Tag::slice_location, 0) + offsets[slice.frame]);
    } else {
      slice.position = normal * (static_cast<double>(index) * spacing);
    }
  }
}

/// Sorts by position, keeping the order of slices that share one. Returns how many do.
std::size_t sort_by_position(const std::string& path, std::vector<Slice>& slices,
                             const Plane& plane) {
  const Vec3 normal = plane.normal();
  std::vector<std::pair<double, std::size_t>> order;
  for (const Slice& slice : slices) {
    order.emplace_back(dot(slice.position, normal), order.size());
    if (!std::isfinite(order.back().first)) fail("{}: its position is too large", name_of(slice));
  }
  std::ranges::sort(order);
  std::vector<Slice> sorted;
  std::size_t times = 0;
  for (auto begin = order.begin(), end = begin; begin != order.end(); begin = end) {
    const double limit = begin->first + same_position * length(plane.right);
    end = std::find_if(begin + 1, order.end(),
                       [&](const auto& other) { return other.first > limit; });
    std::ranges::sort(begin, end, {}, &std::pair<double, std::size_t>::second);
    const std::size_t here = end - begin;
    if (times != 0 && here != times)
      fail("{}: there are {} slices at the position of {}, but {} at that of {}", path, times,
           name_of(sorted.back()), here, name_of(slices[begin->second]));
    times = here;
    for (auto entry = begin; entry != end; ++entry) sorted.push_back(slices[entry->second]);
  }
  slices = std::move(sorted);
  return times;
}

void check_even(const std::string& path, const Stack& stack) {
  const Affine& to_world = stack.grid.to_world;
  bool even = true;
  for (std::size_t index = 0; index < stack.slices.size(); ++index) {
    const std::size_t layer = index / stack.times;
    const Vec3 regular = to_world.point({0, 0, static_cast<double>(layer)});
    even &= length(stack.slices[index].position - regular) <=
            spacing_tolerance * length(to_world.axes.z);
  }
  if (even) return;
  if (stack.grid.points.z == 1) fail("{}: its images lie side by side in one plane", path);
  std::vector<double> gaps;
  for (std::size_t index = stack.times; index < stack.slices.size(); index += stack.times)
    gaps.push_back(length(stack.slices[index].position - stack.slices[index - 1].position));
  const std::size_t widest = (std::ranges::max_element(gaps) - gaps.begin() + 1) * stack.times;
  fail(
      "{}: its slice spacing is uneven, from {:g} to {:g} between {} and {}\n  A slice may be "
      "missing. To stack the slices evenly all the same, give --spacing.",
      path, std::ranges::min(gaps), std::ranges::max(gaps), name_of(stack.slices[widest - 1]),
      name_of(stack.slices[widest]));
}

}  // namespace

Stack stack_of(const std::vector<Image>& images, const DataSpec& spec) {
  Stack stack{{}, 1, slices_of(images)};
  const Plane plane = common_plane(spec.path, stack.slices);
  place(stack.slices, plane.normal());
  stack.times = sort_by_position(spec.path, stack.slices, plane);

  const std::size_t layers = stack.slices.size() / stack.times;
  const Vec3 first = stack.slices.front().position;
  // Not along the normal if the gantry was tilted: the grid is then sheared.
  const Vec3 step = layers > 1
                        ? (stack.slices.back().position - first) / static_cast<double>(layers - 1)
                        : plane.normal() * stated_spacing(images[0].set());
  const FrameShape& shape = images[0].shape();
  stack.grid = {vector_cast<std::int64_t>(Vector3<std::size_t>{shape.columns, shape.rows, layers}),
                {{plane.right, plane.down, step}, first}};
  if (!spec.spacing) check_even(spec.path, stack);
  return stack;
}

}  // namespace weft::dicom
