// A glTF scene, flattened to one mesh in world space.

#include <numeric>

#include "io/mesh/gltf/gltf_materials.h"
#include "io/mesh/polygon_mesh.h"
#include "io/plugin.h"

namespace weft {
namespace {

constexpr Rgba8 white{255, 255, 255, 255};

/// Any of the three may be empty. The rotation is a quaternion with w last.
template <class Real>
Affine from_parts(std::span<const Real> translation, std::span<const Real> rotation,
                  std::span<const Real> scale) {
  Affine map;
  if (translation.size() == 3) map.origin = {translation[0], translation[1], translation[2]};
  for (int axis = 0; axis < 3; ++axis) {
    Vec3& along = map.axes[axis];
    if (rotation.size() == 4) {
      const Vec3 q{rotation[0], rotation[1], rotation[2]};
      const double w = rotation[3], norm = dot(q, q) + w * w;
      if (norm > 0) along = along + cross(q, cross(q, along) + along * w) * (2 / norm);
    }
    if (scale.size() == 3) along = along * static_cast<double>(scale[axis]);
  }
  return map;
}

Affine transform_of(const tinygltf::Node& node) {
  const std::vector<double>& m = node.matrix;
  if (m.size() != 16) return from_parts<double>(node.translation, node.rotation, node.scale);
  return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
}

/// EXT_mesh_gpu_instancing. A node without it has one instance.
std::vector<Affine> instances_of(const GltfFile& file, const tinygltf::Node& node) {
  const auto& attributes =
      extension_member(node.extensions, "EXT_mesh_gpu_instancing", "attributes");
  const auto read = [&](const char* name, int width) {
    const tinygltf::Value& accessor = member(attributes, name);
    return accessor.IsInt() ? file.reals(accessor.GetNumberAsInt(), width) : Buffer<float>();
  };
  const auto shifts = read("TRANSLATION", 3), turns = read("ROTATION", 4),
             scales = read("SCALE", 3);
  std::vector<Affine> instances(
      std::max<std::size_t>({1, shifts.size() / 3, turns.size() / 4, scales.size() / 3}));
  for (std::size_t i = 0; i < instances.size(); ++i) {
    const auto part = [&](const Buffer<float>& values, std::size_t width) {
      return values.size() > i * width ? values.span().subspan(i * width, width)
                                       : std::span<const float>();
    };
    instances[i] = from_parts(part(shifts, 3), part(turns, 4), part(scales, 3));
  }
  return instances;
}

/// Without a scene, the nodes that are nobody's child.
std::vector<int> roots_of(const GltfFile& file) {
  const tinygltf::Model& model = file.model();
  if (!model.scenes.empty())
    return file.at(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
  std::vector<int> roots(model.nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  for (const tinygltf::Node& node : model.nodes)
    for (const int child : node.children)
      if (child >= 0 && child < std::ssize(roots)) roots[child] = -1;
  std::erase(roots, -1);
  return roots;
}

/// A mesh where the scene puts it.
struct Placement {
  const tinygltf::Mesh* mesh;
  std::string_view name;
  Affine to_world;
};

std::vector<Placement> place_meshes(const GltfFile& file) {
  const tinygltf::Model& model = file.model();
  std::vector<Placement> placements;
  if (model.nodes.empty())
    for (const tinygltf::Mesh& mesh : model.meshes) placements.push_back({&mesh, mesh.name, {}});

  std::vector<std::pair<int, Affine>> pending;
  const auto queue = [&](const std::vector<int>& nodes, const Affine& parent) {
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node)
      pending.emplace_back(*node, parent);
  };
  std::vector<bool> seen(model.nodes.size());
  for (queue(roots_of(file), {}); !pending.empty();) {
    const auto [index, parent] = pending.back();
    pending.pop_back();
    const tinygltf::Node& node = file.at(model.nodes, index, "node");
    if (seen[index]) fail("{} is damaged: node {} comes twice in its scene", file.path(), index);
    seen[index] = true;
    const Affine to_world = parent * transform_of(node);
    queue(node.children, to_world);
    if (node.mesh == -1) continue;
    const tinygltf::Mesh& mesh = file.at(model.meshes, node.mesh, "mesh");
    for (const Affine& instance : instances_of(file, node))
      placements.push_back({&mesh, node.name.empty() ? mesh.name : node.name, to_world * instance});
  }
  return placements;
}

int attribute(const tinygltf::Primitive& primitive, const std::string& name) {
  const auto found = primitive.attributes.find(name);
  return found == primitive.attributes.end() ? -1 : found->second;
}

/// Points, line segments or triangles.
struct Cells {
  std::vector<std::uint32_t> corners;
  std::vector<Rgba8> colors;
  std::vector<std::int32_t> textures;
};

/// Appends the corners that a mode makes of `vertices`, and returns how many a cell has.
int assemble(int mode, std::span<const std::uint32_t> vertices, std::array<Cells, 3>& kinds) {
  const std::size_t count = vertices.size();
  const int width = mode == TINYGLTF_MODE_POINTS ? 1 : mode < TINYGLTF_MODE_TRIANGLES ? 2 : 3;
  std::vector<std::uint32_t>& corners = kinds[width - 1].corners;
  const auto add = [&](auto... at) { (corners.push_back(vertices[at]), ...); };
  if (mode == TINYGLTF_MODE_LINE_STRIP || mode == TINYGLTF_MODE_LINE_LOOP) {
    for (std::size_t i = 0; i + 1 < count; ++i) add(i, i + 1);
    if (mode == TINYGLTF_MODE_LINE_LOOP && count > 2) add(count - 1, 0);
  } else if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
    for (std::size_t i = 0; i + 2 < count; ++i) add(i + i % 2, i + 1 - i % 2, i + 2);
  } else if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
    for (std::size_t i = 1; i + 1 < count; ++i) add(0, i, i + 1);
  } else {
    corners.insert(corners.end(), vertices.data(), vertices.data() + count / width * width);
  }
  return width;
}

class SceneReader {
 public:
  explicit SceneReader(const std::string& path) : file_(path), materials_(file_) {}

