#pragma once

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "io/source.h"
#include "support/deflated.h"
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

inline testing::AssertionResult holds(const DataSpec& spec, const std::string& whole,
                                      std::size_t time = 0) {
  return holds(*open_volume(spec), whole, time);
}

/// Passes if every proper prefix of the file at `cut` makes reading `spec` fail and name that file.
inline testing::AssertionResult refuses_every_prefix(const DataSpec& spec, const std::string& cut) {
  if (const std::string error = error_reading(spec); error != "no error")
    return testing::AssertionFailure() << "the whole file gives: " << error;
  for (std::size_t size = std::filesystem::file_size(cut); size-- > 0;) {
    std::filesystem::resize_file(cut, size);
    if (auto named = mentions(error_reading(spec), cut); !named)
      return named << " at " << size << " bytes";
  }
  return testing::AssertionSuccess();
}

inline testing::AssertionResult refuses_every_prefix(const std::string& path) {
  return refuses_every_prefix({path}, path);
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

/// A header as editors and people save it.
inline std::vector<std::string> spellings_of(const std::string& header) {
  return {header,
          "\xEF\xBB\xBF" + header,
          replaced(header, "\n", "\r\n"),
          replaced(header, "\n", "\r"),
          replaced(header, "\n", " \t\n"),
          replaced(header, " ", "  \t"),
          replaced(replaced(header, ": ", ":"), " = ", "="),
          header.substr(0, header.size() - 1),
          header + "\n\n"};
}

inline std::string byte_swapped(std::string bytes, std::size_t value_bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += value_bytes)
    std::reverse(&bytes[at], &bytes[at] + value_bytes);
  return bytes;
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
