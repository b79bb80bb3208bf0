#include "stream/tiles/nearness.h"

#include <algorithm>
#include <bit>

#include "core/parallel.h"
#include "stream/tiles/cell_tree.h"
#include "stream/tiles/entropy.h"

namespace weft::stream::tiles {
namespace {

constexpr int side = tree_side;

enum Mode : std::uint8_t { empty, unchanged, tree, hinted_tree, modes };

constexpr int mode_contexts = CellTree::contexts;

/// NaN is empty.
int level_of(float levels) {
  const float least = levels > 0 ? 1 : 0;
  const float raised = levels + 0.5f > least ? levels + 0.5f : least;
  return static_cast<int>(raised < top_level ? raised : top_level);
}

/// Repeats the frame's last row and column beyond it. Reads nothing if the tile is empty.
bool read_tile(const float* nearness, float unit, Extent size, int left, int top, Lattice& tile) {
  const auto row = [&](int y) {
    return nearness + std::int64_t{std::min(top + y, size.height - 1)} * size.width + left;
  };
  std::uint32_t bits = 0;
  for (int y = 0, columns = std::min(side, size.width - left); y < side && bits == 0; ++y)
    for (const float value : std::span(row(y), columns))
      bits |= std::bit_cast<std::uint32_t>(value);
  if (bits == 0) return false;

  const float scale = 1 / unit;
  for (int y = 0, columns = std::min(side + 1, size.width - left); y <= side; ++y) {
    std::transform(row(y), row(y) + columns, tile[y], [&](float n) { return level_of(n * scale); });
    std::fill(tile[y] + columns, tile[y] + side + 1, tile[y][columns - 1]);
  }
  return true;
}

bool still_fits(const Levels& before, int left, int top, const Lattice& truth) {
  for (int y = 0; y < side; ++y) {
    const std::int32_t* row = before.row(top + y) + left;
    int missed = 0;
    for (int x = 0; x < side; ++x) missed |= misses(row[x], truth[y][x]);
    if (missed) return false;
  }
  return true;
}

std::vector<Token> tokens_of_band(const float* nearness, float unit, const Levels& decoded,
                                  const NearnessReference* reference, int top) {
  std::vector<Token> tokens;
  CellTree cells(tokens, reference, top);
  Lattice truth;
  Mode mode = empty;
  for (int left = 0; left < decoded.size.width; left += side) {
    const std::size_t at = tokens.size();
    tokens.push_back(token_of(mode_contexts + mode, 0));
    if (!read_tile(nearness, unit, decoded.size, left, top, truth))
      mode = empty;
    else if (reference && reference->same_scale && still_fits(reference->levels, left, top, truth))
      mode = unchanged;
    else
      mode = cells.code(truth, left, mode >= tree) ? hinted_tree : tree;
    tokens[at] |= mode;

    for (int y = 0; decoded.values && y < side; ++y) {
      std::int32_t* row = decoded.row(top + y) + left;
      if (mode == empty)
        std::fill_n(row, side, 0);
      else
        std::copy_n(mode == unchanged ? reference->levels.row(top + y) + left : cells.decoded()[y],
                    side, row);
    }
  }
  return tokens;
}

}  // namespace

void append_nearness(std::span<const float> nearness, float unit, const Levels& decoded,
                     const NearnessReference* reference, Bytes& out) {
  std::vector<std::vector<Token>> bands(decoded.padded().height / side);
  parallel_for(std::ssize(bands), 1, [&](std::int64_t begin, std::int64_t end) {
    for (auto i = static_cast<int>(begin); i < end; ++i)
      bands[i] = tokens_of_band(nearness.data(), unit, decoded, reference, i * side);
  });
  append_coded(std::vector<std::span<Token>>(bands.begin(), bands.end()), mode_contexts + modes,
               out);
}

}  // namespace weft::stream::tiles
