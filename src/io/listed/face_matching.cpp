// Both sides of a face have the same lowest point. So the points are cut into batches, small enough
// for the cache, and one thread matches a batch's sides in a hash table. No list of all sides is
// ever made: only the cells are listed, in each batch that has the lowest point of one of theirs.

#include "io/listed/face_matching.h"

#include <algorithm>
#include <bit>
#include <mutex>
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

std::uint32_t lowest_of(Points face) {
  std::uint32_t lowest = UINT32_MAX;
#pragma GCC unroll 4
  for (const std::uint32_t point : face) lowest = std::min(lowest, point);
  return lowest;
}

/// Whether the point after the lowest is lower than the one before it.
bool turn_of(Points face) {
  if (face.size() == 3) return (face[0] < face[1]) ^ (face[1] < face[2]) ^ (face[0] < face[2]);
  if (face.size() == 4)
    return (std::min(face[0], face[2]) < std::min(face[1], face[3])) ^ (face[0] < face[2]) ^
           (face[1] < face[3]);
  const std::size_t lowest = std::ranges::min_element(face) - face.begin(), last = face.size() - 1;
  return face[lowest == last ? 0 : lowest + 1] < face[lowest == 0 ? last : lowest - 1];
}

std::uint64_t key_of(Points face, bool inside_out) {
  std::uint64_t hash = 0;
#pragma GCC unroll 4
  for (const std::uint32_t point : face) hash += scrambled(point);
  return hash << 1 | std::uint64_t{turn_of(face) != inside_out};
}

/// Gives a batch of 2 ^ bits points about 4096 cells.
int batch_bits_for(std::size_t cells, std::size_t points) {
  return std::min(static_cast<int>(std::bit_width(2048 * points / (cells + 1))), 31);
}

class Matcher {
 public:
  Matcher(CellList& cells, std::span<const Role> roles)
      : cells_(cells),
        roles_(roles),
        batch_bits_(batch_bits_for(roles.size(), cells.point_count)),
        batches_((cells.point_count >> batch_bits_) + 1),
        stripes_(std::min<std::size_t>(roles.size() / 4096 + 1, std::size_t{4} * thread_count())) {}

  Matching run(const Coordinates& coordinates) {
    const std::size_t count = roles_.size();
    result_ = {Buffer<std::uint32_t>(count + 1), {}, Buffer<bool>(count), Buffer<Form>(count)};
    result_.first_side[count] = 0;
    for_each_task(stripes_.size(), [&](std::size_t stripe) { survey(stripe, coordinates); });
    const std::uint64_t sides = exclusive_scan(result_.first_side);
    check_share_size(cells_.path, sides, "faces");
    result_.across = Buffer<std::uint32_t>(sides);
    std::vector<Scratch> scratch(thread_count());
    for_each_task(batches_, [&](std::size_t batch) {
      Scratch& own = scratch[thread_slot()];
      const std::span<Side> found = gather(batch, own.sides);
      if (!match_pairs(found, own.slots)) match_any(found);
    });
    if (!clashes_.empty()) follow_majority();
    return std::move(result_);
  }

 private:
  /// For each batch: those of a run of cells that have sides in it.
  using Stripe = std::vector<std::vector<std::uint32_t>>;
  struct Scratch {
    std::vector<Side> sides;
    std::vector<std::uint32_t> slots;
  };

  /// Counts the sides of a stripe's cells, and lists the cells by batch.
  [[gnu::flatten]] void survey(std::size_t stripe, const Coordinates& coordinates) {
    Stripe lists(batches_);
    const auto bound = [&](std::size_t i) {
      return static_cast<std::uint32_t>(roles_.size() * i / stripes_.size());
    };
    for (std::uint32_t cell = bound(stripe), end = bound(stripe + 1); cell < end; ++cell) {
      const Shape& shape = shapes[cells_.types[cell]];
      const Points entry = entry_of(cells_, cell);
      const Form form = form_of(shape, entry);
      std::uint32_t sides = 0;
      double hand = 0;
      if (roles_[cell] != Role::absent && shape.solid()) {
        if (shape.kind == Shape::polyhedron)
          align_faces(cells_.points.span().subspan(cells_.starts[cell], entry.size()));
        hand = form == Form::tetrahedron  ? handedness(tetrahedron, entry, coordinates)
               : form == Form::hexahedron ? handedness(hexahedron, entry, coordinates)
                                          : handedness(shape, entry, coordinates);
        for_each_face(cells_, cell, form, [&](Points face) {
          std::vector<std::uint32_t>& list = lists[lowest_of(face) >> batch_bits_];
          if (list.empty() || list.back() != cell) list.push_back(cell);
          ++sides;
        });
      }
      result_.forms[cell] = form;
      result_.inside_out[cell] = hand < 0;
      result_.first_side[cell] = sides;
    }
    stripes_[stripe] = std::move(lists);
  }

