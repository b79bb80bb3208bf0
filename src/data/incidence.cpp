#include "data/incidence.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "core/error.h"
#include "core/scan.h"
#include "core/tasks.h"

namespace weft {
namespace {

constexpr std::size_t items_a_chunk = 4096;

std::size_t chunks_for(std::size_t items) { return (items + items_a_chunk - 1) / items_a_chunk; }

/// The items of a chunk, among `count`.
std::pair<std::size_t, std::size_t> range_of(std::size_t chunk, std::size_t count) {
  return {std::min(chunk * items_a_chunk, count), std::min((chunk + 1) * items_a_chunk, count)};
}

/// Deals faces to their cells. Each thread serves its own range of cells, without atomics, and
/// passes over the chunks of faces that lie outside it.
class FaceDealer {
 public:
  /// A chunk's owners before its neighbours is faster: the cell that one face leads to owns the
  /// next.
  enum class Order { ascending, owners_first };

  explicit FaceDealer(const CellFaces& faces) : faces_(faces), reach_(chunks_for(faces.count())) {
    for_each_task(reach_.size(), [&](std::size_t chunk) {
      std::uint32_t low = UINT32_MAX, high = 0;
      visit<Order::ascending>(chunk, [&](std::uint32_t cell, std::uint32_t) {
        low = std::min(low, cell);
        high = std::max(high, cell);
      });
      reach_[chunk] = {low, high};
    });
  }

  /// Calls `use(cell, face)` for each cell's faces.
  template <Order order = Order::ascending, class Use>
  void deal(const Use& use) const {
    const std::size_t tasks = std::min<std::size_t>(thread_count(), reach_.size());
    for_each_task(tasks, [&](std::size_t task) {
      const std::size_t first = faces_.cell_count * task / tasks;
      const std::size_t count = faces_.cell_count * (task + 1) / tasks - first;
      for (std::size_t chunk = 0; chunk < reach_.size(); ++chunk)
        if (reach_[chunk].second >= first && reach_[chunk].first < first + count)
          visit<order>(chunk, [=](std::uint32_t cell, std::uint32_t face) {
            if (cell - first < count) use(cell, face);
          });
    });
  }

 private:
  template <Order order, class Use>
  void visit(std::size_t chunk, Use use) const {
    const std::uint32_t* owners = faces_.owners.data();
    const std::uint32_t* neighbours = faces_.neighbours.data();
    const auto [first, end] = range_of(chunk, faces_.count());
    const std::size_t inner_end = std::min(end, faces_.inner_count());
    for (std::size_t face = first; face < end; ++face) {
      use(owners[face], face);
      if (order == Order::ascending && face < inner_end) use(neighbours[face], face);
    }
    if (order == Order::owners_first)
      for (std::size_t face = first; face < inner_end; ++face) use(neighbours[face], face);
  }

