#include "frame/mesh_data.h"

#include <algorithm>
#include <sstream>

#include "core/bytes.h"
#include "core/error.h"
#include "core/names.h"
#include "data/mesh_normals.h"
#include "data/mesh_sharing.h"
#include "frame/gpu_fitting.h"

namespace weft {
namespace {

std::vector<std::string> names_of(const std::vector<Patch>& patches) {
  std::vector<std::string> names;
  for (const Patch& patch : patches)
    if (names.empty() || names.back() != patch.name) names.push_back(patch.name);
  return names;
}

void keep_patches(MeshFile& file, const std::vector<std::string>& patterns,
                  const std::string& path) {
  if (patterns.empty() || std::ranges::count(patterns, "*") > 0) return;
  for (const std::string& pattern : patterns)
    if (std::ranges::none_of(file.patches,
                             [&](const Patch& patch) { return matches(pattern, patch.name); }))
      fail("{} has no patch '{}'{}", path, pattern, suggest(pattern, names_of(file.patches)));
  std::vector<PrimitiveRun> runs;
  for (const Patch& patch : file.patches)
    if (std::ranges::any_of(patterns,
                            [&](const auto& pattern) { return matches(pattern, patch.name); }))
      runs.push_back({patch.first_triangle, patch.triangles});
  file.mesh = part_of(file.mesh, runs);
  Bounds local;
  for (const Vec3f& position : file.mesh.positions.span())
    local.include(vector_cast<double>(position));
  file.bounds = local.transformed(file.mesh.to_world);
}

/// Readers keep alpha in textures alone.
bool has_translucent_colors(const Mesh& mesh) {
  const auto translucent = [](const Buffer<Rgba8>& colors) {
    return std::ranges::any_of(colors.span(), [](Rgba8 color) { return color.a < 255; });
  };
  return std::ranges::any_of(mesh.textures, translucent, &Texture::texels);
}

/// Taken before the mesh is shared out, which leaves unused vertices behind.
std::vector<ValueRange> ranges_of(const Mesh& mesh) {
  const auto alone = std::move(thread_ranks(1).front());
  std::vector<ValueRange> ranges;
  for (const Field& field : mesh.fields)
    for (int component = magnitude; component < field.info.components; ++component)
      ranges.push_back(component == 0 && field.info.components == 1
                           ? ranges.back()
                           : value_range(*alone, field, component));
  return ranges;
}

std::vector<std::string> broadcast_names(Communicator& ranks,
                                         const std::vector<std::string>& mine) {
  std::string joined;
  for (const std::string& name : mine) joined += name + '\0';
  std::istringstream all(ranks.broadcast_text(joined));
  std::vector<std::string> names;
  for (std::string name; std::getline(all, name, '\0');) names.push_back(name);
  return names;
}

}  // namespace

MeshData::MeshData(Session& session, std::string path, const MeshSource& source,
                   const MeshChoice& choice)
    : path_(std::move(path)) {
  const Loading loading(session);
  Communicator& ranks = session.ranks;
  MeshFile file;
  if (ranks.is_root()) {
    file = source([&](double done) { session.report("reading " + path_, done); });
    if (!file.caveat.empty()) session.note(file.caveat);
    keep_patches(file, choice.patches, path_);
    ranges_ = ranges_of(file.mesh);
    if (choice.smooth) add_normals(file.mesh);
    facts_ = {file.cells,
              file.points,
              static_cast<std::int64_t>(file.mesh.primitive_count()),
              file.bounds,
              file.stance,
              file.mesh.has_own_colors(),
              has_translucent_colors(file.mesh)};
  }
  host_ = std::make_shared<Mesh>(share_out(ranks, std::move(file.mesh), session.spare_ranks));
  format_ = ranks.broadcast_text(file.format);
  patch_names_ = broadcast_names(ranks, names_of(file.patches));
  ranks.broadcast(bytes_of(facts_));

  std::size_t range_count = 0;
  for (const Field& field : host_->fields) {
    fields_.push_back(field.info);
    range_count += 1 + field.info.components;
  }
  ranges_.resize(range_count);
  ranks.broadcast(std::as_writable_bytes(std::span(ranges_)));
}

ValueRange MeshData::range(std::size_t field, int component) const {
  std::size_t first = 0;
  for (std::size_t i = 0; i < field; ++i) first += 1 + fields_[i].components;
  return ranges_[first + (component - magnitude)];
}

std::shared_ptr<const Mesh> MeshData::on(Device device) {
  if (device != Device::cuda) return host_;
  if (!gpu_ && !fits_whole(device, *host_)) return host_;
  if (!gpu_) gpu_ = std::make_shared<Mesh>(copy_on(device, *host_));
  return gpu_;
}

Mesh copy_of(const Mesh& mesh) { return part_of(mesh, {{{0, mesh.primitive_count()}}}); }

}  // namespace weft
