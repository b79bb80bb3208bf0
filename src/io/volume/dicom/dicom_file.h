#pragma once

#include <memory>
#include <span>

#include "io/volume/dicom/data_set.h"

namespace weft::dicom {

/// A file as DCMTK parses it. The pixels stay on disk until asked for, unless the whole file is
/// deflated. For one thread at a time.
class DicomFile {
 public:
  explicit DicomFile(std::string path);
  ~DicomFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] DataSet data_set() const;

  /// Plain pixels, in this machine's byte order.
  void read(std::size_t offset, std::span<std::byte> out);
  [[nodiscard]] std::vector<std::uint8_t> encoded_frame(std::size_t frame);

 private:
  struct Parsed;
  std::string path_;
  std::unique_ptr<Parsed> parsed_;
};

}  // namespace weft::dicom
