#include "stream/tiles/cell_tree.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace weft::stream::tiles {
namespace {

constexpr int unknown = -1;

/// How the levels around a point lie.
enum Relief : std::uint8_t { none, flat, sloped, outline, steep, reliefs };

// The symbols of a point.
constexpr int nothing = 0, spelled_out = 1, first_residual = 2;
constexpr int most_steps = 41;

// At an outline or a steep place, a point has 3 contexts by its neighbours and 4 by a hint.
constexpr int opinions = 3, edge_contexts = opinions + 4;
constexpr int contexts_of_points = outline + 2 * edge_contexts;
constexpr int size_classes = 4;

constexpr int byte_contexts = 0;
constexpr int corner_contexts = byte_contexts + 3;
constexpr int split_contexts = corner_contexts + 2;
constexpr int point_contexts = split_contexts + size_classes * reliefs * 3;
static_assert(point_contexts + size_classes * contexts_of_points == CellTree::contexts);

constexpr int size_class(unsigned size) {
  return std::min(std::countr_zero(size), size_classes) - 1;
}

Relief relief_of(int size, int high, int low) {
  if (low == 0) return high == 0 ? none : outline;
  return static_cast<Relief>(high - low > 30 + 2 * size ? steep : flat + (high - low > 15));
}

/// 0 if a point is not known, 1 if it lies between its neighbours, else 2.
int strays(int point, int a, int b) {
  return point == unknown ? 0 : 1 + (std::abs(2 * point - a - b) > 2 * level_tolerance);
}

/// Calls `visit(x, y, level)` for a cell's pixels, until the end of a row in which it says true.
template <int Size, class Visit>
bool any_between(int a, int b, int c, int d, Visit visit) {
  constexpr int shift = 2 * std::countr_zero(unsigned{Size});
  int sums[Size], slopes[Size];
  for (int x = 0; x < Size; ++x) {
    sums[x] = (a * Size + (b - a) * x) * Size + Size * Size / 2;
    slopes[x] = (c - a) * Size + (d - c - b + a) * x;
  }
  for (int y = 0; y < Size; ++y) {
    int any = 0;
    for (int x = 0; x < Size; ++x) {
      any |= visit(x, y, sums[x] >> shift);
      sums[x] += slopes[x];
    }
    if (any) return true;
  }
  return false;
}

}  // namespace

bool CellTree::code(const Lattice& truth, int left, bool joined) {
  constexpr int side = tree_side;
  truth_ = truth;
  left_ = left;
  for (auto& row : lattice_) {
    row[0] = joined ? row[side] : unknown;
    std::fill_n(row + 1, side, unknown);
  }
  hinted_.clear();
  gain_ = 0;

  code_corner(0, 0, last_corner_);
  const int a = lattice_[0][0];
  code_corner(side, 0, a);
  code_corner(0, side, a);
  const int b = lattice_[0][side], c = lattice_[side][0];
  code_corner(side, side, a && b && c ? b + c - a : c);
  code_cell<side>(0, 0);

  if (gain_ <= 0) return false;
  for (const auto& [at, token] : hinted_) tokens_[at] = token;
  return true;
}

void CellTree::code_corner(int x, int y, int guess) {
  if (lattice_[y][x] != unknown) return;
  code_level<tree_side>(x, y, corner_contexts + (guess == 0), guess ? guess : last_corner_);
  if (lattice_[y][x]) last_corner_ = lattice_[y][x];
}

template <int Size>
void CellTree::code_cell(int x, int y) {
  constexpr int half = Size / 2;
  const int a = lattice_[y][x], b = lattice_[y][x + Size];
  const int c = lattice_[y + Size][x], d = lattice_[y + Size][x + Size];
  const int top = lattice_[y][x + half], left = lattice_[y + half][x];
  const Around around{std::max({a, b, c, d}), std::min({a, b, c, d}), (a + b + c + d + 2) / 4};

  if (const Relief relief = relief_of(Size, around.high, around.low); relief != outline) {
    const bool splits = misses(around.middle, truth_[y + half][x + half]) ||
                        any_between<Size>(a, b, c, d, [&](int i, int j, int level) {
                          return misses(level, truth_[y + j][x + i]);
                        });
    const int neighbours = std::max(strays(top, a, b), strays(left, a, c));
    put(split_contexts + (size_class(Size) * reliefs + relief) * 3 + neighbours, splits);
    if (!splits) {
      any_between<Size>(a, b, c, d, [&](int i, int j, int level) {
        lattice_[y + j][x + i] = level;
        return false;
      });
      return;
    }
  }

  const int bulge =
      (top == unknown ? 0 : 2 * top - a - b) + (left == unknown ? 0 : 2 * left - a - c);
  code_point<Size>(x + half, y + half, around, around.middle + (bulge >> 2));
  const int centre = lattice_[y + half][x + half];
  code_between<Size>(x + half, y, a, b, centre, y ? lattice_[y - half][x + half] : unknown);
  code_between<Size>(x, y + half, a, c, centre, x ? lattice_[y + half][x - half] : unknown);
  if constexpr (Size > 2) {
    code_between<Size>(x + Size, y + half, b, d, centre, unknown);
    code_between<Size>(x + half, y + Size, c, d, centre, unknown);
    for (int quarter = 0; quarter < 4; ++quarter)
      code_cell<half>(x + quarter % 2 * half, y + quarter / 2 * half);
  }
}

