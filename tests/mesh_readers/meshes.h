#pragma once

#include "mesh_readers/samples.h"
#include "volume_readers/fixtures.h"

namespace weft::test {

using Numbers = std::vector<double>;
using Indices = std::vector<std::uint32_t>;
using Colors = std::vector<Rgba8>;
using Names = std::vector<std::string>;

inline MeshFile read_mesh(const std::string& path) {
  return std::get<MeshSource>(open_source({path}))({});
}

inline MeshFile read_mesh(const std::string& name, std::string_view bytes) {
  return read_mesh(Scratch().write(name, bytes));
}

/// The message for a bad file, provided that it names the file.
inline std::string mesh_error(const std::string& name, std::string_view bytes) {
  const std::string error = error_of([&] { read_mesh(name, bytes); });
  return mentions(error, name) ? error : "a message without the file's name";
}

inline Vec3 world_point(const Mesh& mesh, std::uint32_t vertex) {
  return mesh.to_world.point(vector_cast<double>(mesh.positions[vertex]));
}

/// As long as the triangle's area.
inline Vec3 area_vector(const Mesh& mesh, std::size_t triangle) {
  const auto at = [&](int k) { return world_point(mesh, mesh.triangles[3 * triangle + k]); };
  return cross(at(1) - at(0), at(2) - at(0)) / 2;
}

inline double area_of(const Mesh& mesh) {
  double area = 0;
  for (std::size_t i = 0; i < mesh.triangle_count(); ++i) area += length(area_vector(mesh, i));
  return area;
}

inline Numbers bounds_of(const Bounds& b) {
  return {b.low.x, b.high.x, b.low.y, b.high.y, b.low.z, b.high.z};
}

inline Numbers numbers_of(const Field& field) {
  return with_type(field.info.type, [&]<class T>(T) {
    return Numbers(field.as<T>(), field.as<T>() + field.values.size() / sizeof(T));
  });
}

/// Empty if there is no such field.
inline Numbers field_of(const Mesh& mesh, const std::string& name, Association association) {
  for (const Field& field : mesh.fields)
    if (field.info.name == name && field.info.association == association) return numbers_of(field);
  return {};
}

/// Such as "lid 1+2": the name, first triangle and number of triangles.
inline Names patches_of(const MeshFile& file) {
  Names names;
  for (const Patch& patch : file.patches)
    names.push_back(fmt::format("{} {}+{}", patch.name, patch.first_triangle, patch.triangles));
  return names;
}

/// Everything that a reader made of a file, to compare.
inline std::string contents_of(MeshFile file) {
  std::string bytes =
      fmt::format("{} {} ", file.cells, file.points) + packed(bounds_of(file.bounds));
  for (const std::string& patch : patches_of(file)) bytes += patch.substr(patch.rfind(' '));
  file.mesh.for_each_buffer([&](const auto& buffer) { bytes += packed(buffer.to_vector()); });
  return bytes;
}

/// Passes if every prefix of a file is refused by name or, having lost only what follows the data,
/// reads as the whole does. Where the format cannot show a cut, a prefix may be a smaller mesh.
inline testing::AssertionResult survives_every_cut(const std::string& name,
                                                   const std::string& bytes,
                                                   bool cuts_show = true) {
  const Scratch scratch;
  const std::string path = scratch.write(name, bytes);
  const std::string whole = contents_of(read_mesh(path));
  for (std::size_t size = bytes.size(); size-- > 0;) {
    std::filesystem::resize_file(path, size);
    std::string found;
    const std::string error = error_of([&] { found = contents_of(read_mesh(path)); });
    const bool fine = found.empty() ? error.find(path) != error.npos
                      : cuts_show   ? found == whole
                                    : found.size() <= whole.size();
    if (!fine) return testing::AssertionFailure() << "at " << size << " bytes: " << error;
  }
  return testing::AssertionSuccess();
}

inline testing::AssertionResult reads_alike_however_saved(const std::string& name,
                                                          const std::string& text) {
  const std::string clean = contents_of(read_mesh(name, text));
  for (const std::string& spelling : spellings_of(text))
    if (contents_of(read_mesh(name, spelling)) != clean)
      return testing::AssertionFailure() << "this differs:\n" << spelling;
  return testing::AssertionSuccess();
}

}  // namespace weft::test
