#include <fmt/core.h>

#include <set>

#include "io/mesh/arrays.h"
#include "io/mesh/geometry_formats.h"

namespace weft {
namespace {

/// One element's colours and fields, which follow its other properties.
class Extras {
 public:
  Extras(const WorldGeometry& geometry, Association association)
      : colors_(association == Association::point ? geometry.vertex_colors
                                                  : geometry.primitive_colors) {
    for (const Field& field : geometry.fields)
      if (field.info.association == association) fields_.push_back(&field);
  }

  [[nodiscard]] std::string header() const {
    // By ValueType. PLY has no 64-bit integers.
    static constexpr std::array type_names{"uchar", "char",   "ushort", "short", "uint",
                                           "int",   "double", "double", "float", "double"};
    std::set<std::string> taken{"x",
                                "y",
                                "z",
                                "nx",
                                "ny",
                                "nz",
                                "red",
                                "green",
                                "blue",
                                "alpha",
                                "vertex_indices",
                                "vertex1",
                                "vertex2"};
    std::string text;
    if (!colors_.empty()) text = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    for (const Field* field : fields_)
      for (int component = 0; component < field->info.components; ++component) {
        std::string name = property_name(field->info, component);
        while (!taken.insert(name).second) name += '_';
        text +=
            fmt::format("property {} {}\n", type_names[static_cast<int>(field->info.type)], name);
      }
    return text;
  }

  void append(std::size_t element, std::string& bytes) const {
    if (!colors_.empty()) bytes.append(reinterpret_cast<const char*>(&colors_[element]), 3);
    for (const Field* field : fields_) {
      const std::size_t size = field->info.bytes_per_element();
      const char* values = field->as<char>() + element * size;
      const ValueType type = field->info.type;
      if (type != ValueType::int64 && type != ValueType::uint64) {
        bytes.append(values, size);
        continue;
      }
      for (const char* value = values; value != values + size; value += sizeof(std::int64_t))
        append_binary(bytes, type == ValueType::int64
                                 ? static_cast<double>(load_value<std::int64_t>(value))
                                 : static_cast<double>(load_value<std::uint64_t>(value)));
    }
  }

 private:
  static std::string property_name(const FieldInfo& info, int component) {
    std::string name = info.name.empty() ? "field" : info.name;
    for (char& c : name)
      if (static_cast<std::uint8_t>(c) <= ' ') c = '_';
    if (info.components == 1) return name;
    return info.components <= 3 ? fmt::format("{}_{}", name, "xyz"[component])
                                : fmt::format("{}_{}", name, component);
  }

  const Buffer<Rgba8>& colors_;
  std::vector<const Field*> fields_;
};

std::string header_of(const WorldGeometry& geometry, const Extras& of_vertices,
                      const Extras& of_cells) {
  std::string text = fmt::format(
      "ply\nformat binary_little_endian 1.0\nelement vertex {0}\n"
      "property {1} x\nproperty {1} y\nproperty {1} z\n",
      geometry.positions.size(), geometry.needs_doubles ? "double" : "float");
  if (!geometry.normals.empty())
    text += "property float nx\nproperty float ny\nproperty float nz\n";
  const char* index = geometry.positions.size() <= INT32_MAX ? "int" : "uint";
  text += fmt::format("{}element face {}\nproperty list uchar {} vertex_indices\n{}",
                      of_vertices.header(), geometry.triangle_count(), index, of_cells.header());
  if (!geometry.lines.empty())
    text += fmt::format("element edge {0}\nproperty {1} vertex1\nproperty {1} vertex2\n{2}",
                        geometry.line_count(), index, of_cells.header());
  return text + "end_header\n";
}

}  // namespace

void write_ply(const WorldGeometry& geometry, OutputFile& file) {
  const Extras of_vertices(geometry, Association::point), of_cells(geometry, Association::cell);
  file.write(header_of(geometry, of_vertices, of_cells));
  write_rows(file, geometry.positions.size(), [&](std::size_t i, std::string& bytes) {
    if (geometry.needs_doubles)
      append_binary(bytes, geometry.positions[i]);
    else
      append_binary(bytes, vector_cast<float>(geometry.positions[i]));
    if (!geometry.normals.empty()) append_binary(bytes, geometry.normals[i]);
    of_vertices.append(i, bytes);
  });
  write_rows(file, geometry.triangle_count(), [&](std::size_t i, std::string& bytes) {
    bytes += '\3';
    append_binary(bytes, load_value<std::array<std::uint32_t, 3>>(&geometry.triangles[3 * i]));
    of_cells.append(i, bytes);
  });
  write_rows(file, geometry.line_count(), [&](std::size_t i, std::string& bytes) {
    append_binary(bytes, std::array{geometry.lines[2 * i], geometry.lines[2 * i + 1]});
    of_cells.append(geometry.triangle_count() + i, bytes);
  });
}

}  // namespace weft
