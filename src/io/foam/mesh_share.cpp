#include "io/foam/mesh_share.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/parallel.h"

namespace weft::foam {
namespace {

constexpr std::uint32_t no_cell = std::numeric_limits<std::uint32_t>::max();

/// One more than the largest; 0 if there is none.
std::uint32_t count_named_in(std::span<const std::uint32_t> labels) {
  std::uint32_t count = 0;
  for (const std::uint32_t label : labels) count = std::max(count, label + 1);
  return count;
}

/// A face of a share's cell. Cells count from the share's first, and others are `no_cell`.
struct TouchingFace {
  std::uint32_t face, owner, neighbour;
};

struct Search {
  std::vector<TouchingFace> faces;
  std::uint32_t stored_cells = 0;
};

Search search_window(const StoredMesh& mesh, std::uint64_t begin, std::uint64_t end,
                     std::uint32_t first_cell, std::uint32_t end_cell) {
  const auto owners = mesh.read_cells(mesh.owners, {begin, end});
  const auto neighbours = mesh.read_cells(
      mesh.neighbours, {std::min(begin, mesh.inner_count), std::min(end, mesh.inner_count)});
  const auto local = [&](std::uint32_t cell) {
    return cell - first_cell < end_cell - first_cell ? cell - first_cell : no_cell;
  };
  Search found{{}, std::max(count_named_in(owners.span()), count_named_in(neighbours.span()))};
  for (std::size_t i = 0; i < owners.size(); ++i) {
    const TouchingFace face{static_cast<std::uint32_t>(begin + i), local(owners[i]),
                            i < neighbours.size() ? local(neighbours[i]) : no_cell};
    if (face.owner != no_cell || face.neighbour != no_cell) found.faces.push_back(face);
  }
  return found;
}

Search search(const StoredMesh& mesh, std::uint32_t first_cell, std::uint32_t end_cell) {
  constexpr std::uint64_t window = 1 << 18;
  std::vector<Search> windows((mesh.face_count + window - 1) / window);
  parallel_for(windows.size(), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i)
      windows[i] = search_window(mesh, i * window, std::min((i + 1) * window, mesh.face_count),
                                 first_cell, end_cell);
  });
  std::size_t count = 0;
  for (const Search& found : windows) count += found.faces.size();
  Search all;
  all.faces.reserve(count);
  for (Search& found : windows) {
    all.stored_cells = std::max(all.stored_cells, found.stored_cells);
    all.faces.insert(all.faces.end(), found.faces.begin(), found.faces.end());
    found = {};
  }
  return all;
}

/// Numbers the points that `corners` use from 0, in their order, and returns which they are.
Selection renumber(std::span<std::uint32_t> corners) {
  std::vector<std::uint64_t> used(count_named_in(corners) / 64 + 1);
  for (const std::uint32_t point : corners) used[point / 64] |= std::uint64_t{1} << point % 64;
  Selection points;
  std::vector<std::uint32_t> used_before(used.size());
  for (std::size_t word = 0; word < used.size(); ++word) {
    used_before[word] = points.size();
    for (std::uint64_t bits = used[word]; bits != 0; bits &= bits - 1) {
      const std::uint64_t point = word * 64 + std::countr_zero(bits);
      points.add(point, point + 1);
    }
  }
  parallel_for(corners.size(), 1 << 16, [&](std::int64_t begin, std::int64_t end) {
    for (std::uint32_t& point : corners.subspan(begin, end - begin))
      point = used_before[point / 64] +
              std::popcount(used[point / 64] & ((std::uint64_t{1} << point % 64) - 1));
  });
  return points;
}

