#pragma once

#include <cstdint>
#include <optional>

namespace weft {

/// Decides when migrating is worth a try and whether it pays. It knows only numbers.
class MigrationJudge {
 public:
  /// `expected_frames` is 1 if it is not known.
  explicit MigrationJudge(int expected_frames) : expected_frames_(expected_frames) {}

  /// Recent frames took `slowest` milliseconds, and even the best of them `excess` times as long as
  /// it would if it were balanced.
  void count_frame(double slowest, double excess);
  /// The layers are no longer those that were timed.
  void count_new_layers();
  /// The user looks elsewhere, so what failed before may work now.
  void forgive() { strikes_ = 0; }
  /// A try has ended, perhaps with a move.
  void count_try(bool moved);
  /// A move of so many bytes a rank took so long.
  void count_move(double bytes, double milliseconds);

  [[nodiscard]] bool is_uneven() const { return is_uneven_; }
  /// Whether enough frames have been timed since the last try. Each try after the first few waits
  /// twice as long as the one before, so that noise or a restless camera cannot make data thrash.
  [[nodiscard]] bool has_waited() const;
  /// Whether the first few tries are spent.
  [[nodiscard]] bool is_weary() const;
  /// Whether the frames of these layers are too few to time them first, as in a time series.
  [[nodiscard]] bool layers_are_fleeting() const;
  /// Whether it pays to move so many bytes a rank, to save `gain` of `slowest` milliseconds a
  /// frame. An `idle` renderer has nothing better to do.
  [[nodiscard]] bool pays(double bytes, double slowest, double gain, bool idle) const;

 private:
  [[nodiscard]] double frames_ahead() const;

  int expected_frames_;
  std::int64_t frames_ = 0, age_ = 0;  // in all, and of these layers
  std::optional<std::int64_t> last_life_;
  std::int64_t since_try_ = 0, calm_ = 0;
  int strikes_ = 0;
  bool is_uneven_ = false, is_refining_ = false;
  double slowest_ = 0, excess_ = 1, slowest_before_move_ = 0;
  double ms_a_byte_ = 1.5e-6;
};

}  // namespace weft
