#include <initializer_list>

#include "core/error.h"
#include "core/names.h"
#include "io/volume/file_names.h"
#include "io/volume/header_text.h"
#include "io/volume/stored_array.h"
#include "io/volume/volume_readers.h"

namespace weft {
namespace {

constexpr std::string_view data_field = "ElementDataFile";

/// The data's place is the last field.
HeaderFields read_metaimage_fields(const std::string& path, HeaderLines& lines) {
  HeaderFields fields(path);
  while (const auto line = lines.next()) {
    if (line->empty() || line->starts_with('#') || line->starts_with("//")) continue;
    const std::size_t sign = line->find_first_of("=:");
    if (sign == std::string_view::npos)
      fail("{}: {} is not a MetaImage field such as 'NDims = 3'", path, excerpt(*line));
    fields.add(line->substr(0, sign), line->substr(sign + 1));
    if (fields.has(data_field)) break;
  }
  return fields;
}

bool flag_or(const HeaderFields& fields, std::string_view name, bool absent) {
  if (!fields.has(name)) return absent;
  const std::string text = lower_case(fields.text(name));
  if (text == "true" || text == "t" || text == "1") return true;
  if (text == "false" || text == "f" || text == "0") return false;
  fields.reject(name, "True or False");
}

/// The numbers of the first of `synonyms` in the header; empty if there is none.
std::vector<double> numbers_of_any(const HeaderFields& fields,
                                   std::initializer_list<std::string_view> synonyms,
                                   std::size_t count) {
  for (const std::string_view name : synonyms)
    if (fields.has(name)) return fields.numbers(name, count);
  return {};
}

ValueType element_type(const HeaderFields& fields) {
  using enum ValueType;
  // MET_LONG has four bytes on every platform.
  constexpr std::pair<std::string_view, ValueType> types[]{
      {"met_uchar", uint8},       {"met_char", int8},       {"met_ushort", uint16},
      {"met_short", int16},       {"met_uint", uint32},     {"met_int", int32},
      {"met_ulong", uint32},      {"met_long", int32},      {"met_float", float32},
      {"met_ulong_long", uint64}, {"met_long_long", int64}, {"met_double", float64}};
  std::string name = lower_case(fields.text("ElementType"));
  if (name.ends_with("_array")) name.erase(name.rfind('_'));
  for (const auto& [known, type] : types)
    if (name == known) return type;
  fields.reject("ElementType", "a number type such as MET_UCHAR, MET_SHORT or MET_FLOAT");
}

ArrayMeaning metaimage_meaning(const HeaderFields& fields, std::size_t dimensions) {
  auto spacing = numbers_of_any(fields, {"ElementSpacing", "ElementSize"}, dimensions);
  auto origin = numbers_of_any(fields, {"Origin", "Offset", "Position"}, dimensions);
  const auto directions = numbers_of_any(fields, {"TransformMatrix", "Rotation", "Orientation"},
                                         dimensions * dimensions);
  spacing.resize(4, 1);
  origin.resize(4, 0);
  ArrayMeaning meaning{"MetaImage"};
  const int spatial = std::min(static_cast<int>(dimensions), 3);
  for (int axis = 0; axis < spatial; ++axis) {
    Vec3& direction = meaning.to_world.axes[axis];
    for (int along = 0; along < spatial && !directions.empty(); ++along)
      direction[along] = directions[axis * dimensions + along];
    direction = direction * spacing[axis];
    meaning.to_world.origin[axis] = origin[axis];
  }
  meaning.first_time = origin[3];
  meaning.time_step = spacing[3];
  if (const auto slope = numbers_of_any(fields, {"ElementToIntensityFunctionSlope"}, 1);
      !slope.empty())
    meaning.slope = slope[0];
  if (const auto offset = numbers_of_any(fields, {"ElementToIntensityFunctionOffset"}, 1);
      !offset.empty())
    meaning.intercept = offset[0];
  return meaning;
}

std::vector<ArrayPiece> metaimage_pieces(const HeaderFields& fields, HeaderLines& lines,
                                         const StoredArray& array) {
  const std::string& path = fields.path();
  const std::int64_t skip = fields.integer_or("HeaderSize", 0);
  if (skip < (array.encoding == Encoding::raw ? ArrayPiece::at_end : 0))
    fields.reject("HeaderSize", "0 or more, or -1 for uncompressed binary data");

  const std::string& place = fields.text(data_field);
  const std::string lower = lower_case(place);
  if (lower.empty()) fields.reject(data_field, "LOCAL, LIST or a file's name");
  if (lower == "local")
    return {{path, skip != 0 ? skip : static_cast<std::int64_t>(lines.offset())}};

  std::vector<ArrayPiece> pieces;
  const auto words = words_of(lower);
  if (words[0] == "list" && (words.size() == 1 || words[1].size() <= 2)) {
    for (const std::string& name : lines.rest()) pieces.push_back({file_beside(path, name), skip});
    return pieces;
  }
  for (std::string& file : numbered_files(path, place, array.axes.back().size))
    pieces.push_back({std::move(file), skip});
  if (pieces.empty()) pieces.push_back({file_beside(path, place), skip});
  return pieces;
}

}  // namespace

Source open_metaimage(const DataSpec& spec) {
  HeaderLines lines(spec.path);
  const HeaderFields fields = read_metaimage_fields(spec.path, lines);
  if (fields.has("ObjectType") && lower_case(fields.text("ObjectType")) != "image")
    fields.reject("ObjectType", "Image");
  const std::size_t dimensions = fields.sizes("NDims", 1)[0];
  if (dimensions > 4) fields.reject("NDims", "at most 4");

  StoredArray array;
  array.axes.push_back({ArrayAxis::component, fields.integer_or("ElementNumberOfChannels", 1)});
  constexpr std::array roles{ArrayAxis::x, ArrayAxis::y, ArrayAxis::z, ArrayAxis::time};
  for (const std::int64_t size : fields.sizes("DimSize", dimensions))
    array.axes.push_back({roles[array.axes.size() - 1], size});
  array.type = element_type(fields);
  array.big_endian =
      flag_or(fields, "BinaryDataByteOrderMSB", flag_or(fields, "ElementByteOrderMSB", false));
  if (flag_or(fields, "CompressedData", false))
    array.encoding = Encoding::deflate;
  else if (!flag_or(fields, "BinaryData", true))
    array.encoding = Encoding::text;
  array.pieces = metaimage_pieces(fields, lines, array);
  return open_array(spec.path, std::move(array), metaimage_meaning(fields, dimensions));
}

}  // namespace weft
