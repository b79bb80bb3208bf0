#include "io/vtk/legacy_file.h"

#include <algorithm>
#include <charconv>

#include "core/error.h"
#include "core/names.h"

namespace weft {
namespace {

struct Preamble {
  bool binary = false;
  std::string kind;
};

Preamble read_preamble(TextCursor& text) {
  text.more();
  text.line();
  // Files typed by hand have blank lines around the title, or none at all.
  const auto at_encoding = [](TextCursor ahead) {
    return (ahead.accept("ascii") || ahead.accept("binary")) && ahead.accept("dataset");
  };
  if (!at_encoding(text) && text.more()) text.line();
  const bool binary = text.accept("binary");
  if (!binary && !text.accept("ascii")) text.fail_expecting("'ASCII' or 'BINARY'");
  if (text.accept("field")) return {binary, "field"};
  if (!text.accept("dataset")) text.fail_expecting("'DATASET'");
  const std::string kind = lower_case(text.word());
  if (text.rest().empty()) text.fail_expecting("the data set");
  return {binary, kind};
}

/// VTK writes blanks and other awkward characters as %20 and so on.
std::string decoded_name(std::string_view word) {
  std::string name;
  for (std::size_t i = 0; i < word.size(); ++i) {
    std::uint8_t code = 0;
    const char* digits = word.data() + i + 1;
    const bool escape = word[i] == '%' && i + 2 < word.size() &&
                        std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    name += escape ? static_cast<char>(code) : word[i];
    if (escape) i += 2;
  }
  return name;
}

std::optional<ValueType> legacy_type(std::string_view name) {
  using enum ValueType;
  // Binary files hold vtkIdType in 32 bits, whatever the writer had in memory.
  static constexpr std::pair<std::string_view, ValueType> c_names[]{
      {"bit", uint8},   {"unsigned_char", uint8},   {"char", int8},      {"signed_char", int8},
      {"short", int16}, {"unsigned_short", uint16}, {"int", int32},      {"unsigned_int", uint32},
      {"long", int64},  {"unsigned_long", uint64},  {"vtkidtype", int32}};
  for (const auto& [c_name, type] : c_names)
    if (name == c_name) return type;
  return value_type_named(name.starts_with("vtktype") ? name.substr(7) : name);
}

class LegacyParser {
 public:
  explicit LegacyParser(InputFile& file)
      : text_(file),
        preamble_(read_preamble(text_)),
        kind_(vtk_kind_named(preamble_.kind, file.path())) {}

  VtkDataSet parse() {
    // DOS programs end a file with Ctrl-Z, and others pad it with zeros.
    while (text_.more() && text_.rest().find_first_not_of({"\x1A\0\r\n", 4}) != std::string::npos)
      if (!read_geometry() && !read_attribute()) text_.fail_expecting("a VTK keyword");
    check_geometry();
    if (piece_.point_count() == 0 && piece_.cell_count() > 0)
      fail("{} is damaged: it has cells but no points", text_.path());
    VtkDataSet data{kind_, "legacy VTK", {}, {}, piece_.extent, Affine::scaling(spacing_, origin_)};
    if (piece_.point_count() > 0) data.pieces.push_back(std::move(piece_));
    return data;
  }

 private:
  void check_geometry() const {
    const auto need = [&](bool present, std::string_view what) {
      if (!present) fail("{} is cut short or damaged: it has no {}", text_.path(), what);
    };
    const auto need_count = [&](std::uint64_t found, std::uint64_t needed, std::string_view what) {
      need(found > 0 || needed == 0, what);
      if (found != needed)
        fail("{} is damaged: it has {} {}, but needs {}", text_.path(), found, what, needed);
    };
    need(has_extent_ || !has_extent(kind_), "DIMENSIONS");
    if (kind_ == VtkKind::rectilinear)
      for (int axis = 0; axis < 3; ++axis)
        need_count(piece_.axes[axis].count, piece_.extent.size()[axis],
                   fmt::format("{}_COORDINATES", "XYZ"[axis]));
    if (kind_ >= VtkKind::curvilinear) need(piece_.points.info.components == 3, "POINTS");
    if (kind_ == VtkKind::curvilinear)
      need_count(piece_.points.count / 3, piece_.extent.count(), "POINTS");
    if (kind_ != VtkKind::unstructured) return;
    need_count(piece_.types.count, piece_.cell_count(), "CELL_TYPES");
    // Bare points are more likely the start of a file than a cloud.
    need(piece_.cell_count() > 0 || piece_.point_count() == 0 || association_, "CELLS");
  }

