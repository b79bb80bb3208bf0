#pragma once

// TinyGLTF's model of a file, with the checks on indices and ranges that it leaves to its callers.

#include <tiny_gltf.h>

#include <span>
#include <string>
#include <vector>

#include "core/error.h"
#include "io/mesh/arrays.h"

namespace weft {

class GltfFile {
 public:
  /// Images are left encoded.
  explicit GltfFile(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const tinygltf::Model& model() const { return model_; }

  template <class T>
  [[nodiscard]] const T& at(const std::vector<T>& list, int index, const char* what) const {
    if (index < 0 || index >= std::ssize(list))
      fail("{} is damaged: it uses {} {}, but has only {}", path_, what, index, list.size());
    return list[index];
  }

  [[nodiscard]] std::span<const std::byte> view_bytes(int view) const;

  /// The first `width` components of each element, scaled if they are normalised integers.
  [[nodiscard]] Buffer<float> reals(int accessor, int width) const;
  [[nodiscard]] Buffer<std::uint32_t> indices(int accessor) const;

 private:
  struct Layout {
    int view;
    std::size_t offset, count;
    ValueType type;
    int components;
  };

  [[nodiscard]] ValueType component_type(int code) const;
  template <class T>
  [[nodiscard]] Buffer<T> gather(const Layout& layout, int width) const;
  template <class T>
  [[nodiscard]] Buffer<T> values(int accessor, int width) const;

  std::string path_;
  tinygltf::Model model_;
};

/// A member of an extension's object. Null if either is absent.
[[nodiscard]] const tinygltf::Value& extension_member(const tinygltf::ExtensionMap& extensions,
                                                      const std::string& extension,
                                                      const std::string& name);
[[nodiscard]] const tinygltf::Value& member(const tinygltf::Value& object, const std::string& name);

}  // namespace weft
