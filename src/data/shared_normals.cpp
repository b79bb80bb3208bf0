#include "data/shared_normals.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "data/mesh_normals.h"
#include "data/mesh_picking.h"
#include "data/vicinity.h"

namespace weft {
namespace {

constexpr std::uint32_t none = UINT32_MAX;

/// The corners of the other ranks' triangles that touch this rank's.
std::vector<Vec3f> fetch_rim(Communicator& ranks, const Mesh& mesh) {
  if (ranks.size() == 1) return {};
  Bounds box;
  for (const Vec3f& position : mesh.positions.span()) box.include(vector_cast<double>(position));
  const Vicinity vicinity(ranks, {&box, 1});
  Matching matching(vicinity);
  for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
    matching.add(0, mesh.positions[vertex], key_of(mesh.positions[vertex]), vertex);
  matching.match();

  std::vector<std::vector<Vec3f>> rims(vicinity.slots());
  for (std::size_t slot = 0; slot < rims.size(); ++slot) {
    if (matching.marks(slot).empty()) continue;
    std::vector<bool> shared(mesh.positions.size());
    for (const Matching::Mark& mark : matching.marks(slot)) shared[mark.item] = true;
    for (std::size_t first = 0; first < mesh.triangles.size(); first += 3) {
      const auto corners = mesh.triangles.span().subspan(first, 3);
      if (std::ranges::any_of(corners, [&](std::uint32_t vertex) { return shared[vertex]; }))
        for (const std::uint32_t vertex : corners) rims[slot].push_back(mesh.positions[vertex]);
    }
  }
  std::vector<Vec3f> rim;
  for (const auto& theirs : vicinity.trade(std::move(rims)))
    rim.insert(rim.end(), theirs.begin(), theirs.end());
  return rim;
}

/// The mesh's triangles and then the rim's, with one vertex for each position.
Mesh welded(const Mesh& mesh, std::span<const Vec3f> rim) {
  std::vector<Vec3f> positions;
  std::vector<std::uint32_t> table(std::bit_ceil(2 * (mesh.positions.size() + rim.size())), none);
  const auto vertex_at = [&](const Vec3f& position) {
    for (std::size_t slot = key_of(position);; ++slot) {
      std::uint32_t& vertex = table[slot & (table.size() - 1)];
      if (vertex == none) {
        positions.push_back(position);
        return vertex = positions.size() - 1;
      }
      if (positions[vertex] == position) return vertex;
    }
  };
  std::vector<std::uint32_t> vertices(mesh.positions.size());
  std::ranges::transform(mesh.positions.span(), vertices.begin(), vertex_at);
  Mesh whole{.triangles = Buffer<std::uint32_t>(mesh.triangles.size() + rim.size())};
  std::ranges::transform(mesh.triangles.span(), whole.triangles.data(),
                         [&](std::uint32_t vertex) { return vertices[vertex]; });
  std::ranges::transform(rim, whole.triangles.data() + mesh.triangles.size(), vertex_at);
  whole.positions = to_buffer(positions);
  return whole;
}

/// A vertex of `mesh` is copied for each further normal that its corners have in `whole`.
void adopt_normals(const Mesh& whole, Mesh& mesh) {
  std::vector<std::uint32_t> originals(mesh.positions.size());
  std::iota(originals.begin(), originals.end(), 0);
  std::vector<std::uint32_t> normals(originals.size(), none), next_copies(originals.size(), none);
  for (std::size_t corner = 0; corner < mesh.triangles.size(); ++corner) {
    std::uint32_t& vertex = mesh.triangles[corner];
    const std::uint32_t normal = whole.triangles[corner];
    while (normals[vertex] != none && normals[vertex] != normal) {
      if (next_copies[vertex] == none) {
        next_copies[vertex] = originals.size();
        originals.push_back(originals[vertex]);
        normals.push_back(none);
        next_copies.push_back(none);
      }
      vertex = next_copies[vertex];
    }
    normals[vertex] = normal;
  }
  if (originals.size() > mesh.positions.size()) pick_vertices(mesh, originals, mesh);
  mesh.normals = Buffer<Vec3f>(normals.size());
  std::ranges::transform(normals, mesh.normals.data(), [&](std::uint32_t normal) {
    return normal == none ? Vec3f{0, 0, 0} : whole.normals[normal];
  });
}

}  // namespace

void add_shared_normals(Communicator& ranks, Mesh& mine) {
  const std::vector<Vec3f> rim = fetch_rim(ranks, mine);
  if (mine.triangles.empty()) return;
  Mesh whole = welded(mine, rim);
  add_normals(whole);
  adopt_normals(whole, mine);
}

}  // namespace weft
