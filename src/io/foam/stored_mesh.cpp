#include "io/foam/stored_mesh.h"

#include <algorithm>
#include <functional>
#include <limits>

#include "core/error.h"
#include "core/parallel.h"
#include "io/volume/header_text.h"

namespace weft::foam {
namespace {

/// The mesh's other counts are checked against these lists, so the file's size must bound theirs.
List pass_full_list(Scanner& in, ItemType type) {
  List list = pass_list(in, type);
  if (list.form == List::Form::repeated) list.place.fail("one value cannot stand for this list");
  return list;
}

/// `starts` holds, for some faces, where each starts and the last ends.
template <class T>
void check_face_sizes(std::span<const T> starts, const List& list) {
  parallel_for(starts.size() - 1, 1 << 18, [&](std::int64_t begin, std::int64_t end) {
    int any_bad = 0;
    for (std::int64_t face = begin; face < end; ++face)
      any_bad |= (starts[face + 1] < starts[face]) | (starts[face + 1] - starts[face] < 3);
    if (any_bad) list.place.fail("by this list of where faces start, one has fewer than 3 points");
  });
}

Polygons read_all_compact(const List& starts, const List& corners, std::uint64_t point_count) {
  check_corner_count(corners.place, corners.size);
  Polygons all{read_labels(starts, {0, starts.size}, corners.size + 1),
               read_labels(corners, {0, corners.size}, point_count)};
  if (all.starts[0] != 0) starts.place.fail("the first face should start at 0");
  corners.expect_size(all.starts[starts.size - 1], "corners of faces");
  check_face_sizes<std::uint32_t>(all.starts.span(), starts);
  return all;
}

Polygons read_some_compact(const List& starts, const List& corners, std::uint64_t point_count,
                           const Selection& wanted) {
  Selection bounds, wanted_corners;
  for (const Selection::Run& run : wanted.runs()) bounds.add(run.begin, run.end + 1);
  const auto stored = read_labels<std::uint64_t>(starts, bounds, corners.size + 1);
  if (!stored.empty()) check_face_sizes(stored.span(), starts);
  Polygons some{Buffer<std::uint32_t>(wanted.size() + 1)};
  const std::uint64_t* start = stored.data();
  for (const Selection::Run& run : wanted.runs()) {
    const std::uint64_t count = run.end - run.begin;
    for (std::uint64_t i = 0; i < count; ++i)
      some.starts[run.before + i] = wanted_corners.size() + start[i] - start[0];
    wanted_corners.add(start[0], start[count]);
    start += count + 1;
  }
  check_corner_count(corners.place, wanted_corners.size());
  some.starts[wanted.size()] = wanted_corners.size();
  some.points = read_labels(corners, wanted_corners, point_count);
  return some;
}

}  // namespace

List pass_points(Scanner in) { return pass_full_list(in, {ItemType::scalar, 3}); }

std::uint64_t noted_cell_count_of(const Document& owner) {
  const auto words = words_of(owner.note, " :");
  const auto name = std::ranges::find(words, "nCells");
  return words.end() - name > 1 ? number_in<std::uint32_t>(name[1]).value_or(0) : 0;
}

StoredMesh::StoredMesh(const CaseCopy& copy, int subdomain, const MeshFolders& folders) {
  const auto open = [&](const char* name) { return copy.open(subdomain, folders.faces + name); };
  const std::function<void()> jobs[]{
      [&] {
        Document file = open("faces");
        const bool compact = file.type.starts_with("faceCompact");
        faces = pass_full_list(file.body, {compact ? ItemType::label : ItemType::face});
        if (compact) corners = pass_full_list(file.body, {ItemType::label});
      },
      [&] { points = pass_points(copy.open(subdomain, folders.points + "points").body); },
      [&] {
        Document file = open("owner");
        noted_cell_count = noted_cell_count_of(file);
        owners = pass_list(file.body, {ItemType::label});
      },
      [&] {
        Document file = open("neighbour");
        neighbours = pass_list(file.body, {ItemType::label});
      },
  };
  // A compressed file takes one thread, so the files are opened side by side.
  parallel_for(std::size(jobs), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t job = begin; job < end; ++job) jobs[job]();
  });
  face_count = corners && faces.size > 0 ? faces.size - 1 : faces.size;
  for (const List* list : {&faces, &points})
    if (list->size >= std::numeric_limits<std::uint32_t>::max())
      list->place.fail("this list is too long for one subdomain\n  Decompose the case.");
  owners.expect_size(face_count, "faces");

  patches = read_boundary(copy, subdomain, folders);
  std::erase_if(patches, [](const BoundaryPatch& patch) { return patch.size == 0; });
  inner_count = patches.empty() ? face_count : patches[0].start;
  if (!patches.empty())
    owners.expect_size(patches.back().start + patches.back().size, "faces by the boundary file");
  // Early versions and some converters give boundary faces a neighbour of -1.
  if (neighbours.size == face_count) drop_tail(neighbours, inner_count);
  neighbours.expect_size(inner_count, "inner faces by the boundary file");
}

Polygons StoredMesh::read_faces(const Selection& wanted) const {
  if (!corners) return read_polygons(faces, wanted, points.size);
  if (wanted.size() == face_count && face_count > 0)
    return read_all_compact(faces, *corners, points.size);
  return read_some_compact(faces, *corners, points.size, wanted);
}

Buffer<std::uint32_t> StoredMesh::read_cells(const List& list, const Selection& wanted) const {
  return read_labels(list, wanted, face_count);  // there are fewer cells than faces
}

}  // namespace weft::foam
