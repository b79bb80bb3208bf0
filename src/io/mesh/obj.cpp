#include <fmt/core.h>

#include <algorithm>

#include "io/mesh/arrays.h"
#include "io/mesh/mesh_readers.h"
#include "io/mesh/obj_materials.h"
#include "io/mesh/obj_statements.h"
#include "io/mesh/text_cursor.h"
#include "io/mesh/texture_file.h"

namespace weft {
namespace {

constexpr Rgba8 white{255, 255, 255, 255};

ObjMaterials materials_of(ObjFile& obj) {
  ObjMaterials materials;
  if (obj.material_runs.empty() || obj.material_libraries.empty()) return materials;
  std::set<std::string>& not_found = obj.mesh.not_found;
  for (const std::string& names : obj.material_libraries)
    if (!read_obj_materials(obj.mesh.path, names, materials))
      not_found.insert("material file " + names);
  const bool has_all_files = not_found.empty();
  for (const PatchStart& run : obj.material_runs)
    if (const auto found = materials.find(run.name); found == materials.end()) {
      // Blender's word for none.
      if (has_all_files && !run.name.empty() && run.name != "(null)")
        not_found.insert(fmt::format("material {} in {}", run.name, obj.material_libraries[0]));
    } else if (found->second.texture_path.empty() && !found->second.texture_name.empty()) {
      not_found.insert("texture " + found->second.texture_name);
    }
  return materials;
}

/// OBJ has no counts and no end mark, but a cut nearly always leaves both of these signs.
bool seems_cut(std::string_view text, const PolygonMesh& mesh) {
  if (is_line_end(text.back())) return false;
  std::vector<bool> used(mesh.vertex_count());
  for (const CornerLists* cells : {&mesh.dots, &mesh.polylines, &mesh.polygons})
    for (const std::uint32_t vertex : cells->corners.span()) used[vertex] = true;
  return std::find(used.begin(), used.end(), false) != used.end();
}

/// Vertex colours and textures replace a material's colour, which writers leave at some default.
void apply_materials(ObjFile& obj) {
  PolygonMesh& mesh = obj.mesh;
  ObjMaterials materials = materials_of(obj);
  const auto is_known = [&](const PatchStart& run) { return materials.contains(run.name); };
  if (mesh.polygons.size() == 0 || std::ranges::none_of(obj.material_runs, is_known)) return;

  std::vector<Rgba8> colors(mesh.cell_count(), unpainted);
  std::vector<std::int32_t> textures(mesh.cell_count(), -1);
  std::map<std::string, std::int32_t> texture_at_path;
  const std::size_t first_cell = mesh.dots.size() + mesh.polylines.size();
  std::size_t end = mesh.polygons.size();
  for (auto run = obj.material_runs.rbegin(); run != obj.material_runs.rend(); ++run) {
    const std::size_t first = first_cell + run->first_polygon;
    const std::size_t count = std::exchange(end, run->first_polygon) - run->first_polygon;
    if (count == 0 || !is_known(*run)) continue;
    const ObjMaterial& material = materials[run->name];
    const bool textured = !material.texture_path.empty() && !obj.uvs.empty();
    std::fill_n(&colors[first], count, textured ? white : material.color);
    if (!textured) continue;
    const auto [entry, is_new] =
        texture_at_path.try_emplace(material.texture_path, mesh.textures.size());
    if (is_new) mesh.textures.push_back(read_texture(material.texture_path));
    std::fill_n(&textures[first], count, entry->second);
  }
  if (mesh.vertex_colors.empty()) mesh.cell_colors = to_buffer(colors);
  if (!mesh.textures.empty()) mesh.cell_textures = to_buffer(textures);
}

/// OBJ gives normals and uvs to corners; a Mesh has them on vertices.
void apply_corner_values(ObjFile& obj) {
  PolygonMesh& mesh = obj.mesh;
  const bool textured = !mesh.textures.empty();
  if (mesh.polygons.size() == 0 && obj.normals.size() == mesh.vertex_count())
    mesh.normals = std::move(obj.normals);
  if (obj.corner_keys.empty() || (obj.normals.empty() && !textured)) return;
  if (!textured)
    for (std::uint64_t& key : obj.corner_keys.span()) key = key >> 32 << 32;

  const std::vector<std::uint64_t> keys = split_vertices(mesh, obj.corner_keys.span());
  if (!obj.normals.empty()) mesh.normals = Buffer<Vec3f>(keys.size());
  if (textured) mesh.uvs = Buffer<Vec2f>(keys.size());
  for_each_index(keys.size(), [&](std::size_t i) {
    const std::uint64_t normal = keys[i] >> 32, uv = keys[i] & UINT32_MAX;
    if (!obj.normals.empty()) mesh.normals[i] = normal ? obj.normals[normal - 1] : Vec3f{0, 0, 0};
    if (textured) mesh.uvs[i] = uv ? obj.uvs[uv - 1] : Vec2f{0, 0};
  });
}

}  // namespace

Source open_obj(const DataSpec& spec) {
  return MeshSource([path = spec.path](const Progress&) {
    InputFile file(path);
    ObjFile obj = read_obj_statements(file);
    if (seems_cut(file.map(), obj.mesh))
      obj.mesh.caveat =
          path + " may be cut short: its last line has no end, and some vertices are in no face";
    apply_materials(obj);
    apply_corner_values(obj);
    return to_mesh_file(std::move(obj.mesh));
  });
}

}  // namespace weft
