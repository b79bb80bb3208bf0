#pragma once

#include <map>
#include <span>
#include <vector>

#include "frame/decomposition.h"
#include "frame/moving_cuts.h"
#include "frame/portion.h"
#include "frame/turns.h"
#include "weft/live.h"

namespace weft {

/// What the pixel decomposition has to know of a picture's layers.
struct Grain {
  int samples = 1;
  bool only_bricks = false;  ///< A window costs nothing but its pixels.
};

/// The pixels that a viewing asks for; none if it is too large to draw.
[[nodiscard]] Rect pixels_wanted(const Viewing& viewing);

/// The policies: which group draws which pictures, tiles, rows or samples. It reads no camera and
/// makes no collective call. Dealers that learn the same times deal alike.
class Dealer {
 public:
  Dealer(Decomposition decomposition, int groups, bool balances)
      : decomposition_(decomposition), groups_(groups), balances_(balances), turns_(groups) {}

  [[nodiscard]] bool needs_grain() const {
    return decomposition_ == Decomposition::pixel && groups_ > 1;
  }
  /// How many pictures of a sequence it can draw at once.
  [[nodiscard]] int pictures_at_once() const { return takes_turns() ? turns_.length() : 1; }
  /// How far apart the pictures of one group lie in a sequence; 0 if that varies.
  [[nodiscard]] int stride() const { return turns_.length() > groups_ ? 0 : pictures_at_once(); }

  /// For each viewing, portions that hold each of its samples once. `grains` has an entry for each
  /// if needs_grain().
  [[nodiscard]] std::vector<std::vector<Portion>> deal(std::span<const Viewing> viewings,
                                                       std::span<const Grain> grains);

  /// The portions of a viewing took so many milliseconds each.
  void learn(const Viewing& viewing, std::span<const Portion> portions,
             std::span<const double> times);
  /// After learn() for all that was dealt at once.
  void end_turn() { turns_.end_turn(); }

 private:
  /// Bands of rows, each cut into tiles.
  struct Tiling {
    MovingCuts bands;
    std::vector<MovingCuts> tiles;
  };

  [[nodiscard]] bool takes_turns() const {
    return decomposition_ == Decomposition::time || decomposition_ == Decomposition::stereo;
  }
  [[nodiscard]] std::vector<Portion> tiles_of(const Viewing& viewing, int first_group, int groups);
  [[nodiscard]] std::vector<Portion> interleaved(const Viewing& viewing, const Grain& grain) const;

  Decomposition decomposition_;
  int groups_;
  bool balances_;
  Turns turns_;
  std::map<std::uint64_t, Tiling> tilings_;  // by track
};

}  // namespace weft