  bool read_geometry() {
    if (text_.accept("point_data")) return start_attributes(Association::point), true;
    if (text_.accept("cell_data")) return start_attributes(Association::cell), true;
    if (text_.accept("field")) return read_field_arrays(), true;
    if (text_.accept("metadata")) return pass_metadata(), true;
    if (association_) return false;
    if (has_extent(kind_) && read_dimensions()) return true;
    switch (kind_) {
      case VtkKind::image: return read_placement();
      case VtkKind::rectilinear: return read_axis();
      case VtkKind::curvilinear: return read_points() || read_counted("blanking", piece_.visible);
      case VtkKind::unstructured:
        return read_points() || read_cells("cells", piece_.cells[0]) || read_cell_types();
      default:
        return read_points() || read_cells("vertices", piece_.cells[0]) ||
               read_cells("lines", piece_.cells[1]) || read_cells("polygons", piece_.cells[2]) ||
               read_cells("triangle_strips", piece_.cells[3]);
    }
  }

  bool read_dimensions() {
    if (text_.accept("dimensions")) {
      const auto size = [&] { return static_cast<std::int64_t>(text_.count()); };
      piece_.extent = checked_extent({{0, 0, 0}, {size(), size(), size()}}, text_);
    } else if (text_.accept("extent")) {
      piece_.extent = read_extent(text_);
    } else {
      return false;
    }
    return has_extent_ = true;
  }

  bool read_placement() {
    if (text_.accept("spacing") || text_.accept("aspect_ratio")) {
      spacing_ = read_vector(text_);
    } else if (text_.accept("origin")) {
      origin_ = read_vector(text_);
    } else {
      return false;
    }
    return true;
  }

  /// The keyword is followed by a number of tuples and a type.
  bool read_counted(const char* keyword, StoredValues& values, int components = 1) {
    if (!text_.accept(keyword)) return false;
    const std::uint64_t tuples = text_.count();
    values = read_values(keyword, read_type(), components, tuples);
    return true;
  }

  bool read_points() { return read_counted("points", piece_.points, 3); }

  bool read_axis() {
    return read_counted("x_coordinates", piece_.axes[0]) ||
           read_counted("y_coordinates", piece_.axes[1]) ||
           read_counted("z_coordinates", piece_.axes[2]);
  }

  bool read_cell_types() {
    if (!text_.accept("cell_types")) return false;
    piece_.types = read_values("CELL_TYPES", "int", 1, text_.count());
    return true;
  }

  bool read_cells(const char* keyword, StoredCells& cells) {
    if (!text_.accept(keyword)) return false;
    if (cells.count > 0) text_.fail_here("these cells were given before");
    cells = read_cells();
    return true;
  }

  StoredCells read_cells() {
    const std::uint64_t count = text_.count(), size = text_.count();
    if (!text_.accept("offsets")) return {count, read_values("cells", "int", 1, size)};
    StoredValues offsets = read_values("OFFSETS", read_type(), 1, count);
    if (text_.accept("metadata")) pass_metadata();
    text_.expect("connectivity");
    return {std::max<std::uint64_t>(count, 1) - 1,
            read_values("CONNECTIVITY", read_type(), 1, size), std::move(offsets)};
  }

  void start_attributes(Association association) {
    association_ = association;
    check_tuples(text_.count());
  }

  void check_tuples(std::uint64_t tuples) const {
    const Association association = association_.value_or(Association::point);
    if (tuples != piece_.count(association))
      text_.fail_here(fmt::format("it gives values for {} {}, but there are {}", tuples,
                                  association == Association::point ? "points" : "cells",
                                  piece_.count(association)));
  }