  MeshFile read() {
    const std::vector<Placement> placements = place_meshes(file_);
    check_size(placements);
    for (const Placement& placement : placements) {
      patches_.push_back({std::string(placement.name), kinds_[2].colors.size()});
      vertex_runs_.clear();
      for (const tinygltf::Primitive& primitive : placement.mesh->primitives)
        if (attribute(primitive, "POSITION") != -1) add_primitive(primitive, placement.to_world);
    }
    if (positions_.empty()) fail("{} has no meshes in its scene", file_.path());
    MeshFile file = to_mesh_file(finish());
    file.stance = {.up = {0, 1, 0}, .front = {0, 0, 1}};
    return file;
  }

 private:
  struct VertexRun {
    std::size_t first = 0, count = 0;
  };

  /// A small file can ask for a mesh any number of times, so this comes before any is read.
  void check_size(const std::vector<Placement>& placements) const {
    std::map<const tinygltf::Mesh*, std::uint64_t> corners_of;
    for (const tinygltf::Mesh& mesh : file_.model().meshes)
      for (const tinygltf::Primitive& primitive : mesh.primitives) {
        const int listed =
            primitive.indices == -1 ? attribute(primitive, "POSITION") : primitive.indices;
        if (listed == -1) continue;
        const std::size_t count = file_.at(file_.model().accessors, listed, "accessor").count;
        check_mesh_size(file_.path(), count);
        corners_of[&mesh] += count;
      }
    std::uint64_t corners = 0;
    for (const Placement& placement : placements)
      check_mesh_size(file_.path(), corners += corners_of[placement.mesh]);
  }

