#pragma once

#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "io/source.h"
#include "support/support.h"

namespace weft::test {

inline std::unique_ptr<VolumeSource> open_volume(const DataSpec& spec) {
  return std::get<std::unique_ptr<VolumeSource>>(open_source(spec));
}

/// The stored bytes of a box.
inline std::string bytes_of(VolumeSource& source, const Box& box, std::size_t time = 0) {
  std::string bytes(box.count() * source.header().fields[0].bytes_per_element(), '?');
  source.read(0, time, box, std::as_writable_bytes(std::span(bytes)), {});
  return bytes;
}

inline std::string bytes_of(const DataSpec& spec, std::size_t time = 0) {
  const auto source = open_volume(spec);
  return bytes_of(*source, source->header().grid.point_box(), time);
}

/// What the values of the whole volume mean.
inline std::vector<double> values_of(const DataSpec& spec, std::size_t time = 0) {
  const FieldInfo field = open_volume(spec)->header().fields[0];
  const std::string bytes = bytes_of(spec, time);
  std::vector<double> values(bytes.size() / size_of(field.type));
  with_type(field.type, [&](auto stored) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      std::memcpy(&stored, &bytes[index * sizeof stored], sizeof stored);
      values[index] = static_cast<double>(stored) * field.slope + field.intercept;
    }
  });
  return values;
}

inline std::string error_reading(const DataSpec& spec) {
  return error_of([&] { (void)bytes_of(spec); });
}

template <class T>
std::string packed(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string random_bytes(std::size_t count, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::string bytes(count, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random() % 64);
  return bytes;
}

/// The part of `whole` that lies in `box`, voxel by voxel.
inline std::string cropped(const std::string& whole, const Index3& points, const Box& box) {
  const Box all{{0, 0, 0}, points};
  const std::size_t voxel = whole.size() / all.count();
  std::string part;
  for (std::int64_t z = box.low.z; z < box.high.z; ++z)
    for (std::int64_t y = box.low.y; y < box.high.y; ++y)
      for (std::int64_t x = box.low.x; x < box.high.x; ++x)
        part.append(whole, all.offset({x, y, z}) * voxel, voxel);
  return part;
}

/// Passes if the whole volume and a number of random boxes hold what `whole` does.
inline testing::AssertionResult holds(VolumeSource& source, const std::string& whole,
                                      std::size_t time = 0) {
  const Grid& grid = source.header().grid;
  if (bytes_of(source, grid.point_box(), time) != whole)
    return testing::AssertionFailure() << "the whole volume differs";
  std::mt19937_64 random(7);
  for (int trial = 0; trial < 8; ++trial) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::uniform_int_distribution<std::int64_t>(0, grid.points[axis] - 1)(random);
      box.high[axis] =
          std::uniform_int_distribution<std::int64_t>(box.low[axis] + 1, grid.points[axis])(random);
    }
    if (bytes_of(source, box, time) != cropped(whole, grid.points, box))
      return testing::AssertionFailure() << "box " << trial << " differs";
  }
  return testing::AssertionSuccess();
}

inline testing::AssertionResult placed_at(const DataSpec& spec, const Affine& expected) {
  const Affine found = open_volume(spec)->header().grid.to_world;
  for (const Vec3& index : {Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}})
    if (const Vec3 at = found.point(index); !(length(at - expected.point(index)) < 1e-5))
      return testing::AssertionFailure() << "point " << index.x << index.y << index.z << " is at "
                                         << at.x << ", " << at.y << ", " << at.z;
  return testing::AssertionSuccess();
}

}  // namespace weft::test
