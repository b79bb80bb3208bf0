#pragma once

// Small binary files, written from the formats' specifications without their libraries.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <vector>

namespace weft::test {

template <class T>
std::string bytes_from(T value, bool big_endian = false) {
  std::string bytes(sizeof value, '\0');
  std::memcpy(bytes.data(), &value, sizeof value);
  if (big_endian) std::ranges::reverse(bytes);
  return bytes;
}

/// A NIfTI-1 header of int16 voxels that follow it.
struct NiftiSample {
  enum Offset {
    dim = 40,
    datatype = 70,
    pixdim = 76,
    vox_offset = 108,
    slope = 112,
    qform_code = 252,
    sform_code = 254,
    quaternion = 256,
    srow = 280,
    magic = 344
  };

  bool big_endian;
  std::string bytes = std::string(352, '\0');

  explicit NiftiSample(const std::vector<std::int16_t>& sizes, bool big = false) : big_endian(big) {
    set<std::int32_t>(0, {348});
    set<std::int16_t>(dim, {static_cast<std::int16_t>(sizes.size())});
    set(dim + 2, sizes);
    set<std::int16_t>(datatype, {4, 16});
    set<float>(pixdim, {1, 1, 1, 1, 1});
    set<float>(vox_offset, {352});
    bytes.replace(magic, 3, "n+1");
  }

  template <class T>
  void set(std::size_t offset, const std::vector<T>& values) {
    for (const T value : values) {
      bytes.replace(offset, sizeof value, bytes_from(value, big_endian));
      offset += sizeof value;
    }
  }
};

/// An int16 CT image in the explicit little-endian syntax.
struct DicomSample {
  enum Tag : std::uint32_t {
    image_type = 0x0008'0008,
    storage_class = 0x0008'0016,
    instance_uid = 0x0008'0018,
    description = 0x0008'103E,
    thickness = 0x0018'0050,
    series_uid = 0x0020'000E,
    instance = 0x0020'0013,
    position = 0x0020'0032,
    orientation = 0x0020'0037,
    plane_position = 0x0020'9113,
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
    is_signed = 0x0028'0103,
    intercept = 0x0028'1052,
    slope = 0x0028'1053,
    pixel_measures = 0x0028'9110,
    shared_groups = 0x5200'9229,
    frame_groups = 0x5200'9230,
    pixels = 0x7FE0'0010
  };

  std::string syntax = "1.2.840.10008.1.2.1";
  std::map<std::uint32_t, std::string> elements;

  DicomSample(int width, int height, const std::string& values) {
    set(storage_class, "UI", "1.2.840.10008.5.1.4.1.1.2");
    set(instance_uid, "UI", "1.2.3.4");
    set(series_uid, "UI", "1.2.3");
    set(photometric, "CS", "MONOCHROME2");
    set_words({{samples, 1},
               {rows, height},
               {columns, width},
               {bits_allocated, 16},
               {bits_stored, 16},
               {high_bit, 15},
               {is_signed, 1}});
    set(pixels, "OW", values);
  }

  static std::string tag_bytes(std::uint32_t tag) { return bytes_from(tag >> 16 | tag << 16); }

  static std::string element(std::uint32_t tag, const std::string& type, std::string value) {
    const bool wide = type == "OW" || type == "OB" || type == "SQ";
    if (value.size() % 2 != 0) value += wide || type == "UI" ? '\0' : ' ';
    return tag_bytes(tag) + type +
           (wide ? std::string(2, '\0') + bytes_from<std::uint32_t>(value.size())
                 : bytes_from<std::uint16_t>(value.size())) +
           value;
  }

  static std::string item(std::string content) {
    content.resize(content.size() + content.size() % 2);
    return tag_bytes(0xFFFE'E000) + bytes_from<std::uint32_t>(content.size()) + content;
  }

  void set(Tag tag, const std::string& type, const std::string& value) {
    elements[tag] = element(tag, type, value);
  }

  void set_words(const std::map<Tag, int>& words) {
    for (const auto& [tag, word] : words) set(tag, "US", bytes_from<std::uint16_t>(word));
  }

  /// With an empty table of frames.
  void encapsulate(const std::string& new_syntax, const std::vector<std::string>& fragments) {
    syntax = new_syntax;
    std::string& value = elements[pixels];
    value = tag_bytes(pixels) + "OB" + std::string(2, '\0') + std::string(4, '\xFF') + item("");
    for (const std::string& fragment : fragments) value += item(fragment);
    value += tag_bytes(0xFFFE'E0DD) + std::string(4, '\0');
  }

  [[nodiscard]] std::string bytes() const {
    const std::string meta = element(0x0002'0010, "UI", syntax);
    std::string file = std::string(128, '\0') + "DICM" +
                       element(0x0002'0000, "UL", bytes_from<std::uint32_t>(meta.size())) + meta;
    for (const auto& [tag, value] : elements) file += value;
    return file;
  }
};

/// A little-endian TIFF of uint16 pages: the pixels, the directories and last the description.
inline std::string tiff_sample(std::uint32_t width, std::uint32_t height, std::uint32_t pages,
                               const std::string& pixels, const std::string& description = "") {
  constexpr std::uint16_t text = 2, word = 3, number = 4, entries = 9;
  constexpr std::uint32_t directory_bytes = 2 + 12 * entries + 4;
  const std::uint32_t page_bytes = 2 * width * height;
  const std::uint32_t first = 8 + pixels.size();
  std::string file = std::string("II*\0", 4) + bytes_from(first) + pixels;
  const auto entry = [&](std::uint16_t tag, std::uint16_t type, std::uint32_t value,
                         std::uint32_t count = 1) {
    file += bytes_from(tag) + bytes_from(type) + bytes_from(count) + bytes_from(value);
  };
  for (std::uint32_t page = 0; page < pages; ++page) {
    file += bytes_from(entries);
    entry(256, number, width);
    entry(257, number, height);
    entry(258, word, 16);  // bits
    entry(259, word, 1);   // no compression
    entry(262, word, 1);   // zero is black
    entry(270, text, description.empty() ? 0 : first + pages * directory_bytes,
          description.size() + 1);
    entry(273, number, 8 + page * page_bytes);
    entry(278, number, height);  // rows a strip
    entry(279, number, page_bytes);
    file += bytes_from(page + 1 < pages ? first + (page + 1) * directory_bytes : 0);
  }
  return description.empty() ? file : file + description + '\0';
}

}  // namespace weft::test