  void add_primitive(const tinygltf::Primitive& primitive, const Affine& to_world) {
    if (primitive.mode < TINYGLTF_MODE_POINTS || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
      fail("{} is damaged: {} is not a primitive's mode", file_.path(), primitive.mode);
    GltfPaint paint = materials_.paint_of(primitive.material);
    const int uvs = attribute(primitive, fmt::format("TEXCOORD_{}", paint.uv_set));
    if (uvs == -1) paint.texture = -1;
    const bool own_colors = attribute(primitive, "COLOR_0") != -1;
    painted_ |= paint.color != white;
    if (primitive.material == -1 && !own_colors) paint.color = unpainted;

    // The primitives of a mesh often share its vertices, and differ in material only.
    const auto [run, is_new] = vertex_runs_.try_emplace(
        {primitive.attributes, paint.texture == -1 ? -1 : primitive.material});
    if (is_new) run->second = add_vertices(primitive, to_world, paint, uvs);
    const auto [first, count] = run->second;

    Buffer<std::uint32_t> vertices =
        primitive.indices == -1 ? Buffer<std::uint32_t>(count) : file_.indices(primitive.indices);
    if (primitive.indices == -1) std::iota(vertices.data(), vertices.data() + count, 0);
    for (std::uint32_t& vertex : vertices.span()) {
      if (vertex >= count)
        fail("{} is damaged: a primitive uses vertex {}, but has only {}", file_.path(), vertex,
             count);
      vertex += first;
    }
    const int width = assemble(primitive.mode, vertices.span(), kinds_);
    Cells& cells = kinds_[width - 1];
    if (width == 3 && to_world.determinant() < 0)
      for (std::size_t at = 3 * cells.colors.size(); at < cells.corners.size(); at += 3)
        std::swap(cells.corners[at + 1], cells.corners[at + 2]);
    cells.colors.resize(cells.corners.size() / width, paint.color);
    cells.textures.resize(cells.colors.size(), paint.texture);
  }

  VertexRun add_vertices(const tinygltf::Primitive& primitive, const Affine& to_world,
                         const GltfPaint& paint, int uvs) {
    const Buffer<float> local = file_.reals(attribute(primitive, "POSITION"), 3);
    const VertexRun run{positions_.size(), local.size() / 3};
    check_mesh_size(file_.path(), run.first + run.count);
    positions_.resize(run.first + run.count);
    const auto vector_at = [](const float* v) { return Vec3{v[0], v[1], v[2]}; };
    for_each_index(run.count, [&](std::size_t i) {
      positions_[run.first + i] = to_world.point(vector_at(&local[3 * i]));
    });

    const auto add = [&]<class T>(std::vector<T>& all, T absent, int accessor, int width,
                                  const auto& convert) {
      if (accessor == -1) return;
      const Buffer<float> values = file_.reals(accessor, width);
      if (values.size() < run.count * width)
        fail("{} is damaged: accessor {} is too short for {} vertices", file_.path(), accessor,
             run.count);
      all.resize(positions_.size(), absent);
      for (std::size_t i = 0; i < run.count; ++i) all[run.first + i] = convert(&values[i * width]);
    };
    const Affine for_normals = to_world.for_normals();
    add(normals_, Vec3f{0, 0, 0}, attribute(primitive, "NORMAL"), 3, [&](const float* normal) {
      return vector_cast<float>(normalized(for_normals.vector(vector_at(normal))));
    });
    add(colors_, white, attribute(primitive, "COLOR_0"), 3, [](const float* color) {
      return Rgba8{to_channel(color[0]), to_channel(color[1]), to_channel(color[2]), 255};
    });
    add(uvs_, Vec2f{0, 0}, paint.texture == -1 ? -1 : uvs, 2,
        [&](const float* uv) { return paint.place(uv[0], uv[1]); });
    return run;
  }

  PolygonMesh finish() {
    PolygonMesh mesh{file_.path(), "glTF", make_coordinates(ValueType::float64, positions_.size())};
    const auto per_vertex = [&]<class T>(std::vector<T>& values, T absent) {
      if (!values.empty()) values.resize(mesh.vertex_count(), absent);
      return to_buffer(std::exchange(values, {}));
    };
    std::ranges::copy(std::exchange(positions_, {}), mesh.coordinates.as<Vec3>());
    mesh.normals = per_vertex(normals_, Vec3f{0, 0, 0});
    mesh.vertex_colors = per_vertex(colors_, white);
    mesh.uvs = per_vertex(uvs_, Vec2f{0, 0});
    mesh.dots = {to_buffer(kinds_[0].corners), {}, 1};
    mesh.polylines = {to_buffer(kinds_[1].corners), {}, 2};
    mesh.polygons = {to_buffer(kinds_[2].corners), {}, 3};
    mesh.patches = std::move(patches_);
    mesh.textures = materials_.take_textures();
    mesh.not_found = materials_.not_found();

    Cells all;
    for (const Cells& cells : kinds_) {
      all.colors.insert(all.colors.end(), cells.colors.begin(), cells.colors.end());
      all.textures.insert(all.textures.end(), cells.textures.begin(), cells.textures.end());
    }
    mesh.cell_textures = to_buffer(all.textures);
    // Plain white is what a material is when nobody has chosen a colour.
    const bool has_colors = painted_ || !mesh.vertex_colors.empty() || !mesh.uvs.empty();
    if (has_colors && std::ranges::count(all.colors, white) != std::ssize(all.colors))
      mesh.cell_colors = to_buffer(all.colors);
    return mesh;
  }

  GltfFile file_;
  GltfMaterials materials_;
  std::map<std::pair<std::map<std::string, int>, int>, VertexRun> vertex_runs_;
  std::vector<Vec3> positions_;
  std::vector<Vec3f> normals_;
  std::vector<Rgba8> colors_;
  std::vector<Vec2f> uvs_;
  std::array<Cells, 3> kinds_;
  std::vector<PatchStart> patches_;
  bool painted_ = false;
};

}  // namespace
}  // namespace weft

void weft_open_source(const weft::DataSpec& spec, weft::Source& source) {
  source = weft::MeshSource(
      [path = spec.path](const weft::Progress&) { return weft::SceneReader(path).read(); });
}
