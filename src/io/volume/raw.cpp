#include <filesystem>

#include "core/error.h"
#include "core/names.h"
#include "io/volume/file_names.h"
#include "io/volume/header_text.h"
#include "io/volume/stored_array.h"
#include "io/volume/volume_readers.h"

namespace weft {
namespace {

using Dimensions = std::array<std::int64_t, 3>;

std::optional<Dimensions> dimensions_in(std::string_view word) {
  const auto parts = words_of(word, "x");
  if (parts.size() != 3) return std::nullopt;
  Dimensions dimensions{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto size = number_in<std::int64_t>(parts[axis]);
    if (!size) return std::nullopt;
    dimensions[axis] = *size;
  }
  return dimensions;
}

/// Fills the spec's gaps from a name such as foot_256x256x256_uint8.raw.
DataSpec completed_from_name(DataSpec spec) {
  const std::string name = lower_case(std::filesystem::path(spec.path).filename().native());
  for (const std::string_view word : words_of(name, "_-. ")) {
    if (!spec.dimensions) spec.dimensions = dimensions_in(word);
    if (spec.type.empty() && value_type_named(word)) spec.type = word;
  }
  return spec;
}

[[noreturn]] void fail_without_dimensions(const std::string& path) {
  const std::string stem = std::filesystem::path(path).replace_extension();
  for (const std::string_view extension : {".mhd", ".nhdr"})
    if (const auto header = file_with_extension(stem, extension))
      fail("{} holds values without their dimensions\n  Open its header instead: {}", path,
           *header);
  fail(
      "{} holds values without their dimensions\n  Give them, as in --dimensions 256x256x128 "
      "--type uint16.",
      path);
}

/// Advice on the types of which `values` take exactly `bytes`; empty if there are none.
std::string fitting_types(std::int64_t values, std::int64_t bytes) {
  switch (bytes % values == 0 ? bytes / values : 0) {
    case 1: return "\n  The size fits uint8: try --type uint8.";
    case 2: return "\n  The size fits uint16 or int16: try --type uint16.";
    case 4: return "\n  The size fits float32, int32 or uint32: try --type float32.";
    case 8: return "\n  The size fits float64, int64 or uint64: try --type float64.";
    default: return {};
  }
}

ValueType type_for(const DataSpec& spec, std::int64_t values, std::int64_t bytes) {
  if (spec.type.empty()) {
    if (bytes > values && !fitting_types(values, bytes).empty())
      fail("{} holds values of an unknown type{}", spec.path, fitting_types(values, bytes));
    return ValueType::uint8;
  }
  if (const auto type = value_type_named(spec.type)) return *type;
  std::vector<std::string> known;
  for (int type = 0; type <= static_cast<int>(ValueType::float64); ++type)
    known.emplace_back(name_of(static_cast<ValueType>(type)));
  fail_usage("unknown type '{}' for {}{}", spec.type, spec.path, suggest(spec.type, known));
}

}  // namespace

Source open_raw(const DataSpec& given) {
  const DataSpec spec = completed_from_name(given);
  if (!spec.dimensions) fail_without_dimensions(spec.path);
  if (spec.offset < 0) fail_usage("the offset into {} must not be negative", spec.path);
  const auto [nx, ny, nz] = *spec.dimensions;
  StoredArray array{{{ArrayAxis::x, nx}, {ArrayAxis::y, ny}, {ArrayAxis::z, nz}}};
  array.big_endian = spec.big_endian;
  array.pieces = {{spec.path, spec.offset}};

  const auto size = static_cast<std::int64_t>(InputFile(spec.path).size());
  const std::int64_t held = std::max<std::int64_t>(size - spec.offset, 0);
  const std::int64_t values = array.checked_bytes(spec.path);
  array.type = type_for(spec, values, held);
  // Spare bytes are refused too: they are the only sign of wrong dimensions.
  if (const std::int64_t needed = array.checked_bytes(spec.path); held != needed) {
    std::string advice = fitting_types(values, held);
    if (advice.empty() && size > needed)
      advice = fmt::format("\n  If a header comes first, try --offset {}.", size - needed);
    fail("{} holds {} bytes{}, but {} needs {}{}", spec.path, held,
         spec.offset > 0 ? " after the offset" : "", array.description(), needed, advice);
  }
  return open_array(spec.path, std::move(array), {"raw"});
}

}  // namespace weft