/// Midway from `a` to `b`, and from the cell's `centre` to the `outer` one of the next cell.
template <int Size>
void CellTree::code_between(int x, int y, int a, int b, int centre, int outer) {
  if (lattice_[y][x] != unknown) return;
  const Around around{std::max(a, b), std::min(a, b), (a + b + 1) / 2};
  code_point<Size>(x, y, around, (centre + (outer == unknown ? around.middle : outer)) / 2);
}

/// `opinion` is a second guess, which says on which side of an edge the point may lie.
template <int Size>
void CellTree::code_point(int x, int y, const Around& around, int opinion) {
  const auto [high, low, middle] = around;
  const Relief relief = relief_of(Size, high, low);
  int context = point_contexts + size_class(Size) * contexts_of_points;
  if (relief < outline)
    return code_level<Size>(x, y, context + relief, relief == none ? last_corner_ : middle);

  context += outline + (relief - outline) * edge_contexts;
  const int votes = (8 * opinion > 3 * high + 5 * low) + (8 * opinion > 5 * high + 3 * low);
  const std::size_t at = tokens_.size();
  if (relief == outline) {
    code_level<Size>(x, y, context + votes, high);
  } else {
    const int truth = truth_[y][x], choices[] = {middle, high, low};
    const int side = 2 * truth > high + low ? 1 : 2;
    // An edge is likelier than a steep slope.
    const int base =
        std::abs(truth - middle) + (high - low) / 4 < std::abs(truth - choices[side]) ? 0 : side;
    code_level<Size>(x, y, context + votes, choices[base], base, 3);
  }
  if (!reference_) return;
  const int seen = hint(x, y, around);
  gain_ += (2 * lattice_[y][x] > high + low ? 1 : -1) * ((2 * seen - 3) - 2 * (votes - 1));
  hinted_.emplace_back(at, token_of(context + opinions + seen, tokens_[at] & 255));
}

template <int Size>
void CellTree::code_level(int x, int y, int context, int from, int base, int bases) {
  // The corners of large cells leave some of the tolerance to what lies between them.
  constexpr int step = Size > 8 ? 11 : 2 * level_tolerance + 1;
  const int truth = truth_[y][x];
  const int steps = (std::abs(truth - from) + step / 2) / step;
  int& level = lattice_[y][x];
  if (truth == 0) {
    level = 0;
    put(context, nothing);
  } else if (steps > most_steps) {
    level = truth;
    put(context, spelled_out);
    for (int i = 0; i < 3; ++i) put(byte_contexts + i, truth >> 8 * i & 255);
  } else {
    const bool down = truth < from && steps > 0;
    level = std::clamp(from + (down ? -steps : steps) * step, 1, top_level);
    put(context, first_residual + (2 * steps - down) * bases + base);
  }
}

/// From 0 to 3: how much of the nearer side the reference shows where that would have been.
int CellTree::hint(int x, int y, const Around& around) const {
  const Levels& levels = reference_->levels;
  const auto place = reference_->warp.place<float>(left_ + x, top_ + y, around.high, levels.size);
  const auto u = static_cast<unsigned>(place.x), v = static_cast<unsigned>(place.y);
  const float divide = place.level - static_cast<float>((around.high - around.low) >> 1);
  const auto along = [&](unsigned row) {
    const std::int32_t* pair = levels.row(row) + u / subpixels;
    return (static_cast<float>(pair[0]) > divide) * (subpixels - u % subpixels) +
           (static_cast<float>(pair[1]) > divide) * (u % subpixels);
  };
  const unsigned cover = along(v / subpixels) * (subpixels - v % subpixels) +
                         along(v / subpixels + 1) * (v % subpixels);
  return (cover > 40) + (cover > 128) + (cover > 216);
}

}  // namespace weft::stream::tiles