/// Puts inner faces first, then the patches', then those that the share's edge has cut.
CellFaces arrange(const std::vector<TouchingFace>& touching, const Polygons& polygons,
                  std::uint64_t stored_inner_count) {
  CellFaces faces{.starts = Buffer<std::uint32_t>(touching.size() + 1),
                  .points = Buffer<std::uint32_t>(polygons.points.size()),
                  .owners = Buffer<std::uint32_t>(touching.size())};
  enum Kind { inner, outer, cut };
  const auto kind_of = [&](const TouchingFace& face) {
    if (face.face >= stored_inner_count) return outer;
    return face.owner == no_cell || face.neighbour == no_cell ? cut : inner;
  };
  faces.neighbours = Buffer<std::uint32_t>(
      std::ranges::count_if(touching, [&](const auto& face) { return kind_of(face) == inner; }));
  std::uint32_t next = 0, corner = 0;
  for (const Kind kind : {inner, outer, cut})
    for (std::size_t i = 0; i < touching.size(); ++i) {
      const TouchingFace& face = touching[i];
      if (kind_of(face) != kind) continue;
      const bool turned = face.owner == no_cell;
      faces.starts[next] = corner;
      faces.owners[next] = turned ? face.neighbour : face.owner;
      if (kind == inner) faces.neighbours[next] = face.neighbour;
      for (auto at = polygons.starts[i]; at < polygons.starts[i + 1]; ++at)
        faces.points[corner++] = polygons.points[at];
      if (turned) std::reverse(&faces.points[faces.starts[next] + 1], faces.points.data() + corner);
      ++next;
    }
  faces.starts[next] = corner;
  return faces;
}

}  // namespace

MeshShare read_whole(const StoredMesh& mesh) {
  MeshShare share{.origin = {.stored_points = mesh.points.size, .points = {0, mesh.points.size}}};
  CellFaces& faces = share.faces;
  Polygons polygons = mesh.read_faces({0, mesh.face_count});
  faces.starts = std::move(polygons.starts);
  faces.points = std::move(polygons.points);
  faces.owners = mesh.read_cells(mesh.owners, {0, mesh.face_count});
  faces.neighbours = mesh.read_cells(mesh.neighbours, {0, mesh.inner_count});
  faces.cell_count =
      std::max(count_named_in(faces.owners.span()), count_named_in(faces.neighbours.span()));
  share.origin.stored_cells = share.origin.end_cell = faces.cell_count;
  for (const BoundaryPatch& patch : mesh.patches)
    share.origin.patches.push_back({patch, {0, patch.size}});
  return share;
}

MeshShare read_share(const StoredMesh& mesh, int part, int parts) {
  if (parts == 1 && std::ranges::none_of(mesh.patches, &BoundaryPatch::repeats_another))
    return read_whole(mesh);
  // The note spares a pass. If it is wrong, the shares are unequal but still cover all cells.
  const std::uint64_t cells =
      mesh.noted_cell_count ? mesh.noted_cell_count : search(mesh, 0, 0).stored_cells;
  const std::uint32_t first = part_start(cells, part, parts);
  const std::uint32_t end = part + 1 < parts ? part_start(cells, part + 1, parts) : no_cell;
  Search found = search(mesh, first, end);
  for (const BoundaryPatch& patch : mesh.patches)
    if (patch.repeats_another())
      std::erase_if(found.faces,
                    [&](const auto& face) { return face.face - patch.start < patch.size; });

  Selection wanted;
  for (const TouchingFace& face : found.faces) wanted.add(face.face, face.face + 1);
  MeshShare share{arrange(found.faces, mesh.read_faces(wanted), mesh.inner_count),
                  {.stored_cells = found.stored_cells,
                   .stored_points = mesh.points.size,
                   .first_cell = std::min(first, found.stored_cells),
                   .end_cell = std::min(end, found.stored_cells)}};
  share.faces.cell_count = share.origin.end_cell - share.origin.first_cell;
  share.origin.points = renumber(share.faces.points.span());
  for (const BoundaryPatch& patch : mesh.patches) {
    const std::uint64_t patch_end = patch.start + patch.size;
    Selection faces;
    for (const Selection::Run& run : wanted.runs_meeting(patch.start, patch_end))
      faces.add(std::max(run.begin, patch.start) - patch.start,
                std::min(run.end, patch_end) - patch.start);
    if (faces.size() > 0) share.origin.patches.push_back({patch, std::move(faces)});
  }
  return share;
}

}  // namespace weft::foam