  const CellFaces& faces_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> reach_;
};

/// Turns the sizes of lists into their starts, and makes room for the items.
void lay_out(Incidence& lists) {
  const std::uint64_t total = exclusive_scan(lists.starts);
  if (total > UINT32_MAX) fail("one rank has too many cells\n  Use more ranks.");
  lists.items = Buffer<std::uint32_t>(total);
}

/// The cells that are not `wanted` get empty lists.
template <class Wanted>
Incidence list_faces(const CellFaces& faces, const FaceDealer& dealer, Wanted wanted) {
  Incidence lists{Buffer<std::uint32_t>(std::size_t{faces.cell_count} + 1)};
  lists.starts.fill_bytes(0);
  // Each list's cursor ends up as the start of the next list.
  std::uint32_t* cursors = lists.starts.data() + 1;
  dealer.deal([=](std::uint32_t cell, std::uint32_t) { cursors[cell] += wanted(cell); });
  lay_out(lists);
  dealer.deal([=, items = lists.items.data()](std::uint32_t cell, std::uint32_t face) {
    if (wanted(cell)) items[cursors[cell]++] = face;
  });
  return lists;
}

/// The distinct points of a chunk's cells, one cell after another. Sets each one's `sizes`.
std::vector<std::uint32_t> points_of(const CellFaces& faces, const Incidence& cell_faces,
                                     std::size_t chunk, std::uint32_t* sizes) {
  std::vector<std::uint32_t> points;
  // By a hash of the point: one more than where such a point was last listed.
  std::array<std::uint32_t, 1024> listed{};
  for (auto [cell, end] = range_of(chunk, faces.cell_count); cell < end; ++cell) {
    const std::ptrdiff_t start = std::ssize(points);
    for (const std::uint32_t face : cell_faces[cell])
      for (const std::uint32_t point : faces.points_of(face)) {
        std::uint32_t& last = listed[point * 0x9e3779b1U >> 22];
        if (last > start &&
            (points[last - 1] == point ||
             std::find(points.begin() + start, points.end(), point) != points.end()))
          continue;
        points.push_back(point);
        last = points.size();
      }
    sizes[cell] = points.size() - start;
  }
  return points;
}

/// Whether all faces have `corners`, and the cells have `sides` each. No closed cell has fewer than
/// four triangles or six quadrilaterals, so for those it is enough that they have so many in all.
bool all_cells_have(const CellFaces& faces, std::size_t sides, std::uint32_t corners) {
  if (!faces.solid.empty() || faces.points.size() != corners * faces.count() ||
      faces.count() + faces.inner_count() != sides * faces.cell_count)
    return false;
  std::atomic<bool> all = true;
  for_each_task(chunks_for(faces.count()), [&](std::size_t chunk) {
    const auto [first, end] = range_of(chunk, faces.count());
    const std::uint32_t* starts = faces.starts.data();
    std::uint32_t differences = 0;
    for (std::size_t face = first; face < end; ++face) differences |= starts[face] ^ corners * face;
    if (differences != 0) all = false;
  });
  return all;
}

/// Empty if all are.
Buffer<std::uint8_t> regular_cells(const CellFaces& faces, const FaceDealer& dealer) {
  // No two mixes of faces have the same score below the product of these primes.
  static constexpr int triangle = 11, quad = 13, other = 255;
  Buffer<std::uint8_t> scores(faces.cell_count);
  scores.fill_bytes(0);
  dealer.deal<FaceDealer::Order::owners_first>([of = scores.data(), starts = faces.starts.data()](
                                                   std::uint32_t cell, std::uint32_t face) {
    static constexpr std::array by_size{other, other, other, triangle, quad, other};
    of[cell] = std::min(of[cell] + by_size[std::min(starts[face + 1] - starts[face], 5U)], other);
  });
  std::atomic<bool> all = true;
  for_each_task(chunks_for(faces.cell_count), [&](std::size_t chunk) {
    const auto [first, end] = range_of(chunk, faces.cell_count);
    const auto mine = scores.span().subspan(first, end - first);
    for (std::uint8_t& score : mine)
      score = score == 6 * quad || score == 4 * triangle || score == 3 * quad + 2 * triangle;
    for (std::size_t cell = first; cell < std::min(end, faces.solid.size()); ++cell)
      scores[cell] = scores[cell] && faces.solid[cell];
    if (std::ranges::find(mine, 0) != mine.end()) all = false;
  });
  return all ? Buffer<std::uint8_t>() : std::move(scores);
}

}  // namespace

Incidence faces_of_cells(const CellFaces& faces) {
  return list_faces(faces, FaceDealer(faces), [](std::uint32_t) { return true; });
}

IrregularCells irregular_cells(const CellFaces& faces) {
  if (all_cells_have(faces, 6, 4) || all_cells_have(faces, 4, 3)) return {};
  const FaceDealer dealer(faces);
  IrregularCells found{regular_cells(faces, dealer)};
  if (found.is_regular.empty()) return found;

  Incidence& lists = found.points;
  lists.starts = Buffer<std::uint32_t>(std::size_t{faces.cell_count} + 1);
  lists.starts[faces.cell_count] = 0;
  std::vector<std::vector<std::uint32_t>> points(chunks_for(faces.cell_count));
  {
    const Incidence cell_faces = list_faces(
        faces, dealer, [is = found.is_regular.data()](std::uint32_t cell) { return !is[cell]; });
    for_each_task(points.size(), [&](std::size_t chunk) {
      points[chunk] = points_of(faces, cell_faces, chunk, lists.starts.data());
    });
  }
  lay_out(lists);
  for_each_task(points.size(), [&](std::size_t chunk) {
    std::ranges::copy(std::exchange(points[chunk], {}),
                      lists.items.data() + lists.starts[chunk * items_a_chunk]);
  });
  return found;
}

}  // namespace weft