  bool read_attribute() {
    if (!association_) return false;
    const std::uint64_t tuples = piece_.count(*association_);
    static constexpr std::pair<std::string_view, int> fixed_widths[]{
        {"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
        {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
    for (const auto& [keyword, components] : fixed_widths) {
      if (!text_.accept(keyword)) continue;
      const std::string name = decoded_name(text_.word());
      read_array(name, read_type(), components, tuples,
                 keyword == "normals" ? StoredField::normals : StoredField::plain);
      return true;
    }
    if (text_.accept("scalars")) {
      read_scalars(tuples);
    } else if (text_.accept("color_scalars")) {
      const std::string name = decoded_name(text_.word());
      read_array(name, "unsigned_char", read_components(text_), tuples, StoredField::scalars);
      piece_.fields.back().values.unit_colors = !preamble_.binary;
    } else if (text_.accept("texture_coordinates")) {
      const std::string name = decoded_name(text_.word());
      const int components = read_components(text_);
      read_array(name, read_type(), components, tuples, StoredField::plain);
    } else if (text_.accept("lookup_table")) {
      text_.word();
      read_values("LOOKUP_TABLE", "unsigned_char", 4, text_.count());
    } else {
      return false;
    }
    return true;
  }

  void read_scalars(std::uint64_t tuples) {
    const std::string name = decoded_name(text_.word()), type = read_type();
    TextCursor rest_of_line = text_.over(TextCursor(text_).line());
    const bool has_width = rest_of_line.more() && !rest_of_line.accept("lookup_table");
    const int components = has_width ? read_components(text_) : 1;
    if (text_.accept("lookup_table")) text_.word();
    read_array(name, type, components, tuples, StoredField::scalars);
  }

  /// Before POINT_DATA or CELL_DATA, these describe the data set as a whole and are passed over.
  void read_field_arrays() {
    text_.word();
    for (std::uint64_t left = text_.count(); left > 0; --left) {
      if (text_.accept("null_array")) continue;
      const std::string name = decoded_name(text_.word());
      const int components = association_ ? read_components(text_) : read_any_components();
      const std::uint64_t tuples = text_.count();
      if (association_) check_tuples(tuples);
      read_array(name, read_type(), components, tuples, StoredField::plain);
      if (text_.accept("metadata")) pass_metadata();
    }
  }

  int read_any_components() { return text_.accept("0") ? 0 : read_components(text_); }

  std::string read_type() {
    if (!text_.more()) text_.fail_expecting("a type");
    return lower_case(text_.word());
  }

  void read_array(const std::string& name, const std::string& type, int components,
                  std::uint64_t tuples, StoredField::Role role) {
    last_components_ = components;
    if (type == "string" || type == "utf8_string" || type == "variant")
      return pass_strings(tuples * components, preamble_.binary && type != "variant");
    StoredValues values = read_values(name, type, components, tuples);
    if (association_) piece_.add_field(std::move(values), *association_, role);
  }

  StoredValues read_values(const std::string& name, const std::string& type_name, int components,
                           std::uint64_t tuples) {
    const std::optional<ValueType> type = legacy_type(type_name);
    if (!type) text_.fail_here(fmt::format("{} is not a VTK type", excerpt(type_name)));
    last_components_ = components;
    const std::uint64_t count = tuples * components;
    StoredValues values{{name, Association::point, components, *type}, count};
    if (!preamble_.binary) {
      if (type_name == "vtkidtype") values.info.type = ValueType::int64;
      index_text(text_, count, values);
      if (values.count < count)
        fail("{} is cut short: it holds {} of the {} values of {}", text_.path(), values.count,
             count, excerpt(name));
      return values;
    }
    text_.line();
    values.big_endian = true;
    values.packed_bits = type_name == "bit";
    values.bytes.begin = text_.offset();
    text_.bytes(values.decoded_bytes(), 1);
    values.bytes.end = text_.offset();
    return values;
  }

  /// In binary, the top two bits of a length say whether it has 8, 4, 2 or 1 bytes.
  void pass_strings(std::uint64_t count, bool binary) {
    text_.line();
    for (; count > 0; --count) {
      if (text_.rest().empty()) text_.fail_expecting("a string");
      if (!binary) {
        text_.line();
        continue;
      }
      const auto lead = static_cast<std::uint8_t>(text_.bytes(1, 1)[0]);
      std::uint64_t length = lead & 63;
      for (const char byte : text_.bytes((8 >> (lead >> 6)) - 1, 1))
        length = length << 8 | static_cast<std::uint8_t>(byte);
      text_.bytes(length, 1);
    }
  }

  /// A blank line ends it, but the name of a component may be blank too.
  void pass_metadata() {
    text_.line();
    for (std::string_view line; !(line = trimmed(text_.line())).empty();)
      if (is_keyword(line, "component_names"))
        for (int name = 0; name < last_components_; ++name) text_.line();
  }

  TextCursor text_;
  Preamble preamble_;
  VtkKind kind_;
  VtkPiece piece_;
  bool has_extent_ = false;
  Vec3 spacing_{1, 1, 1}, origin_{0, 0, 0};
  std::optional<Association> association_;
  int last_components_ = 0;
};

}  // namespace

bool is_legacy_vtk(InputFile& file) {
  TextCursor text(file);
  return text.more() && text.accept('#') && text.accept("vtk");
}

std::string legacy_vtk_kind(InputFile& file) {
  TextCursor text(file);
  return read_preamble(text).kind;
}

VtkDataSet describe_legacy_vtk(InputFile& file) { return LegacyParser(file).parse(); }

}  // namespace weft
