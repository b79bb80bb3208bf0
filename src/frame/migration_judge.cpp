#include "frame/migration_judge.h"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

constexpr int free_tries = 4, most_strikes = free_tries + 6;
constexpr int frames_to_time = 2;
/// So many even frames make up for one try.
constexpr int calm_frames = 16;
constexpr double least_saved_ms = 0.2, least_move_ms = 1;
constexpr double frames_of_a_look = 30, frames_after_rest = 300;

}  // namespace

void MigrationJudge::count_frame(double slowest, double excess) {
  ++frames_, ++age_, ++since_try_;
  slowest_ = slowest;
  excess_ = excess;
  // It takes more to start moving than to go on.
  is_uneven_ = excess > (is_refining_ ? 1.05 : 1.1) && slowest - slowest / excess > least_saved_ms;
  calm_ = is_uneven_ ? 0 : calm_ + 1;
  if (calm_ < calm_frames) return;
  calm_ = 0;
  strikes_ = std::max(strikes_ - 1, 0);
  is_refining_ = false;
}

void MigrationJudge::count_new_layers() {
  if (age_ > 0) last_life_ = age_;
  age_ = 0;
}

void MigrationJudge::count_try(bool moved) {
  is_refining_ = moved;
  slowest_before_move_ = slowest_;
  // Each step of a series starts at home, and may move as the last one did.
  if (moved && age_ == 0) return;
  since_try_ = 0;
  strikes_ = std::min(strikes_ + 1, most_strikes);
}

void MigrationJudge::count_move(double bytes, double milliseconds) {
  const double measured = std::max(milliseconds - least_move_ms, 0.0) / std::max(bytes, 1.0);
  // Small moves tell of latency only.
  ms_a_byte_ = std::lerp(ms_a_byte_, measured, 0.7 * bytes / (bytes + 4e6));
}

bool MigrationJudge::has_waited() const {
  // A small difference takes longer to tell from noise. An even load need not be a quicker one, as
  // when each rank now covers the whole picture.
  const bool is_fruitless = is_refining_ && slowest_ > slowest_before_move_;
  const int frames = is_fruitless ? 4 * frames_to_time : frames_to_time + (excess_ < 1.15 ? 1 : 0);
  return since_try_ >= frames << std::max(strikes_ - free_tries + 1, 0);
}

bool MigrationJudge::is_weary() const { return strikes_ > free_tries; }

bool MigrationJudge::layers_are_fleeting() const {
  return last_life_ && *last_life_ <= 2 * frames_to_time && age_ < *last_life_;
}

double MigrationJudge::frames_ahead() const {
  if (layers_are_fleeting()) return static_cast<double>(*last_life_ - age_);
  // What has lasted so long is likely to last as long again.
  const auto age = static_cast<double>(age_);
  if (last_life_) return std::max(4 * age, static_cast<double>(*last_life_) - age);
  return std::max({age, static_cast<double>(expected_frames_ - frames_),
                   expected_frames_ > 1 ? std::min(4.0 * expected_frames_, frames_of_a_look)
                                        : frames_of_a_look});
}

bool MigrationJudge::pays(double bytes, double slowest, double gain, bool idle) const {
  const double frames = idle ? frames_after_rest : frames_ahead();
  return gain > std::max(least_saved_ms, 0.03 * slowest) &&
         gain * frames > 1.5 * (least_move_ms + bytes * ms_a_byte_);
}

}  // namespace weft
