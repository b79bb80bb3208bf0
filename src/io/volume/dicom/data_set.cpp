#include "io/volume/dicom/data_set.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/volume/header_text.h"

namespace weft::dicom {
namespace {

[[noreturn]] void reject(const DataSet& set, Tag tag, std::size_t frame,
                         std::string_view expected) {
  const auto number = static_cast<std::uint32_t>(tag);
  fail("{}: attribute ({:04X},{:04X}) is {}, but must be {}", set.path, number >> 16,
       number & 0xFFFF, excerpt(set.text(tag, frame)), expected);
}

}  // namespace

std::string_view DataSet::text(Tag tag, std::size_t frame) const {
  if (frame < per_frame.size())
    if (const auto own = per_frame[frame].find(tag); own != per_frame[frame].end())
      return own->second;
  const auto shared = attributes.find(tag);
  return shared == attributes.end() ? std::string_view{} : shared->second;
}

std::vector<double> DataSet::numbers(Tag tag, std::size_t least, std::size_t frame) const {
  std::vector<double> values;
  for (const std::string_view word : words_of(text(tag, frame), "\\ "))
    values.push_back(number_in<double>(word).value_or(std::nan("")));
  if (!values.empty() && (values.size() < least ||
                          !std::ranges::all_of(values, [](double v) { return std::isfinite(v); })))
    reject(*this, tag, frame, least == 1 ? "a number" : fmt::format("{} numbers", least));
  return values;
}

double DataSet::number_or(Tag tag, double absent, std::size_t frame) const {
  const std::vector<double> values = numbers(tag, 1, frame);
  return values.empty() ? absent : values[0];
}

int DataSet::integer_or(Tag tag, int absent) const {
  if (text(tag).empty()) return absent;
  const auto number = number_in<int>(text(tag));
  if (!number) reject(*this, tag, 0, "a whole number");
  return *number;
}

}  // namespace weft::dicom
