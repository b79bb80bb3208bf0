#include "data/seams.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace weft {
namespace {

/// The side that a boundary face is on, or nothing if it takes no part.
using SideOf = std::function<std::optional<std::uint64_t>(std::size_t, int, std::uint32_t)>;

/// For each boundary face: 1 if it meets a face of another side. `side_of` takes a part, a patch
/// and a face.
Buffer<std::uint8_t> faces_that_meet(Communicator& ranks, const CellMesh& mesh,
                                     std::span<const CellPart> parts, const SideOf& side_of) {
  const CellFaces& faces = mesh.faces;
  const Vicinity vicinity = vicinity_of(ranks, mesh, parts);
  Matching matching(vicinity);
  std::vector<std::uint64_t> sides(faces.count() - faces.inner_count());
  for_each_boundary_face(faces, parts, [&](std::size_t part, FaceRun run, std::uint32_t face) {
    const std::optional<std::uint64_t> side = side_of(part, run.patch, face);
    if (!side || faces.points_of(face).empty()) return;
    const std::uint32_t item = face - faces.inner_count();
    sides[item] = *side;
    // Any corner lies in the box of a part that has the face.
    matching.add(part, mesh.positions[faces.points_of(face)[0]],
                 key_of_face(mesh, face, parts[part].region), item);
  });
  matching.match();

  Buffer<std::uint8_t> meets(sides.size());
  meets.fill_bytes(0);
  // Another side is either the least or the greatest.
  for (const std::uint64_t flip : {std::uint64_t{0}, UINT64_MAX})
    matching.compare([&](std::uint32_t item) { return sides[item] ^ flip; },
                     [&](std::uint32_t item, std::uint64_t least) {
                       meets[item] |= (least ^ flip) != sides[item];
                     });
  return meets;
}

/// A side of its own, unlike any piece's number.
std::uint64_t side_of_part(const Communicator& ranks, std::size_t part) {
  return (ranks.rank() + std::uint64_t{1}) << 32 | part;
}

/// Puts the faces from `begin` on in the given order.
void reorder(CellFaces& faces, std::uint32_t begin, std::span<const std::uint32_t> order) {
  std::vector<std::uint32_t> starts, points, owners;
  for (const std::uint32_t face : order) {
    starts.push_back(faces.starts[begin] + points.size());
    std::ranges::copy(faces.points_of(face), std::back_inserter(points));
    owners.push_back(faces.owners[face]);
  }
  std::ranges::copy(points, faces.points.data() + faces.starts[begin]);
  std::ranges::copy(starts, faces.starts.data() + begin);
  std::ranges::copy(owners, faces.owners.data() + begin);
}

}  // namespace

Vicinity vicinity_of(Communicator& ranks, const CellMesh& mesh, std::span<const CellPart> parts) {
  std::vector<Bounds> boxes(parts.size());
  // A part that is alone touches nothing.
  if (ranks.size() == 1 && parts.size() == 1) return {ranks, boxes};
  for_each_boundary_face(mesh.faces, parts, [&](std::size_t part, FaceRun, std::uint32_t face) {
    auto [low, high] = boxes[part];
    for (const std::uint32_t point : mesh.faces.points_of(face)) {
      const Vec3 at = vector_cast<double>(mesh.positions[point]);
      low = {std::min(low.x, at.x), std::min(low.y, at.y), std::min(low.z, at.z)};
      high = {std::max(high.x, at.x), std::max(high.y, at.y), std::max(high.z, at.z)};
    }
    boxes[part] = {low, high};
  });
  return {ranks, boxes};
}

std::uint64_t key_of_face(const CellMesh& mesh, std::uint32_t face, std::uint64_t scope) {
  std::uint64_t corners = 0;
  for (const std::uint32_t point : mesh.faces.points_of(face))
    corners += key_of(mesh.positions[point]);
  return key_of(scope, corners);
}

void find_seams(Communicator& ranks, CellMesh& mesh, std::span<const CellPart> parts,
                bool cells_were_dropped) {
  CellFaces& faces = mesh.faces;
  const Buffer<std::uint8_t> meets = faces_that_meet(
      ranks, mesh, parts,
      [&](std::size_t part, int patch, std::uint32_t face) -> std::optional<std::uint64_t> {
        if (patch == FaceRun::seam) return side_of_part(ranks, part);
        // Faces of one piece that coincide are a baffle, even if two shares have them.
        if (patch == FaceRun::unnamed && parts[part].hides_seams &&
            (faces.solid.empty() || faces.solid[faces.owners[face]]))
          return parts[part].piece;
        return std::nullopt;
      });
  std::vector<FaceRun> runs;
  for (const FaceRun& run : faces.boundary) {
    if (run.patch >= 0 || (run.patch == FaceRun::seam && !cells_were_dropped)) {
      runs.push_back(run);
      continue;
    }
    std::vector<std::uint32_t> order(run.end - run.begin);
    std::iota(order.begin(), order.end(), run.begin);
    const auto seams = std::stable_partition(order.begin(), order.end(), [&](std::uint32_t face) {
      return !meets[face - faces.inner_count()];
    });
    const std::uint32_t middle = run.begin + (seams - order.begin());
    if (middle > run.begin) runs.push_back({FaceRun::unnamed, run.begin, middle});
    if (middle < run.end) runs.push_back({FaceRun::seam, middle, run.end});
    if (middle > run.begin && middle < run.end) reorder(faces, run.begin, order);
  }
  faces.boundary = std::move(runs);
}

Buffer<std::uint8_t> marked_beyond_seams(Communicator& ranks, const CellMesh& mesh,
                                         std::span<const CellPart> parts,
                                         std::span<const std::uint8_t> marked) {
  const CellFaces& faces = mesh.faces;
  // A seam's two cells differ if its faces are on different sides.
  Buffer<std::uint8_t> beyond = faces_that_meet(
      ranks, mesh, parts,
      [&](std::size_t, int patch, std::uint32_t face) -> std::optional<std::uint64_t> {
        if (patch != FaceRun::seam) return std::nullopt;
        return marked[faces.owners[face]] != 0;
      });
  for_each_boundary_face(faces, parts, [&](std::size_t, FaceRun run, std::uint32_t face) {
    if (run.patch == FaceRun::seam && marked[faces.owners[face]])
      beyond[face - faces.inner_count()] ^= 1;
  });
  return beyond;
}

}  // namespace weft
