#pragma once

// A mesh as files hold it, and the one way from there to a MeshFile.

#include <set>
#include <span>
#include <string>
#include <vector>

#include "io/source.h"

namespace weft {

/// Cells of one kind, each a run of vertex numbers.
struct CornerLists {
  Buffer<std::uint32_t> corners;
  Buffer<std::uint32_t> ends;  ///< Ascending. If empty, every cell has `cell_size` corners.
  std::uint32_t cell_size = 3;

  [[nodiscard]] std::size_t size() const {
    return ends.empty() ? corners.size() / cell_size : ends.size();
  }
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t cell) const {
    if (ends.empty()) return {corners.data() + cell * cell_size, cell_size};
    return {corners.data() + (cell == 0 ? 0 : ends[cell - 1]), corners.data() + ends[cell]};
  }
};

struct PatchStart {
  std::string name;
  std::size_t first_polygon = 0;
};

/// "Per cell" means the dots, polylines, polygons and strips, in this order, as in VTK. The
/// optional arrays are those of Mesh. Indices and coordinates need not have been checked.
struct PolygonMesh {
  std::string path;
  std::string format;
  Field coordinates;  ///< Three float32 or float64 a vertex.
  CornerLists dots, polylines, polygons, strips;
  std::vector<PatchStart> patches;  ///< Each runs up to the next; those without a name are none.

  Buffer<Vec3f> normals;
  Buffer<Rgba8> vertex_colors;
  Buffer<Vec2f> uvs;
  Buffer<Rgba8> cell_colors;
  Buffer<std::int32_t> cell_textures;
  std::vector<Texture> textures;
  std::vector<Field> fields;
  std::set<std::string> not_found;  ///< Such as "texture wood.png".
  std::string caveat;               ///< Of something worse than that.

  std::size_t added_vertices = 0;  ///< By split_vertices().

  [[nodiscard]] std::size_t vertex_count() const { return coordinates.elements(); }
  [[nodiscard]] std::size_t cell_count() const {
    return dots.size() + polylines.size() + polygons.size() + strips.size();
  }
};

/// For the cells that have no colour in a file where others have one.
inline constexpr Rgba8 unpainted{204, 204, 204, 255};

/// Throws if a mesh with this many vertices, corners or primitives is past the limit.
void check_mesh_size(const std::string& path, std::uint64_t count);

/// Room for the coordinates of `vertices`, in float32 if that is their type and else in float64.
[[nodiscard]] Field make_coordinates(ValueType stored_type, std::size_t vertices);

/// Copies vertices until the polygons' corners at each all have one key. Returns each vertex's key,
/// which is 0 if no polygon uses it.
[[nodiscard]] std::vector<std::uint64_t> split_vertices(PolygonMesh& mesh,
                                                        std::span<const std::uint64_t> corner_keys);

/// Checks, centres and triangulates. A mesh without cells is a point cloud.
[[nodiscard]] MeshFile to_mesh_file(PolygonMesh mesh);

}  // namespace weft
