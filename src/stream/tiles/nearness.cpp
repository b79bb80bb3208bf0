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
  const float held = std::min(std::max(1.f, levels), float{top_level});
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and lround is not vectorised.
  return static_cast<int>(held + 0.5f) & -static_cast<int>(levels > 0);
}

/// For each tile of a band, 0 if it is empty. Going by rows brings the band into the cache much
/// faster than its tiles would.
std::vector<std::uint32_t> bits_of_tiles(const float* nearness, Extent size, int top) {
  std::vector<std::uint32_t> tiles(rounded_up(size.width, side) / side);
  for (std::int64_t y = top; y < std::min(top + side, size.height); ++y)
    for (int left = 0; left < size.width; left += side) {
      std::uint32_t bits = 0;
      for (const float value :
           std::span(nearness + y * size.width + left, std::min(side, size.width - left)))
        bits |= std::bit_cast<std::uint32_t>(value);
      tiles[left / side] |= bits;
    }
  return tiles;
}

/// Repeats the frame's last row and column beyond it.
void read_tile(const float* nearness, float unit, Extent size, int left, int top, Lattice& tile) {
  const float scale = 1 / unit;
  const int columns = std::min(side + 1, size.width - left);
  for (int y = 0; y <= side; ++y) {
    const float* row =
        nearness + std::int64_t{std::min(top + y, size.height - 1)} * size.width + left;
    std::transform(row, row + columns, tile[y], [&](float n) { return level_of(n * scale); });
    std::fill(tile[y] + columns, tile[y] + side + 1, tile[y][columns - 1]);
  }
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
  const std::vector<std::uint32_t> bits = bits_of_tiles(nearness, decoded.size, top);
  if (decoded.values) std::fill(decoded.row(top), decoded.row(top + side), 0);
  Mode mode = empty;
  for (int left = 0; left < decoded.size.width; left += side) {
    const std::size_t at = tokens.size();
    tokens.push_back(token_of(mode_contexts + mode, empty));
    if (bits[left / side] == 0) {
      mode = empty;
      continue;
    }
    read_tile(nearness, unit, decoded.size, left, top, truth);
    if (reference && reference->same_scale && still_fits(reference->levels, left, top, truth))
      mode = unchanged;
    else
      mode = cells.code(truth, left, mode >= tree) ? hinted_tree : tree;
    tokens[at] |= mode;
    for (int y = 0; decoded.values && y < side; ++y) {
      const std::int32_t* row =
          mode == unchanged ? reference->levels.row(top + y) + left : cells.decoded()[y];
      std::copy_n(row, side, decoded.row(top + y) + left);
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
