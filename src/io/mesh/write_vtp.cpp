#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/mesh/arrays.h"
#include "io/mesh/geometry_formats.h"
#include "io/mesh/write_geometry.h"
#include "io/vtk/vtk_types.h"

namespace weft {
namespace {

/// The length of the UTF-8 character beyond ASCII that `text` starts with, or 0.
std::size_t utf8_length(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text[0]);
  const std::size_t length = std::countl_one(lead);
  if (lead < 0xC2 || lead > 0xF4 || length > text.size()) return 0;
  const auto continues = [](char c) { return (c & 0xC0) == 0x80; };
  return std::ranges::all_of(text.substr(1, length - 1), continues) ? length : 0;
}

/// Names from older formats may be Latin-1, or hold what XML forbids.
std::string escaped(std::string_view name) {
  std::string text;
  while (!name.empty()) {
    const auto c = static_cast<std::uint8_t>(name[0]);
    const std::size_t length = utf8_length(name);
    if (c < ' ' && c != '\t' && c != '\n' && c != '\r')
      text += '_';
    else if (length == 0 && (c < ' ' || c > '~' || c == '&' || c == '<' || c == '>' || c == '"'))
      text += fmt::format("&#{};", c);
    else
      text += name.substr(0, std::max<std::size_t>(length, 1));
    name.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

using Bytes = std::span<const std::byte>;

/// The first segment of each line, and the end of the last.
std::vector<std::uint32_t> line_starts(const WorldGeometry& geometry) {
  const auto numbers = std::ranges::find_if(geometry.fields, [](const Field& field) {
    return field.info.name == polyline_field && field.info.association == Association::cell;
  });
  const auto continues = [&](std::size_t segment) {
    if (numbers == geometry.fields.end() ||
        geometry.lines[2 * segment - 1] != geometry.lines[2 * segment])
      return false;
    return with_type(numbers->info.type, [&]<class T>(T) {
      const T* number = numbers->as<T>() + geometry.triangle_count() + segment;
      return number[-1] == number[0];
    });
  };
  std::vector<std::uint32_t> starts{0};
  for (std::size_t segment = 1; segment <= geometry.line_count(); ++segment)
    if (segment == geometry.line_count() || !continues(segment)) starts.push_back(segment);
  return starts;
}

/// Collects the XML and the arrays that are appended to it, raw.
class VtpWriter {
 public:
  explicit VtpWriter(const WorldGeometry& geometry)
      : geometry_(geometry), line_starts_(line_starts(geometry)) {}

  void write(OutputFile& file) {
    xml_ = fmt::format(
        "<?xml version=\"1.0\"?>\n"
        "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"LittleEndian\" "
        "header_type=\"UInt64\">\n  <PolyData>\n"
        "    <Piece NumberOfPoints=\"{}\" NumberOfVerts=\"{}\" NumberOfLines=\"{}\" "
        "NumberOfStrips=\"0\" NumberOfPolys=\"{}\">\n",
        geometry_.positions.size(), geometry_.points.size(), line_count(),
        geometry_.triangle_count());
    add_attributes("PointData", Association::point, geometry_.normals, geometry_.vertex_colors);
    add_attributes("CellData", Association::cell, {}, geometry_.primitive_colors);
    add_points();
    add_cells("Verts", geometry_.points.span(), geometry_.points.size(),
              [](std::size_t cell) { return cell + 1; });
    add_lines();
    add_cells("Polys", geometry_.triangles.span(), geometry_.triangle_count(),
              [](std::size_t cell) { return 3 * (cell + 1); });

    file.write(xml_ + "    </Piece>\n  </PolyData>\n  <AppendedData encoding=\"raw\">\n_");
    for (const Bytes bytes : appended_) file.write(bytes);
    file.write("\n  </AppendedData>\n</VTKFile>\n");
  }

 private:
  [[nodiscard]] std::size_t line_count() const { return line_starts_.size() - 1; }

  template <class T, class ValueAt>
  Bytes computed(std::size_t count, const ValueAt& value_at) {
    Buffer<std::byte>& bytes = owned_.emplace_back(count * sizeof(T));
    for_each_index(count,
                   [&](std::size_t i) { reinterpret_cast<T*>(bytes.data())[i] = value_at(i); });
    return bytes.span();
  }

  void add_array(const FieldInfo& info, Bytes values) {
    xml_ += fmt::format(
        "        <DataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\" format=\"appended\" "
        "offset=\"{}\"/>\n",
        xml_type_names[static_cast<int>(info.type)], escaped(info.name), info.components, offset_);
    const std::vector<Bytes> parts = info.association == Association::point
                                         ? std::vector{values}
                                         : of_cells(values, info.bytes_per_element());
    std::uint64_t size = 0;
    for (const Bytes part : parts) size += part.size();
    appended_.push_back(computed<std::uint64_t>(1, [&](std::size_t) { return size; }));
    appended_.insert(appended_.end(), parts.begin(), parts.end());
    offset_ += sizeof size + size;
  }

  /// VTK has its cells in the opposite order of kinds. A line has the value of its first segment.
  std::vector<Bytes> of_cells(Bytes values, std::size_t width) {
    const std::size_t triangles = geometry_.triangle_count() * width;
    const Bytes lines = computed<std::byte>(line_count() * width, [&](std::size_t i) {
      return values[triangles + line_starts_[i / width] * width + i % width];
    });
    return {values.subspan(triangles + geometry_.line_count() * width), lines,
            values.first(triangles)};
  }

  /// Normals and colours replace a field of their name, which is what they were read from.
  void add_attributes(const char* tag, Association association, const Buffer<Vec3f>& normals,
                      const Buffer<Rgba8>& colors) {
    xml_ += fmt::format("      <{}{}{}>\n", tag, colors.empty() ? "" : " Scalars=\"RGBA\"",
                        normals.empty() ? "" : " Normals=\"Normals\"");
    for (const Field& field : geometry_.fields) {
      FieldInfo info = field.info;
      if (info.association != association) continue;
      const bool as_normals = info.name == "Normals" && !normals.empty();
      const bool as_colors = info.name == "RGBA" && !colors.empty();
      if ((as_normals && info.components == 3) || (as_colors && info.components == 4)) continue;
      if (as_normals || as_colors) info.name += "_field";
      add_array(info, field.values.span());
    }
    if (!normals.empty())
      add_array({"Normals", association, 3, ValueType::float32}, std::as_bytes(normals.span()));
    if (!colors.empty())
      add_array({"RGBA", association, 4, ValueType::uint8}, std::as_bytes(colors.span()));
    xml_ += fmt::format("      </{}>\n", tag);
  }

  void add_points() {
    const std::span<const Vec3> positions = geometry_.positions.span();
    xml_ += "      <Points>\n";
    if (geometry_.needs_doubles)
      add_array({"Points", Association::point, 3, ValueType::float64}, std::as_bytes(positions));
    else
      add_array({"Points", Association::point, 3, ValueType::float32},
                computed<Vec3f>(positions.size(),
                                [&](std::size_t i) { return vector_cast<float>(positions[i]); }));
    xml_ += "      </Points>\n";
  }

  void add_lines() {
    for (std::size_t line = 0; line < line_count(); ++line) {
      line_points_.push_back(geometry_.lines[2 * std::size_t{line_starts_[line]}]);
      for (std::size_t segment = line_starts_[line]; segment < line_starts_[line + 1]; ++segment)
        line_points_.push_back(geometry_.lines[2 * segment + 1]);
    }
    add_cells("Lines", line_points_, line_count(),
              [&](std::size_t line) { return line_starts_[line + 1] + line + 1; });
  }

  template <class EndOf>
  void add_cells(const char* tag, std::span<const std::uint32_t> corners, std::size_t count,
                 const EndOf& end_of) {
    if (corners.empty()) return;
    // Int32 is what every reader takes, and has the same bits while the numbers fit.
    const bool small = std::max(corners.size(), geometry_.positions.size()) <= INT32_MAX;
    const ValueType type = small ? ValueType::int32 : ValueType::uint32;
    xml_ += fmt::format("      <{}>\n", tag);
    add_array({"connectivity", Association::point, 1, type}, std::as_bytes(corners));
    add_array({"offsets", Association::point, 1, type}, computed<std::uint32_t>(count, end_of));
    xml_ += fmt::format("      </{}>\n", tag);
  }

  const WorldGeometry& geometry_;
  std::vector<std::uint32_t> line_starts_, line_points_;
  std::string xml_;
  std::vector<Bytes> appended_;
  std::vector<Buffer<std::byte>> owned_;
  std::uint64_t offset_ = 0;
};

}  // namespace

void write_vtp(const WorldGeometry& geometry, OutputFile& file) { VtpWriter(geometry).write(file); }

}  // namespace weft
