#include "io/mesh/gltf/gltf_file.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <limits>

#include "io/input_file.h"
#include "io/opened_files.h"
#include "io/volume/header_text.h"

namespace weft {
namespace {

/// Only the images that are drawn get decoded, later. The library has not checked a buffer view.
bool keep_encoded(tinygltf::Image* image, int, std::string*, std::string*, int, int,
                  const unsigned char* bytes, int size, void*) {
  if (image->bufferView == -1) image->image.assign(bytes, bytes + size);
  return true;
}

void check_extensions(const tinygltf::Model& model, const std::string& path) {
  static constexpr std::string_view understood[]{"KHR_materials_", "KHR_lights_",
                                                 "KHR_mesh_quantization", "KHR_texture_transform",
                                                 "EXT_mesh_gpu_instancing"};
  for (const std::string& name : model.extensionsRequired)
    if (std::ranges::none_of(understood, [&](auto prefix) { return name.starts_with(prefix); }))
      fail(
          "cannot read {}: it needs the glTF extension {}\n"
          "  Export it without mesh compression, and with PNG or JPEG textures.",
          path, excerpt(name));
}

/// The library walks JSON by recursion.
void check_nesting(std::string_view json, const std::string& path) {
  constexpr int deepest = 200;
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    i += c == '\\';
    in_string ^= c == '"';
    if (!in_string) depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    if (depth > deepest) fail("{} is damaged: its JSON is nested over {} deep", path, deepest);
  }
}

/// The JSON of a binary file, whose sizes this checks.
std::string_view json_chunk(std::string_view bytes, const std::string& path) {
  constexpr std::size_t json_start = 20;
  const auto word = [&](std::size_t at) -> std::size_t {
    if (at + 4 > bytes.size()) fail("{} is cut short: it holds only {} bytes", path, bytes.size());
    return load_value<std::uint32_t>(&bytes[at]);
  };
  if (word(4) != 2) fail("cannot read {}: it is glTF {}, and weft reads glTF 2", path, word(4));
  const std::size_t json_end = json_start + word(12);
  std::size_t needed = std::max(word(8), json_end);
  if (needed <= bytes.size() && needed > json_end)
    needed = std::max(needed, json_end + 8 + word(json_end));
  if (needed > bytes.size())
    fail("{} is cut short: it holds {} bytes, but {} are needed", path, bytes.size(), needed);
  return bytes.substr(json_start, word(12));
}

/// The library decodes a URI to find its file, but keeps only the URI.
std::string percent_decoded(std::string uri) {
  std::ranges::replace(uri, '+', ' ');
  for (std::size_t at = 0; (at = uri.find('%', at)) != uri.npos; ++at)
    uri.replace(at, 3, 1,
                static_cast<char>(std::strtol(uri.substr(at + 1, 2).c_str(), nullptr, 16)));
  return uri;
}

}  // namespace

GltfFile::GltfFile(std::string path) : path_(std::move(path)) {
  InputFile file(path_);
  const std::string_view bytes = file.map();
  if (bytes.empty()) fail("{} is empty", path_);
  if (bytes.size() > UINT32_MAX) fail("{} is too large: a glTF file may have 4 GiB", path_);
  const bool binary = bytes.starts_with("glTF");
  check_nesting(binary ? json_chunk(bytes, path_) : bytes, path_);

  tinygltf::TinyGLTF loader;
  loader.SetImageLoader(keep_encoded, nullptr);
  const std::string folder = std::filesystem::absolute(path_).parent_path();
  const auto size = static_cast<unsigned>(bytes.size());
  std::string error, warning;
  bool loaded = false;
  try {
    loaded =
        binary ? loader.LoadBinaryFromMemory(&model_, &error, &warning,
                                             reinterpret_cast<const unsigned char*>(bytes.data()),
                                             size, folder)
               : loader.LoadASCIIFromString(&model_, &error, &warning, bytes.data(), size, folder);
  } catch (const std::logic_error& thrown) {
    error = thrown.what();
  }
  check_extensions(model_, path_);
  for (const tinygltf::Buffer& buffer : model_.buffers)
    if (!buffer.uri.empty() && !buffer.uri.starts_with("data:"))
      remember_opened(folder + '/' + percent_decoded(buffer.uri));
  if (model_.asset.version.starts_with('1'))
    fail("cannot read {}: it is glTF 1, and weft reads glTF 2", path_);
  // The library reports a primitive that it cannot parse, drops it and carries on.
  if (!loaded || error.find("Primitive") != std::string::npos)
    fail("{} is not valid glTF: {}", path_,
         trimmed(error).substr(0, std::min<std::size_t>(error.find('\n'), 200)));
}

