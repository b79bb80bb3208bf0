#include "io/mesh/ply_elements.h"

#include <algorithm>
#include <atomic>

#include "core/error.h"
#include "core/names.h"
#include "io/mesh/polygon_mesh.h"
#include "io/mesh/text_cursor.h"

namespace weft {
namespace {

enum class Encoding { text, little_endian, big_endian };

ValueType read_type(TextCursor& line) {
  using enum ValueType;
  static constexpr std::array<std::pair<std::string_view, ValueType>, 6> c_names{
      {{"char", int8},
       {"uchar", uint8},
       {"short", int16},
       {"ushort", uint16},
       {"int", int32},
       {"uint", uint32}}};
  const std::string_view word = line.word();
  for (const auto& [name, type] : c_names)
    if (is_keyword(word, name)) return type;
  const auto type = value_type_named(word);
  if (!type || type == int64 || type == uint64)
    line.fail_here(fmt::format("{} is not a PLY type", excerpt(word)));
  return *type;
}

PlyProperty read_property(TextCursor& line) {
  PlyProperty property;
  if (line.accept("list")) property.length_type = read_type(line);
  property.type = read_type(line);
  if (!line.more()) line.fail_expecting("the property's name");
  property.name = trimmed(line.rest());
  return property;
}

Encoding read_encoding(TextCursor& line) {
  if (line.accept("ascii")) return Encoding::text;
  if (line.accept("binary_little_endian")) return Encoding::little_endian;
  if (line.accept("binary_big_endian")) return Encoding::big_endian;
  line.fail_expecting("'ascii', 'binary_little_endian' or 'binary_big_endian'");
}

Encoding read_header(TextCursor& text, PlyFile& ply) {
  if (!text.accept("ply")) fail("{} is not PLY: it does not start with 'ply'", text.path());
  std::optional<Encoding> encoding;
  while (!text.accept("end_header")) {
    if (!text.more()) text.fail_expecting("'end_header'");
    TextCursor line = text.over(text.line());
    if (line.accept("format")) {
      encoding = read_encoding(line);
    } else if (line.accept("element")) {
      ply.elements.push_back({std::string(line.word()), line.count(), {}});
    } else if (!ply.elements.empty() && line.accept("property")) {
      ply.elements.back().properties.push_back(read_property(line));
    } else if (line.accept("comment") || line.accept("obj_info")) {
      if (line.accept("texturefile")) ply.texture_names.emplace_back(trimmed(line.rest()));
    } else if (!ply.elements.empty()) {  // Blender once began with a bare comment
      line.fail_expecting("'element', 'property' or 'end_header'");
    }
  }
  if (text.rest().empty() && encoding != Encoding::text) text.fail_expecting("a line end");
  text.line();
  if (!encoding) text.fail_here("the header has no 'format' line");
  return *encoding;
}

std::uint32_t list_length(const char* bytes, const PlyProperty& list) {
  return with_type(list.length_type.value_or(ValueType::uint8),
                   [&]<class T>(T) { return to_index(load_value<T>(bytes, list.big_endian)); });
}

/// Leaves the values where they are if each list is as long in every row as in the first.
bool map_regular_rows(TextCursor& data, PlyElement& element) {
  struct Column {
    std::size_t length_at, values_at, length;
  };
  std::vector<Column> columns;
  TextCursor row = data;
  for (const PlyProperty& property : element.properties) {
    const std::size_t length_at = row.offset() - data.offset();
    std::size_t length = 1;
    if (property.length_type)
      length = list_length(row.bytes(1, size_of(*property.length_type)).data(), property);
    columns.push_back({length_at, row.offset() - data.offset(), length});
    row.bytes(length, size_of(property.type));
  }
  const std::size_t stride = row.offset() - data.offset();
  const char* first = data.rest().data();
  std::atomic<bool> regular = true;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const PlyProperty& property = element.properties[i];
    if (!property.length_type) continue;
    if (data.rest().size() / stride < element.rows) return false;
    for_each_index(element.rows, [&](std::size_t at) {
      if (list_length(first + at * stride + columns[i].length_at, property) != columns[i].length)
        regular.store(false, std::memory_order_relaxed);
    });
  }
  if (!regular) return false;
  data.bytes(element.rows, stride);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    PlyProperty& property = element.properties[i];
    property.mapped = first + columns[i].values_at;
    property.stride = stride;
    property.per_row = columns[i].length;
    property.value_count = element.rows * property.per_row;
  }
  return true;
}

void decode_cell(TextCursor& data, bool text, PlyProperty& property) {
  std::size_t count = 1;
  if (property.length_type) {
    count = text ? data.count()
                 : list_length(data.bytes(1, size_of(*property.length_type)).data(), property);
    if (count > data.rest().size())
      fail("{} is cut short or damaged: a list of {} values does not fit in it", data.path(),
           count);
    check_mesh_size(data.path(), property.value_count + count);
    property.ends.push_back(static_cast<std::uint32_t>(property.value_count + count));
  }
  const std::size_t size = size_of(property.type), used = property.value_count * size;
  if (used + count * size > property.decoded.size())
    property.decoded.resize(used + used / 2 + count * size);
  if (text)
    data.values(property.type, count, property.decoded.data() + used);
  else if (count > 0)
    std::memcpy(property.decoded.data() + used, data.bytes(count, size).data(), count * size);
  property.value_count += count;
}

void read_rows(TextCursor& data, Encoding encoding, PlyElement& element) {
  if (element.rows == 0 || element.properties.empty()) return;
  const bool text = encoding == Encoding::text;
  for (PlyProperty& property : element.properties) {
    property.big_endian = encoding == Encoding::big_endian;
    // Text can hold more digits than the type that the header names.
    const std::string name = lower_case(property.name);
    if (text && (name == "x" || name == "y" || name == "z")) property.type = ValueType::float64;
  }
  if (!text && map_regular_rows(data, element)) return;
  for (std::size_t row = 0; row < element.rows; ++row)
    for (PlyProperty& property : element.properties) decode_cell(data, text, property);
}

bool ends_in_empty_face(const PlyElement& element) {
  if (!is_keyword(element.name, "face") || element.rows < 2) return false;
  return std::ranges::all_of(element.properties, [&](const PlyProperty& property) {
    return !property.length_type || property.value_count == 0 ||
           (!property.ends.empty() && property.ends[element.rows - 2] == property.value_count);
  });
}

}  // namespace

PlyFile read_ply_elements(InputFile& file) {
  TextCursor data(file);
  PlyFile ply;
  const Encoding encoding = read_header(data, ply);
  for (PlyElement& element : ply.elements) read_rows(data, encoding, element);
  if (data.rest().find_first_not_of({" \t\r\n\x1A\0", 6}) != std::string_view::npos)
    fail("{} is damaged: {} bytes follow the last element that its header lists", file.path(),
         data.rest().size());
  // Zeros read as short rows of empty lists, and what is left of them looks like padding.
  if (data.rest().starts_with('\0') && std::ranges::any_of(ply.elements, ends_in_empty_face))
    fail("{} is damaged: its last faces are zeros, as after a crash", file.path());
  return ply;
}

}  // namespace weft
