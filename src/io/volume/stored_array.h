#pragma once

// Volumes kept as one plain array of values, as in NRRD, MetaImage, NIfTI and raw files.

#include <cstdint>
#include <string>
#include <vector>

#include "io/source.h"
#include "io/volume/decoder.h"

namespace weft {

struct ArrayAxis {
  enum Role { x, y, z, component, time };
  Role role = x;
  std::int64_t size = 1;
};

/// A file with an equal share of the array.
struct ArrayPiece {
  static constexpr std::int64_t at_end = -1;

  std::string path;
  std::int64_t offset = 0;  ///< Of the encoded data in the file; or `at_end`, if it is raw.
  std::int64_t skip = 0;    ///< Decoded bytes before the first value.
};

struct StoredArray {
  std::vector<ArrayAxis> axes;  ///< Fastest first. No role comes twice; x, y and z are in order.
  ValueType type = ValueType::uint8;
  bool big_endian = false;
  Encoding encoding = Encoding::raw;
  std::vector<ArrayPiece> pieces;
  bool has_trailer = false;  ///< The format may put more after the values.

  /// 1 if there is no such axis.
  [[nodiscard]] std::int64_t size(ArrayAxis::Role role) const;
  /// In bytes.
  [[nodiscard]] std::int64_t stride(ArrayAxis::Role role) const;
  /// Throws, naming `path`, if a size is not positive or the total is beyond any machine.
  [[nodiscard]] std::int64_t checked_bytes(const std::string& path) const;
  /// Such as "256x256x256 uint16".
  [[nodiscard]] std::string description() const;
};

/// What a header says the array's values and indices stand for.
struct ArrayMeaning {
  std::string format;
  Affine to_world;
  double slope = 1;
  double intercept = 0;
  double first_time = 0;
  double time_step = 1;
  Stance stance;
};

/// Throws, naming `path`, past the limits on size, components and time steps.
[[nodiscard]] VolumeHeader header_of(const StoredArray& array, const ArrayMeaning& meaning,
                                     const std::string& path);

/// Checks that the pieces can hold the array. `path` is the header's.
[[nodiscard]] Source open_array(const std::string& path, StoredArray array,
                                const ArrayMeaning& meaning);

}  // namespace weft