  /// A batch's sides, in the order of their numbers.
  [[gnu::flatten]] std::span<Side> gather(std::size_t batch, std::vector<Side>& room) {
    std::size_t count = 0;
    const int bits = batch_bits_;
    for (Stripe& stripe : stripes_) {
      const std::vector<std::uint32_t> list = std::move(stripe[batch]);
      for (std::size_t i = 0; i < list.size(); ++i) {
        if (i + 16 < list.size()) prefetch(list[i + 8], list[i + 16]);
        const std::uint32_t cell = list[i];
        std::uint32_t number = result_.first_side[cell];
        if (const std::size_t most = count + (result_.first_side[cell + 1] - number);
            most > room.size())
          room.resize(2 * most);
        Side* const sides = room.data();
        const bool inside_out = result_.inside_out[cell];
        for_each_face(cells_, cell, result_.forms[cell], [&](Points face) {
          if (lowest_of(face) >> bits == batch)
            sides[count++] = {key_of(face, inside_out), cell, number};
          ++number;
        });
      }
    }
    return {room.data(), count};
  }

  /// For meshes whose cells are in no order.
  void prefetch(std::uint32_t soon, std::uint32_t later) const {
    __builtin_prefetch(&cells_.starts[later]);
    __builtin_prefetch(&result_.first_side[later]);
    __builtin_prefetch(&result_.forms[later]);
    __builtin_prefetch(&result_.inside_out[later]);
    __builtin_prefetch(entry_of(cells_, soon).data());
  }

  /// Gives up unless each face has one side, or two that fit together.
  bool match_pairs(std::span<const Side> sides, std::vector<std::uint32_t>& slots) {
    constexpr std::uint32_t vacant = UINT32_MAX;
    slots.assign(std::bit_ceil(3 * sides.size()), vacant);
    const std::size_t mask = slots.size() - 1;
    for (std::uint32_t i = 0; i < sides.size(); ++i) {
      const Side side = sides[i];
      if (i + 16 < sides.size()) __builtin_prefetch(&result_.across[sides[i + 16].number], 1);
      std::size_t slot = side.face() & mask;
      while (slots[slot] != vacant && sides[slots[slot]].face() != side.face())
        slot = (slot + 1) & mask;
      if (slots[slot] == vacant) {
        slots[slot] = i;
        set_across(side, outside);
        continue;
      }
      const Side first = sides[slots[slot]];
      if (!fit(first, side) || result_.across[first.number] != outside) return false;
      join(first, side);
    }
    return true;
  }

  void match_any(std::span<Side> sides) {
    std::sort(sides.begin(), sides.end(), [](const Side& a, const Side& b) {
      return a.face() != b.face() ? a.face() < b.face() : a.number < b.number;
    });
    for (std::size_t begin = 0, end = 0; begin < sides.size(); begin = end) {
      while (end < sides.size() && sides[end].face() == sides[begin].face()) ++end;
      const std::span<Side> same = sides.subspan(begin, end - begin);
      if (same.size() == 1)
        set_across(same[0], outside);
      else if (same.size() == 2 && fit(same[0], same[1]))
        join(same[0], same[1]);
      else
        match_odd(same);
    }
  }

  /// Of two sides of one face.
  static bool fit(const Side& a, const Side& b) { return a.key != b.key && a.cell != b.cell; }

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
      const std::lock_guard lock(clashing_);
      clashes_.resize(result_.across.size());
      clashes_[pair[0].number] = clashes_[pair[1].number] = true;
    }
  }

  [[nodiscard]] std::vector<std::uint32_t> distinct_corners(std::size_t cell) const {
    std::vector<std::uint32_t> corners;
    for_each_corner(cells_, cell, [&](std::uint32_t point) { corners.push_back(point); });
    std::ranges::sort(corners);
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
    return corners;
  }

  void set_across(const Side& side, std::uint32_t across) { result_.across[side.number] = across; }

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
  int batch_bits_;
  std::size_t batches_;
  std::vector<Stripe> stripes_;
  std::mutex clashing_;
  std::vector<bool> clashes_;  // for each side, if any: whether the cell across turns it alike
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
