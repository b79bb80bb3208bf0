#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data/statistics.h"
#include "frame/session.h"

namespace weft {

/// Which part of a mesh file, and in what form.
struct MeshChoice {
  std::vector<std::string> patches;  ///< Names or wildcards; empty is all.
  bool smooth = false;               ///< With normals, computed if the file has none.

  bool operator==(const MeshChoice&) const = default;
};

/// A mesh file, shared out among the ranks. Everything but the mesh itself is the same on all.
class MeshData {
 public:
  struct Facts {
    std::int64_t cells = 0;
    std::int64_t points = 0;
    std::int64_t primitives = 0;  ///< Of the chosen patches.
    Bounds bounds;                ///< Of the chosen patches.
    Stance stance;
    bool has_own_colors = false;
    bool has_translucent_colors = false;
  };

  /// Collective.
  MeshData(Session& session, std::string path, const MeshSource& source, const MeshChoice& choice);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& format() const { return format_; }
  [[nodiscard]] const Facts& facts() const { return facts_; }
  [[nodiscard]] const std::vector<std::string>& patch_names() const { return patch_names_; }
  [[nodiscard]] const std::vector<FieldInfo>& fields() const { return fields_; }
  [[nodiscard]] ValueRange range(std::size_t field, int component) const;

  /// This rank's share. It stays on the host if the GPU has no room for it.
  [[nodiscard]] std::shared_ptr<const Mesh> on(Device device);

 private:
  std::string path_;
  std::string format_;
  Facts facts_;
  std::vector<std::string> patch_names_;
  std::vector<FieldInfo> fields_;
  std::vector<ValueRange> ranges_;  // of each field's magnitude, then its components
  std::shared_ptr<const Mesh> host_, gpu_;
};

/// A copy of a host mesh.
[[nodiscard]] Mesh copy_of(const Mesh& mesh);

}  // namespace weft
