#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "stream/tiles/nearness.h"
#include "stream/tiles/token.h"

namespace weft::stream::tiles {

inline constexpr int tree_side = band_rows;

/// The levels of a tile, and those just right of it and below it.
using Lattice = std::int32_t[tree_side + 1][tree_side + 4];

inline bool misses(int level, int truth) {
  return (static_cast<unsigned>(level - truth + level_tolerance) > 2 * level_tolerance) |
         ((level == 0) != (truth == 0));
}

/// Codes a band's tiles, from the left, as quadtrees whose leaves lie between their corners.
class CellTree {
 public:
  /// It uses those below this one.
  static constexpr int contexts = 133;

  CellTree(std::vector<Token>& tokens, const NearnessReference* reference, int top)
      : tokens_(tokens), reference_(reference), top_(top) {}

  /// Returns whether it took hints from the reference. `joined` says that the tile before was the
  /// last one coded here.
  bool code(const Lattice& truth, int left, bool joined);

  [[nodiscard]] const Lattice& decoded() const { return lattice_; }

 private:
  /// What the points around one say of it.
  struct Around {
    int high, low, middle;
  };

  void put(int context, int symbol) { tokens_.push_back(token_of(context, symbol)); }
  void code_corner(int x, int y, int guess);
  template <int Size>
  void code_cell(int x, int y);
  template <int Size>
  void code_between(int x, int y, int a, int b, int centre, int outer);
  template <int Size>
  void code_point(int x, int y, const Around& around, int opinion);
  template <int Size>
  void code_level(int x, int y, int context, int from, int base = 0, int bases = 1);
  [[nodiscard]] int hint(int x, int y, const Around& around) const;

  std::vector<Token>& tokens_;
  const NearnessReference* reference_;
  int top_, left_ = 0;
  const std::int32_t (*truth_)[tree_side + 4] = nullptr;
  Lattice lattice_{};
  int last_corner_ = 0;  ///< That was not empty.
  /// Which of the tile's tokens hints would change, and how much better they guess.
  std::vector<std::pair<std::size_t, Token>> hinted_;
  int gain_ = 0;
};

}  // namespace weft::stream::tiles
