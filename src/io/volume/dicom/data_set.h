#pragma once

// The part of a DICOM file that places and describes its pixels.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace weft::dicom {

/// The attributes that are kept: group and element number.
enum class Tag : std::uint32_t {
  media_class = 0x0002'0002,
  transfer_syntax = 0x0002'0010,
  image_type = 0x0008'0008,
  storage_class = 0x0008'0016,
  instance_uid = 0x0008'0018,
  series_description = 0x0008'103E,
  slice_thickness = 0x0018'0050,
  spacing_between_slices = 0x0018'0088,
  imager_pixel_spacing = 0x0018'1164,
  series_uid = 0x0020'000E,
  series_number = 0x0020'0011,
  instance_number = 0x0020'0013,
  position = 0x0020'0032,
  orientation = 0x0020'0037,
  temporal_position = 0x0020'0100,
  slice_location = 0x0020'1041,
  samples = 0x0028'0002,
  photometric = 0x0028'0004,
  planar = 0x0028'0006,
  frames = 0x0028'0008,
  rows = 0x0028'0010,
  columns = 0x0028'0011,
  pixel_spacing = 0x0028'0030,
  bits_allocated = 0x0028'0100,
  bits_stored = 0x0028'0101,
  high_bit = 0x0028'0102,
  signed_pixels = 0x0028'0103,
  intercept = 0x0028'1052,
  slope = 0x0028'1053,
  frame_offsets = 0x3004'000C,
  dose_scaling = 0x3004'000E,
};

/// Values as text, those stored as binary numbers too.
using Attributes = std::map<Tag, std::string>;

struct DataSet {
  std::string path;
  Attributes attributes;              ///< With those that all frames share.
  std::vector<Attributes> per_frame;  ///< Empty unless this is an enhanced multi-frame image.

  bool float_pixels = false;
  std::size_t plain_bytes = 0;     ///< Of pixels that are not compressed.
  std::size_t encoded_frames = 0;  ///< Of pixels that are.

  [[nodiscard]] bool has_pixels() const { return plain_bytes > 0 || encoded_frames > 0; }
  /// Empty if the attribute is absent.
  [[nodiscard]] std::string_view text(Tag tag, std::size_t frame = 0) const;
  /// Empty if it is absent; throws unless it is `least` finite numbers or more.
  [[nodiscard]] std::vector<double> numbers(Tag tag, std::size_t least,
                                            std::size_t frame = 0) const;
  [[nodiscard]] double number_or(Tag tag, double absent, std::size_t frame = 0) const;
  [[nodiscard]] int integer_or(Tag tag, int absent) const;
};

}  // namespace weft::dicom
