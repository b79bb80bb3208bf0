#include "data/cell_parts.h"

#include <algorithm>

#include "core/error.h"
#include "core/parallel.h"

namespace weft {
namespace {

/// Indices wrap round, so a shift may be negative.
void copy_shifted(const std::uint32_t* from, std::size_t count, std::uint32_t shift,
                  std::uint32_t* to) {
  parallel_for(static_cast<std::int64_t>(count), 1 << 18, [=](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) to[i] = from[i] + shift;
  });
}

/// Where the next faces go.
struct Cursor {
  std::uint64_t face = 0, corner = 0;
};

void append(const CellFaces& from, std::size_t begin, std::size_t end, const CellPart& part,
            Cursor& at, CellFaces& to) {
  if (begin == end) return;
  const std::size_t corners = from.starts[end] - from.starts[begin];
  copy_shifted(&from.starts[begin], end - begin, at.corner - from.starts[begin],
               &to.starts[at.face]);
  copy_shifted(&from.owners[begin], end - begin, part.cells.begin, &to.owners[at.face]);
  copy_shifted(from.points.data() + from.starts[begin], corners, part.points.begin,
               to.points.data() + at.corner);
  at = {at.face + (end - begin), at.corner + corners};
}

/// Builds the faces of a selection, in their new order.
class Selector {
 public:
  Selector(const CellFaces& from, std::span<const std::uint8_t> kept)
      : from_(from), kept_(kept), new_cell_(from.cell_count) {
    for (std::uint32_t cell = 0; cell < from.cell_count; ++cell) {
      new_cell_[cell] = result_.cells.size();
      if (kept[cell]) result_.cells.push_back(cell);
    }
  }

  CellSubset select() && {
    std::vector<std::uint32_t> neighbours, bared;
    for (std::uint32_t face = 0; face < from_.inner_count(); ++face) {
      const bool owner = kept_[from_.owners[face]], neighbour = kept_[from_.neighbours[face]];
      if (owner != neighbour) bared.push_back(face);
      if (!owner || !neighbour) continue;
      add(face);
      neighbours.push_back(new_cell_[from_.neighbours[face]]);
    }
    for (const FaceRun& run : from_.boundary) {
      for (std::uint32_t face = run.begin; face < run.end; ++face) {
        if (!kept_[from_.owners[face]]) continue;
        add(face);
        result_.boundary.push_back(face - from_.inner_count());
      }
      end_run(run.patch, neighbours.size());
    }
    for (const std::uint32_t face : bared) add(face);
    end_run(FaceRun::unnamed, neighbours.size());
    renumber_points();

    CellFaces& faces = result_.faces;
    faces.cell_count = result_.cells.size();
    faces.starts = to_buffer(starts_);
    faces.points = to_buffer(points_);
    faces.owners = to_buffer(owners_);
    faces.neighbours = to_buffer(neighbours);
    faces.solid = Buffer<std::uint8_t>(from_.solid.empty() ? 0 : faces.cell_count);
    for (std::size_t cell = 0; cell < faces.solid.size(); ++cell)
      faces.solid[cell] = from_.solid[result_.cells[cell]];
    return std::move(result_);
  }

 private:
  /// A face that has lost its owner is turned round.
  void add(std::uint32_t face) {
    const auto points = from_.points_of(face);
    const bool has_owner = kept_[from_.owners[face]];
    owners_.push_back(new_cell_[has_owner ? from_.owners[face] : from_.neighbours[face]]);
    if (has_owner)
      points_.insert(points_.end(), points.begin(), points.end());
    else
      points_.insert(points_.end(), points.rbegin(), points.rend());
    starts_.push_back(points_.size());
  }

  void end_run(int patch, std::uint32_t inner_count) {
    std::vector<FaceRun>& runs = result_.faces.boundary;
    const std::uint32_t begin = runs.empty() ? inner_count : runs.back().end;
    if (const std::uint32_t end = owners_.size(); end > begin) runs.push_back({patch, begin, end});
  }

  void renumber_points() {
    constexpr std::uint32_t unused = UINT32_MAX;
    std::vector<std::uint32_t> numbers(points_.empty() ? 0 : std::ranges::max(points_) + 1, unused);
    for (std::uint32_t& point : points_) {
      if (numbers[point] == unused) {
        numbers[point] = result_.points.size();
        result_.points.push_back(point);
      }
      point = numbers[point];
    }
  }

  const CellFaces& from_;
  std::span<const std::uint8_t> kept_;
  std::vector<std::uint32_t> new_cell_;
  std::vector<std::uint32_t> starts_{0}, points_, owners_;
  CellSubset result_;
};

}  // namespace

CellFaces join(std::vector<CellFaces> faces, std::span<CellPart> parts) {
  std::uint64_t cells = 0, points = 0;
  Cursor boundary, all;
  for (const CellFaces& part : faces) {
    boundary.face += part.inner_count();
    boundary.corner += part.inner_count() > 0 ? part.starts[part.inner_count()] : 0;
    all = {all.face + part.count(), all.corner + part.points.size()};
  }
  const auto advance = [](std::uint64_t& next, std::size_t count) {
    next += count;
    return IndexRange{static_cast<std::uint32_t>(next - count), static_cast<std::uint32_t>(next)};
  };
  std::uint64_t next_face = boundary.face;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i].cells = advance(cells, faces[i].cell_count);
    parts[i].points = advance(points, parts[i].points.size());
    parts[i].boundary = advance(next_face, faces[i].count() - faces[i].inner_count());
  }
  if (std::max({all.corner, points, cells + all.face}) > UINT32_MAX)
    fail("one rank has too many cells: {}\n  Use more ranks.", cells);
  if (faces.size() == 1 && all.face > 0) return std::move(faces[0]);

  CellFaces joined{static_cast<std::uint32_t>(cells), Buffer<std::uint32_t>(all.face + 1),
                   Buffer<std::uint32_t>(all.corner), Buffer<std::uint32_t>(all.face),
                   Buffer<std::uint32_t>(boundary.face)};
  joined.starts[all.face] = all.corner;
  if (std::ranges::any_of(faces, [](const CellFaces& part) { return !part.solid.empty(); })) {
    joined.solid = Buffer<std::uint8_t>(cells);
    joined.solid.fill_bytes(1);
  }
  Cursor inner;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    // Each part is freed as it is copied, so the mesh is never in memory twice.
    const CellFaces from = std::move(faces[i]);
    const CellPart& part = parts[i];
    copy_shifted(from.neighbours.data(), from.inner_count(), part.cells.begin,
                 joined.neighbours.data() + inner.face);
    append(from, 0, from.inner_count(), part, inner, joined);
    append(from, from.inner_count(), from.count(), part, boundary, joined);
    if (!from.solid.empty()) std::ranges::copy(from.solid.span(), &joined.solid[part.cells.begin]);
    const std::uint32_t shift = part.boundary.begin - from.inner_count();
    for (const FaceRun& run : from.boundary)
      if (run.end > run.begin)
        joined.boundary.push_back({run.patch, run.begin + shift, run.end + shift});
  }
  return joined;
}

CellSubset select_cells(const CellFaces& faces, std::span<const std::uint8_t> kept) {
  return Selector(faces, kept).select();
}

}  // namespace weft
