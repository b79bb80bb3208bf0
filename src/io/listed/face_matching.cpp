// Sides are sorted by their lowest point in one counting pass. That leaves a handful to compare,
// and keeps whatever locality the numbering of the points has.

#include "io/listed/face_matching.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <vector>

#include "core/error.h"
#include "core/scan.h"
#include "io/listed/orientation.h"
#include "io/mesh/arrays.h"

namespace weft::listed {
namespace {

struct Side {
  /// A hash of the set of points. The lowest bit says which way they turn, seen from outside.
  std::uint64_t key;
  std::uint32_t cell, number;

  [[nodiscard]] std::uint64_t face() const { return key >> 1; }
};

std::uint32_t add_one(std::uint32_t& counter) {
  return std::atomic_ref(counter).fetch_add(1, std::memory_order_relaxed);
}

class Matcher {
 public:
  Matcher(CellList& cells, std::span<const Role> roles) : cells_(cells), roles_(roles) {}

  Matching run(const Coordinates& coordinates) {
    count_sides(coordinates);
    sort_sides();
    const std::size_t sides = sides_.size();
    result_.across = Buffer<std::uint32_t>(sides);
    clashes_ = Buffer<bool>(sides);
    for_each_index(bucket_ends_.size(), [&](std::size_t bucket) {
      match({sides_.data() + (bucket == 0 ? 0 : bucket_ends_[bucket - 1]),
             sides_.data() + bucket_ends_[bucket]});
    });
    sides_ = {};
    if (any_clash_) follow_majority();
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool takes_part(std::size_t cell) const {
    return roles_[cell] != Role::absent && shapes[cells_.types[cell]].solid();
  }

  /// Buckets are made finer where a point is the lowest of many sides, as among tetrahedra.
  [[nodiscard]] std::size_t bucket_of(Points face) const {
    std::uint32_t lowest = UINT32_MAX, sum = 0;
    for (const std::uint32_t point : face) lowest = std::min(lowest, point), sum += point;
    return lowest * buckets_a_point_ + (sum * 0x9E3779B1 >> 16 & (buckets_a_point_ - 1));
  }

  void count_sides(const Coordinates& coordinates) {
    const std::size_t count = roles_.size();
    buckets_a_point_ =
        std::bit_ceil(std::min<std::size_t>(count / (cells_.point_count + 1), 8) + 1);
    bucket_ends_ = Buffer<std::uint32_t>(cells_.point_count * buckets_a_point_);
    bucket_ends_.fill_bytes(0);
    result_.first_side = Buffer<std::uint32_t>(count + 1);
    result_.first_side.fill_bytes(0);
    result_.inside_out = Buffer<bool>(count);
    result_.inside_out.fill_bytes(0);
    for_each_index(count, [&](std::size_t cell) {
      if (!takes_part(cell)) return;
      const Shape& shape = shapes[cells_.types[cell]];
      const Points entry = entry_of(cells_, cell);
      if (shape.kind == Shape::polyhedron)
        align_faces(cells_.points.span().subspan(cells_.starts[cell], entry.size()));
      result_.inside_out[cell] = handedness(shape, entry, coordinates) < 0;
      std::uint32_t sides = 0;
      for_each_face(cells_, cell, [&](Points face) {
        add_one(bucket_ends_[bucket_of(face)]);
        ++sides;
      });
      result_.first_side[cell] = sides;
    });
    check_share_size(cells_.path, exclusive_scan(result_.first_side), "faces");
  }

  void sort_sides() {
    sides_ = Buffer<Side>(exclusive_scan(bucket_ends_));
    for_each_index(roles_.size(), [&](std::uint32_t cell) {
      if (!takes_part(cell)) return;
      std::uint32_t number = result_.first_side[cell];
      for_each_face(cells_, cell, [&](Points face) {
        std::uint64_t hash = 0;
        std::size_t lowest = 0;
        for (std::size_t i = 0; i < face.size(); ++i) {
          hash += scrambled(face[i]);
          lowest = face[i] < face[lowest] ? i : lowest;
        }
        const std::size_t last = face.size() - 1;
        const bool turn =
            face[lowest == last ? 0 : lowest + 1] < face[lowest == 0 ? last : lowest - 1];
        sides_[add_one(bucket_ends_[bucket_of(face)])] = {
            hash << 1 | std::uint64_t{turn != result_.inside_out[cell]}, cell, number++};
      });
    });
  }

  void match(std::span<Side> bucket) {
    std::sort(bucket.begin(), bucket.end(), [](const Side& a, const Side& b) {
      return a.face() != b.face() ? a.face() < b.face() : a.number < b.number;
    });
    for (std::size_t begin = 0, end = 0; begin < bucket.size(); begin = end) {
      while (end < bucket.size() && bucket[end].face() == bucket[begin].face()) ++end;
      const std::span<Side> same = bucket.subspan(begin, end - begin);
      if (same.size() == 1)
        set_across(same[0], outside);
      else if (same.size() == 2 && same[0].key != same[1].key && same[0].cell != same[1].cell)
        join(same[0], same[1]);
      else
        match_odd(same);
    }
  }

  /// Where more than two cells meet, the first on one side gets the first on the other, and so on.
  void match_odd(std::span<const Side> same) {
    std::array<std::vector<Side>, 2> turns;
    for (std::size_t i = 0; i < same.size(); ++i) {
      if (i + 1 < same.size() && same[i].cell == same[i + 1].cell) {
        set_across(same[i], same_cell);
        set_across(same[++i], same_cell);
      } else {
        set_across(same[i], outside);
        turns[same[i].key & 1].push_back(same[i]);
      }
    }
    for (std::size_t i = 0; i < std::min(turns[0].size(), turns[1].size()); ++i)
      join(turns[0][i], turns[1][i]);
    const std::vector<Side>& pair = turns[0].empty() ? turns[1] : turns[0];
    if (pair.size() == 2 && turns[0].size() + turns[1].size() == 2 &&
        distinct_corners(pair[0].cell) != distinct_corners(pair[1].cell)) {
      join(pair[0], pair[1]);
      clashes_[pair[0].number] = clashes_[pair[1].number] = true;
      any_clash_.store(true, std::memory_order_relaxed);
    }
  }

  [[nodiscard]] std::vector<std::uint32_t> distinct_corners(std::size_t cell) const {
    std::vector<std::uint32_t> corners;
    for_each_corner(cells_, cell, [&](std::uint32_t point) { corners.push_back(point); });
    std::ranges::sort(corners);
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
    return corners;
  }

  void set_across(const Side& side, std::uint32_t across) {
    result_.across[side.number] = across;
    clashes_[side.number] = false;
  }

  void join(const Side& a, const Side& b) { set_across(a, b.cell), set_across(b, a.cell); }

  /// The coordinates misjudge slivers and tangled cells, which then clash with their neighbours.
  /// Each connected body is made to agree with most of its cells.
  void follow_majority() {
    enum Camp : std::uint8_t { unseen, with_seed, against_seed };
    std::vector<Camp> camps(roles_.size(), unseen);
    std::vector<std::uint32_t> body;
    for (std::uint32_t seed = 0; seed < camps.size(); ++seed) {
      if (camps[seed] != unseen) continue;
      camps[seed] = with_seed;
      body = {seed};
      std::size_t against = 0;
      for (std::size_t next = 0; next < body.size(); ++next) {
        const std::uint32_t cell = body[next];
        against += camps[cell] == against_seed;
        for (auto side = result_.first_side[cell]; side < result_.first_side[cell + 1]; ++side) {
          const std::uint32_t other = result_.across[side];
          if (other >= most_items || camps[other] != unseen) continue;
          camps[other] = (camps[cell] == with_seed) != clashes_[side] ? with_seed : against_seed;
          body.push_back(other);
        }
      }
      const Camp wrong = 2 * against > body.size() ? with_seed : against_seed;
      for (const std::uint32_t cell : body) result_.inside_out[cell] ^= camps[cell] == wrong;
    }
  }

  CellList& cells_;
  std::span<const Role> roles_;
  Matching result_;
  std::size_t buckets_a_point_ = 1;
  Buffer<std::uint32_t> bucket_ends_;  // first the sizes, then the starts, which filling advances
  Buffer<Side> sides_;
  Buffer<bool> clashes_;  // for each side: whether the cell across turns it the same way
  std::atomic<bool> any_clash_ = false;
};

}  // namespace

void check_share_size(const std::string& path, std::uint64_t count, const char* things) {
  if (count >= most_items)
    fail("{} is too large: {} {} cannot be numbered in 32 bits\n  Use more ranks or more pieces.",
         path, count, things);
}

Matching match_faces(CellList& cells, const Coordinates& coordinates, std::span<const Role> roles) {
  return Matcher(cells, roles).run(coordinates);
}

}  // namespace weft::listed
