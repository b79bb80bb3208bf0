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
std::string find_texture(TextCursor& line) {
  for (; line.more(); line.word())
    if (const auto path = find_companion(line.path(), trimmed(line.rest()))) return *path;
  return {};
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
      material->texture_path = find_texture(line);
  }
}

}  // namespace

void read_obj_materials(const std::string& owner, std::string_view names, ObjMaterials& materials) {
  // Spaces part several names, but are more often inside one.
  if (const auto path = find_companion(owner, names)) return read_library(*path, materials);
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find_first_of(" \t"));
    if (const auto path = find_companion(owner, name)) read_library(*path, materials);
    names = trimmed(names.substr(name.size()));
  }
}

}  // namespace weft
