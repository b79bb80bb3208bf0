#pragma once

#include <map>
#include <set>
#include <string>

#include "data/mesh.h"
#include "io/mesh/gltf/gltf_file.h"

namespace weft {

/// A material's base colour, which is all of it that weft draws.
struct GltfPaint {
  Rgba8 color{255, 255, 255, 255};
  std::int32_t texture = -1;
  int uv_set = 0;
  Affine uv_map;
  Bounds uv_limits{{-infinity, -infinity, 0}, {infinity, infinity, 0}};

  [[nodiscard]] Vec2f place(float u, float v) const;
};

class GltfMaterials {
 public:
  explicit GltfMaterials(const GltfFile& file) : file_(file) {}

  [[nodiscard]] GltfPaint paint_of(int material);
  /// Those that the paints so far refer to.
  [[nodiscard]] std::vector<Texture> take_textures() { return std::move(textures_); }
  /// As in PolygonMesh.
  [[nodiscard]] const std::set<std::string>& not_found() const { return not_found_; }

 private:
  void add_texture(int index, GltfPaint& paint);
  std::int32_t decode_image(int index);

  const GltfFile& file_;
  std::map<int, std::int32_t> texture_of_image_;
  std::vector<Texture> textures_;
  std::set<std::string> not_found_;
};

}  // namespace weft
