#include "data/incidence.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/parallel.h"
#include "core/scan.h"

namespace weft {
namespace {

constexpr std::size_t items_a_chunk = 4096;

std::size_t chunks_for(std::size_t items) { return (items + items_a_chunk - 1) / items_a_chunk; }

void for_each_task(std::size_t count, const std::function<void(std::size_t)>& work) {
  parallel_for(static_cast<std::int64_t>(count), 1, [&](std::int64_t task, std::int64_t end) {
    for (; task < end; ++task) work(task);
  });
}

/// `visit(chunk, use)` calls `use(list, item)` for the items of a chunk, ascending. Each thread
/// fills its own range of lists, without atomics, and passes over the chunks that lie outside it.
template <class Visit>
Incidence group(std::size_t lists, std::size_t chunks, const Visit& visit) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> reach(chunks);
  for_each_task(chunks, [&](std::size_t chunk) {
    std::uint32_t low = UINT32_MAX, high = 0;
    visit(chunk, [&](std::uint32_t list, std::uint32_t) {
      low = std::min(low, list);
      high = std::max(high, list);
    });
    reach[chunk] = {low, high};
  });
  const std::size_t tasks = std::min<std::size_t>(thread_count(), chunks);
  const auto visit_all = [&](const auto& use) {
    for_each_task(tasks, [&](std::size_t task) {
      const std::size_t first = lists * task / tasks;
      const std::size_t count = lists * (task + 1) / tasks - first;
      for (std::size_t chunk = 0; chunk < chunks; ++chunk)
        if (reach[chunk].second >= first && reach[chunk].first < first + count)
          visit(chunk, [&](std::uint32_t list, std::uint32_t item) {
            if (list - first < count) use(list, item);
          });
    });
  };

  Incidence result{Buffer<std::uint32_t>(lists + 1)};
  result.starts.fill_bytes(0);
  // Each list's cursor ends up as the start of the next list.
  std::uint32_t* cursors = result.starts.data() + 1;
  visit_all([=](std::uint32_t list, std::uint32_t) { ++cursors[list]; });
  const std::uint64_t total = exclusive_scan(result.starts);
  if (total > UINT32_MAX) fail("one rank has too many cells\n  Use more ranks.");
  result.items = Buffer<std::uint32_t>(total);
  visit_all([=, items = result.items.data()](std::uint32_t list, std::uint32_t item) {
    items[cursors[list]++] = item;
  });
  return result;
}

/// The distinct points of each of a chunk's cells.
struct Corners {
  std::vector<std::uint32_t> points;
  std::vector<std::uint32_t> ends;
};

Corners corners_of(const CellFaces& faces, const Incidence& cell_faces, std::size_t chunk) {
  const std::size_t first = chunk * items_a_chunk;
  const std::size_t end = std::min<std::size_t>(first + items_a_chunk, faces.cell_count);
  Corners corners;
  std::vector<std::uint32_t>& points = corners.points;
  points.reserve(8 * (end - first));
  // By a hash of the point: one more than where such a point was last listed.
  std::array<std::uint32_t, 1024> listed{};
  for (std::size_t cell = first; cell < end; ++cell) {
    const std::ptrdiff_t start = std::ssize(points);
    for (const std::uint32_t face : cell_faces[cell])
      for (std::uint32_t i = faces.starts[face]; i < faces.starts[face + 1]; ++i) {
        const std::uint32_t point = faces.points[i];
        std::uint32_t& last = listed[point * 0x9e3779b1U >> 22];
        if (last > start &&
            (points[last - 1] == point ||
             std::find(points.begin() + start, points.end(), point) != points.end()))
          continue;
        points.push_back(point);
        last = points.size();
      }
    corners.ends.push_back(points.size());
  }
  return corners;
}

}  // namespace

Incidence faces_of_cells(const CellFaces& faces) {
  return group(faces.cell_count, chunks_for(faces.count()), [&](std::size_t chunk, auto&& use) {
    const std::size_t end = std::min((chunk + 1) * items_a_chunk, faces.count());
    for (std::size_t face = chunk * items_a_chunk; face < end; ++face) {
      use(faces.owners[face], face);
      if (face < faces.inner_count()) use(faces.neighbours[face], face);
    }
  });
}

Incidence around_points(const CellFaces& faces, std::size_t point_count) {
  std::vector<Corners> corners(chunks_for(faces.cell_count));
  {
    const Incidence cell_faces = faces_of_cells(faces);
    for_each_task(corners.size(), [&](std::size_t chunk) {
      corners[chunk] = corners_of(faces, cell_faces, chunk);
    });
  }
  std::vector<FaceRun> patches;
  std::ranges::copy_if(faces.boundary, std::back_inserter(patches),
                       [](const FaceRun& run) { return run.patch >= 0; });
  return group(point_count, corners.size() + patches.size(), [&](std::size_t chunk, auto&& use) {
    if (chunk < corners.size()) {
      const auto& [points, ends] = corners[chunk];
      for (std::size_t cell = 0, i = 0; cell < ends.size(); ++cell)
        for (; i < ends[cell]; ++i) use(points[i], chunk * items_a_chunk + cell);
      return;
    }
    const FaceRun& run = patches[chunk - corners.size()];
    for (std::uint32_t face = run.begin; face < run.end; ++face)
      for (const std::uint32_t point : faces.points_of(face))
        use(point, faces.cell_count + (face - faces.inner_count()));
  });
}

}  // namespace weft
