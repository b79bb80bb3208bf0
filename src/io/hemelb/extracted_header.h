#pragma once

#include <string>
#include <vector>

#include "core/vec.h"
#include "data/field.h"
#include "io/input_file.h"

namespace weft::hemelb {

/// A record is a step's number, then a row for each site: three indices, then the fields.
inline constexpr std::size_t step_bytes = 8;
inline constexpr std::size_t indices_bytes = 12;

struct ExtractedField {
  FieldInfo info;
  std::size_t place = 0;        ///< In a row, in bytes.
  std::vector<double> offsets;  ///< For each component: what is added to the stored value.
};

/// What an .xtr file holds at one moment.
struct ExtractedHeader {
  std::uint32_t version = 0;
  double voxel_size = 0;
  Vec3 origin{};
  std::uint64_t sites = 0;
  std::vector<ExtractedField> fields;
  std::uint64_t first_record = 0;
  std::uint64_t row_bytes = indices_bytes;
  std::vector<double> steps;      ///< Of the whole records.
  std::uint64_t bytes_after = 0;  ///< Those: of a record that is being written, or was cut.

  [[nodiscard]] std::uint64_t record_bytes() const { return step_bytes + sites * row_bytes; }
};

[[nodiscard]] ExtractedHeader read_extracted_header(const InputFile& file);

}  // namespace weft::hemelb