std::span<const std::byte> GltfFile::view_bytes(int index) const {
  const tinygltf::BufferView& view = at(model_.bufferViews, index, "buffer view");
  const auto bytes = std::as_bytes(std::span(at(model_.buffers, view.buffer, "buffer").data));
  if (view.byteOffset > bytes.size() || view.byteLength > bytes.size() - view.byteOffset)
    fail("{} is damaged: buffer view {} runs past the end of its buffer", path_, index);
  return bytes.subspan(view.byteOffset, view.byteLength);
}

ValueType GltfFile::component_type(int code) const {
  using enum ValueType;
  static constexpr std::array types{int8, uint8, int16, uint16, int32, uint32, float32};
  if (code < TINYGLTF_COMPONENT_TYPE_BYTE || code > TINYGLTF_COMPONENT_TYPE_FLOAT)
    fail("{} is damaged: {} is not a component type", path_, code);
  return types[code - TINYGLTF_COMPONENT_TYPE_BYTE];
}

template <class T>
Buffer<T> GltfFile::gather(const Layout& layout, int width) const {
  const std::span<const std::byte> bytes = view_bytes(layout.view);
  const std::size_t value = size_of(layout.type), element = layout.components * value;
  const std::size_t stride = std::max(model_.bufferViews[layout.view].byteStride, element);
  if (layout.count == 0) return {};
  if (layout.offset > bytes.size() || layout.count > bytes.size() ||
      layout.offset + (layout.count - 1) * stride + element > bytes.size())
    fail("{} is damaged: {} elements do not fit in buffer view {}", path_, layout.count,
         layout.view);
  Buffer<T> out(layout.count * width);
  for_each_index(layout.count, [&](std::size_t i) {
    convert_values(layout.type, bytes.subspan(layout.offset + i * stride, width * value),
                   &out[i * width]);
  });
  return out;
}

template <class T>
Buffer<T> GltfFile::values(int index, int width) const {
  const tinygltf::Accessor& accessor = at(model_.accessors, index, "accessor");
  const ValueType type = component_type(accessor.componentType);
  const int components = tinygltf::GetNumComponentsInType(accessor.type);
  if (components < width)
    fail("{} is damaged: accessor {} has fewer than {} components", path_, index, width);
  Buffer<T> out;
  if (accessor.bufferView != -1) {
    out = gather<T>({accessor.bufferView, accessor.byteOffset, accessor.count, type, components},
                    width);
  } else {
    constexpr std::size_t most_zeros = 1 << 22;
    if (accessor.count > most_zeros)
      fail("{} is damaged: accessor {} has {} elements but no data", path_, index, accessor.count);
    out = Buffer<T>(accessor.count * width);
    std::ranges::fill(out.span(), T{0});
  }
  if (!accessor.sparse.isSparse) return out;

  const auto& sparse = accessor.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  const auto places = gather<std::uint32_t>(
      {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), count,
       component_type(sparse.indices.componentType), 1},
      1);
  const auto changed =
      gather<T>({sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset),
                 count, type, components},
                width);
  for (std::size_t i = 0; i < count; ++i) {
    if (places[i] >= accessor.count)
      fail("{} is damaged: accessor {} has no element {} to replace", path_, index, places[i]);
    std::copy_n(&changed[i * width], width, &out[std::size_t{places[i]} * width]);
  }
  return out;
}

Buffer<float> GltfFile::reals(int index, int width) const {
  Buffer<float> out = values<float>(index, width);
  const tinygltf::Accessor& accessor = model_.accessors[index];
  const ValueType type = component_type(accessor.componentType);
  if (!accessor.normalized || type == ValueType::float32) return out;
  const float most =
      with_type(type, []<class T>(T) { return static_cast<float>(std::numeric_limits<T>::max()); });
  for (float& value : out.span()) value = std::max(value / most, -1.f);
  return out;
}

Buffer<std::uint32_t> GltfFile::indices(int index) const { return values<std::uint32_t>(index, 1); }

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& name) {
  static const tinygltf::Value null;
  return object.Has(name) ? object.Get(name) : null;
}

const tinygltf::Value& extension_member(const tinygltf::ExtensionMap& extensions,
                                        const std::string& extension, const std::string& name) {
  static const tinygltf::Value null;
  const auto found = extensions.find(extension);
  return found == extensions.end() ? null : member(found->second, name);
}

}  // namespace weft
