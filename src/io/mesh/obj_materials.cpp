#include "io/mesh/obj_materials.h"

#include "io/mesh/arrays.h"
#include "io/mesh/text_cursor.h"
#include "io/mesh/texture_file.h"

namespace weft {
namespace {

Rgba8 read_color(TextCursor& line) {
  const std::uint8_t red = to_channel(line.real());
  if (!line.more()) return {red, red, red, 255};
  return {red, to_channel(line.real()), to_channel(line.real()), 255};
}

/// Options come first and the name may hold spaces, so it is the longest tail that names a file.
void read_texture_name(TextCursor& line, ObjMaterial& material) {
  material.texture_name = trimmed(line.rest());
  for (material.texture_path.clear(); material.texture_path.empty() && line.more(); line.word())
    material.texture_path = find_companion(line.path(), trimmed(line.rest())).value_or("");
}

void read_library(const std::string& path, ObjMaterials& materials) {
  InputFile file(path);
  if (file.size() == 0) return;
  ObjMaterial* material = nullptr;
  for (TextCursor text(file); text.more();) {
    TextCursor line = text.over(text.line());
    if (line.accept("newmtl"))
      material = &materials[std::string(trimmed(line.rest()))];
    else if (material && line.accept("kd") && !line.accept("spectral") && !line.accept("xyz"))
      material->color = read_color(line);
    else if (material && line.accept("map_kd"))
      read_texture_name(line, *material);
  }
}

}  // namespace

bool read_obj_materials(const std::string& owner, std::string_view names, ObjMaterials& materials) {
  // Spaces part several names, but are more often inside one.
  if (const auto path = find_companion(owner, names)) return read_library(*path, materials), true;
  bool found_all = true;
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find_first_of(" \t"));
    if (const auto path = find_companion(owner, name))
      read_library(*path, materials);
    else
      found_all = false;
    names = trimmed(names.substr(name.size()));
  }
  return found_all;
}

}  // namespace weft
