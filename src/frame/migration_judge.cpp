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

void MigrationJudge::count_frame(double slowest, double even) {
  ++frames_, ++age_, ++since_try_;
  // It takes more to start moving than to go on.
  is_uneven_ = slowest > (is_refining_ ? 1.05 : 1.1) * even && slowest - even > least_saved_ms;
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
  return since_try_ >= frames_to_time << std::max(strikes_ - free_tries + 1, 0);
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
