#pragma once

#include <vector>

#include "data/value_type.h"
#include "io/volume/dicom/codecs.h"
#include "io/volume/dicom/dicom_file.h"

namespace weft::dicom {

/// A data set that has pixels, checked against their size in the file.
class Image {
 public:
  explicit Image(DataSet set);

  [[nodiscard]] const DataSet& set() const { return set_; }
  [[nodiscard]] const FrameShape& shape() const { return shape_; }
  [[nodiscard]] ValueType type() const { return type_; }
  [[nodiscard]] std::size_t frames() const { return frames_; }

  /// The stored values of rows [first, end) of a frame, colour as RGB. They lie in `scratch`.
  [[nodiscard]] std::span<const std::byte> rows(DicomFile& file, std::size_t frame,
                                                std::size_t first, std::size_t end,
                                                std::vector<std::byte>& scratch) const;

 private:
  void check_colours();
  void check_size() const;
  void read_plain(DicomFile& file, std::size_t frame, std::size_t first,
                  std::span<std::byte> out) const;
  void decode(DicomFile& file, std::size_t frame, std::byte* out) const;
  void clear_unused_bits(std::span<std::byte> values) const;

  DataSet set_;
  FrameShape shape_;
  ValueType type_;
  std::size_t frames_;
  int bits_stored_;
  int high_bit_;
  Codec codec_ = nullptr;
  bool planar_ = false;
  bool luma_chroma_ = false;
};

}  // namespace weft::dicom
