#include "io/mesh/gltf/gltf_materials.h"

#include <cmath>

#include "io/mesh/texture_file.h"

namespace weft {
namespace {

using tinygltf::Value;

double number_or(const Value& value, double absent) {
  return value.IsNumber() ? value.GetNumberAsDouble() : absent;
}

int index_or(const Value& value, int absent) {
  return value.IsInt() ? value.GetNumberAsInt() : absent;
}

double item_or(const Value& array, int index, double absent) {
  return index < static_cast<int>(array.ArrayLen()) ? number_or(array.Get(index), absent) : absent;
}

/// KHR_texture_transform: scale, then turn, then shift.
void add_uv_transform(const Value& transform, GltfPaint& paint) {
  const Value &scale = member(transform, "scale"), &offset = member(transform, "offset");
  const double angle = number_or(member(transform, "rotation"), 0);
  paint.uv_map.axes.x = Vec3{std::cos(angle), -std::sin(angle), 0} * item_or(scale, 0, 1);
  paint.uv_map.axes.y = Vec3{std::sin(angle), std::cos(angle), 0} * item_or(scale, 1, 1);
  paint.uv_map.origin = {item_or(offset, 0, 0), item_or(offset, 1, 0), 0};
  paint.uv_set = index_or(member(transform, "texCoord"), paint.uv_set);
}

}  // namespace

Vec2f GltfPaint::place(float u, float v) const {
  const Vec3 uv = uv_map.point({u, v, 0});
  return {static_cast<float>(std::clamp(uv.x, uv_limits.low.x, uv_limits.high.x)),
          static_cast<float>(std::clamp(uv.y, uv_limits.low.y, uv_limits.high.y))};
}

GltfPaint GltfMaterials::paint_of(int index) {
  GltfPaint paint;
  if (index == -1) return paint;
  const tinygltf::Material& material = file_.at(file_.model().materials, index, "material");
  const tinygltf::TextureInfo& base = material.pbrMetallicRoughness.baseColorTexture;
  std::vector<double> color = material.pbrMetallicRoughness.baseColorFactor;
  color.resize(3, 1);
  int texture = base.index;
  paint.uv_set = base.texCoord;
  if (const auto found = base.extensions.find("KHR_texture_transform");
      found != base.extensions.end())
    add_uv_transform(found->second, paint);

  // Older exporters give the colour this way only.
  const std::string older = "KHR_materials_pbrSpecularGlossiness";
  const Value& diffuse = extension_member(material.extensions, older, "diffuseFactor");
  for (int channel = 0; channel < 3; ++channel)
    color[channel] = item_or(diffuse, channel, color[channel]);
  if (const Value& info = extension_member(material.extensions, older, "diffuseTexture");
      info.IsObject()) {
    texture = index_or(member(info, "index"), -1);
    paint.uv_set = index_or(member(info, "texCoord"), 0);
    add_uv_transform(member(member(info, "extensions"), "KHR_texture_transform"), paint);
  }

  paint.color = {to_channel(color[0]), to_channel(color[1]), to_channel(color[2]), 255};
  if (texture != -1) add_texture(texture, paint);
  return paint;
}

void GltfMaterials::add_texture(int index, GltfPaint& paint) {
  const tinygltf::Texture& texture = file_.at(file_.model().textures, index, "texture");
  if (texture.source == -1) return;
  if (!texture_of_image_.contains(texture.source))
    texture_of_image_.emplace(texture.source, decode_image(texture.source));
  paint.texture = texture_of_image_[texture.source];
  if (paint.texture == -1 || texture.sampler == -1) return;

  // A Mesh's textures repeat. Staying within the outer texels' centres keeps the far edge out.
  const tinygltf::Sampler& sampler = file_.at(file_.model().samplers, texture.sampler, "sampler");
  const auto clamp = [&](int axis, int wrap, int texels) {
    if (wrap != TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return;
    paint.uv_limits.low[axis] = 0.5 / texels;
    paint.uv_limits.high[axis] = 1 - 0.5 / texels;
  };
  clamp(0, sampler.wrapS, textures_[paint.texture].width);
  clamp(1, sampler.wrapT, textures_[paint.texture].height);
}

/// Gives -1 for an image file that is missing: models often travel without them.
std::int32_t GltfMaterials::decode_image(int index) {
  const tinygltf::Image& image = file_.at(file_.model().images, index, "image");
  const std::span<const std::byte> bytes = image.bufferView == -1
                                               ? std::as_bytes(std::span(image.image))
                                               : file_.view_bytes(image.bufferView);
  if (!bytes.empty())
    textures_.push_back(decode_texture({reinterpret_cast<const char*>(bytes.data()), bytes.size()},
                                       fmt::format("image {} of {}", index, file_.path())));
  else if (const auto path = find_companion(file_.path(), image.uri))
    textures_.push_back(read_texture(*path));
  else
    return not_found_.insert("texture " + image.uri), -1;
  return static_cast<std::int32_t>(textures_.size() - 1);
}

}  // namespace weft
