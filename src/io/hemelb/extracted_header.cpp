#include "io/hemelb/extracted_header.h"

#include <algorithm>
#include <array>

#include "io/hemelb/xdr.h"
#include "weft/text.h"

namespace weft::hemelb {
namespace {

constexpr std::size_t main_header_bytes = 60;
constexpr std::uint32_t most_fields = 1024, most_components = 1024;
/// Beyond this, doubles do not tell steps apart.
constexpr std::uint64_t last_step = std::uint64_t{1} << 53;

/// By their codes in version 5.
constexpr std::array coded_types{ValueType::float32, ValueType::float64, ValueType::int32,
                                 ValueType::uint32,  ValueType::int64,   ValueType::uint64};

double next_offset(XdrCursor& cursor, ValueType type) {
  return with_type(type, [&]<class T>(T) {
    if constexpr (sizeof(T) >= 4) return static_cast<double>(cursor.next<T>());
    return 0.0;
  });
}

ExtractedField next_field(XdrCursor& cursor, std::uint32_t version, const std::string& path) {
  ExtractedField field{{printable(cursor.text()), Association::cell}};
  FieldInfo& info = field.info;
  const std::uint32_t components = cursor.next();
  if (components == 0 || components > most_components)
    fail("{} is damaged: '{}' has {} components", path, info.name, components);
  info.components = static_cast<int>(components);
  if (version == 3) info.type = ValueType::float64;
  if (version == 4) field.offsets = {cursor.next<double>()};
  if (version == 5) {
    const std::uint32_t code = cursor.next(), offsets = cursor.next();
    if (code >= coded_types.size())
      fail("{} is damaged: '{}' has the unknown type code {}", path, info.name, code);
    if (offsets > 1 && offsets != components)
      fail("{} is damaged: '{}' has {} offsets for {} components", path, info.name, offsets,
           components);
    info.type = coded_types[code];
    while (field.offsets.size() < offsets) field.offsets.push_back(next_offset(cursor, info.type));
  }
  const double for_all = field.offsets.empty() ? 0 : field.offsets[0];
  field.offsets.resize(components, for_all);
  return field;
}

void read_fields(const InputFile& file, std::uint32_t count, ExtractedHeader& header) {
  const std::string& path = file.path();
  const std::uint64_t bytes = header.first_record - main_header_bytes;
  if (count > most_fields) fail("{} is damaged: it claims to have {} fields", path, count);
  if (header.first_record > file.size())
    fail("{} is cut short or damaged: it holds {} bytes, but its headers alone take {}", path,
         file.size(), header.first_record);
  const std::string misfit = fmt::format(
      "{} is damaged: {} fields do not fit its field header of {} bytes", path, count, bytes);
  // Room for the longest offsets and a long name.
  if (bytes > std::uint64_t{count} * 16 * most_components) fail("{}", misfit);
  const std::string head = file.head(header.first_record);
  XdrCursor cursor(std::string_view(head).substr(main_header_bytes), misfit);
  for (std::uint32_t number = 1; number <= count; ++number) {
    ExtractedField field = next_field(cursor, header.version, path);
    std::string& name = field.info.name;
    // HemeLB lets names be left out or repeated, and each field must be within reach.
    const auto same = [&](const ExtractedField& other) { return other.info.name == name; };
    while (name.empty() || std::ranges::any_of(header.fields, same))
      name = fmt::format("{}_{}", name.empty() ? "field" : name, number);
    field.place = header.row_bytes;
    header.row_bytes += field.info.bytes_per_element();
    header.fields.push_back(std::move(field));
  }
  if (cursor.left() > 0) fail("{}", misfit);
}

void read_steps(const InputFile& file, ExtractedHeader& header) {
  for (std::uint64_t at = header.first_record;; at += header.record_bytes()) {
    header.bytes_after = file.size() - at;
    if (header.bytes_after < header.record_bytes()) return;
    std::array<std::byte, step_bytes> bytes{};
    file.read(at, bytes);
    const auto step = xdr_value<std::uint64_t>(bytes.data());
    const bool ascends = header.steps.empty() || static_cast<double>(step) > header.steps.back();
    // HemeLB's ranks write side by side, so the end of the last record can precede its start.
    if (!ascends && step == 0 && header.bytes_after == header.record_bytes()) return;
    if (!ascends || step > last_step)
      fail("{} is damaged: with {} sites a record, record {} is of step {}{}", file.path(),
           header.sites, header.steps.size() + 1, step,
           header.steps.empty() ? "" : fmt::format(", after step {}", header.steps.back()));
    header.steps.push_back(static_cast<double>(step));
  }
}

}  // namespace

ExtractedHeader read_extracted_header(const InputFile& file) {
  const std::string& path = file.path();
  const std::string head = file.head(main_header_bytes);
  const std::string cut = path + " is cut short: it ends within its header";
  XdrCursor cursor(head, cut);
  if (cursor.next() != magic || cursor.next() != extracted_magic)
    fail("{} no longer holds HemeLB's extracted properties", path);
  ExtractedHeader header{cursor.next()};
  if (header.version < 2 || header.version > 5)
    fail("{} has version {} of HemeLB's extracted properties, and weft reads 2 to 5", path,
         header.version);
  header.voxel_size = cursor.next<double>();
  for (int axis = 0; axis < 3; ++axis) header.origin[axis] = cursor.next<double>();
  header.sites = cursor.next<std::uint64_t>();
  const std::uint32_t fields = cursor.next();
  header.first_record = main_header_bytes + cursor.next();
  read_fields(file, fields, header);
  if (header.sites == 0) fail("{} holds no sites", path);
  if (header.sites > INT64_MAX / header.row_bytes)
    fail("{} is damaged: it claims to have {} sites", path, header.sites);
  read_steps(file, header);
  return header;
}

}  // namespace weft::hemelb
