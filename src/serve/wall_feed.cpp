#include "serve/wall_feed.h"

#include <algorithm>
#include <utility>

#include "serve/rest.h"

namespace weft::serve {

WallFeed::Task WallFeed::task_for(const WallSight& sight,
                                  std::optional<std::uint64_t> settled) const {
  if (failed_ == sight) return Task::none;
  if (!issued_ || issued_->sight() != sight)
    return demand_.takes_new_frame ? Task::move : Task::none;
  if (demand_.has_latecomers) return Task::repeat;
  return settled && rested_revision_ != settled && demand_.takes_new_frame ? Task::refine
                                                                           : Task::none;
}

Clock::time_point WallFeed::due(const WallSight& sight, std::optional<std::uint64_t> settled) {
  demand_ = wall_.demand();
  task_ = task_for(sight, settled);
  if (task_ == Task::none) return demand_.deadline;
  if (task_ != Task::refine) return {};
  return std::min(demand_.deadline, moved_at_ + time_until_rest);
}

void WallFeed::draw(Conductor& conductor, const WallSight& sight, std::uint64_t revision) {
  failed_ = sight;
  if (task_ == Task::move) move(conductor, sight, revision);
  if (task_ == Task::refine) refine(conductor, sight, revision);
  if (task_ == Task::repeat) {
    issued_->draw(conductor, demand_.watched, rested_revision_ ? band_share_ : 1);
    wall_.repeat(*issued_);
  }
  failed_.reset();
}

void WallFeed::move(Conductor& conductor, const WallSight& sight, std::uint64_t revision) {
  refining_.reset();
  WallFrame frame(conductor, wall_.display(), sight, sight.samples_in_motion);
  frame.draw(conductor, demand_.watched, 1);
  wall_.issue(frame, revision, false);
  band_share_ = share_of_a_band(frame.facts().drawing,
                                static_cast<double>(sight.samples) / sight.samples_in_motion);
  issued_ = std::move(frame);
  rested_revision_.reset();
  moved_at_ = Clock::now();
}

void WallFeed::refine(Conductor& conductor, const WallSight& sight, std::uint64_t revision) {
  const bool is_exact = issued_->samples() == sight.samples;
  if (!is_exact && !refining_) refining_.emplace(conductor, wall_.display(), sight, sight.samples);
  WallFrame& frame = is_exact ? *issued_ : *refining_;
  frame.draw(conductor, demand_.watched, band_share_);
  if (!frame.covers(demand_.watched)) return;
  wall_.issue(frame, revision, true);
  if (!is_exact) issued_ = std::exchange(refining_, std::nullopt);
  rested_revision_ = revision;
}

}  // namespace weft::serve
