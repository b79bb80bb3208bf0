#include "serve/feed.h"

#include <algorithm>
#include <utility>

#include "core/parallel.h"
#include "serve/replies.h"
#include "serve/rest.h"

namespace weft::serve {
namespace {

using namespace std::chrono_literals;

/// Drawing slows the coding of the frame before, so it starts early only to keep up 30 a second.
constexpr auto time_until_overlap = 30ms;

/// `room` is the view's pixels: frames of any size then share one array.
template <class Pixel>
void copy_rows(std::span<const Pixel> from, Buffer<Pixel>& to, std::int64_t room,
               const Rect& rows) {
  to.ensure(Device::scalar, from.empty() ? 0 : room);
  if (from.empty()) return;
  const std::int64_t first = std::int64_t{rows.top} * rows.right;
  parallel_for(std::int64_t{rows.height()} * rows.right, 1 << 18,
               [&](std::int64_t begin, std::int64_t end) {
                 std::copy_n(&from[first + begin], end - begin, &to[first + begin]);
               });
}

}  // namespace

Feed::Feed(Outlet& outlet, Desk& desk, ClientId client)
    : outlet_(outlet), client_(client), coder_(outlet, [&] { desk.wake(); }) {}

Clock::time_point Feed::due(const Sight& sight, std::optional<std::uint64_t> settled) {
  constexpr auto never = Clock::time_point::max();
  if (shown_ != sight) {
    outlet_.drop_frame_at_rest();
    refined_rows_ = 0;  // The sight may change back before a frame is drawn.
    if (!coder_.has_room()) return never;
    return coder_.is_busy() ? begun_at_ + time_until_overlap : Clock::time_point();
  }
  if (!settled || (refined_revision_ == *settled && refined_rows_ == sight.size.height))
    return never;
  return coder_.has_room() ? shown_at_ + time_until_rest : never;
}

void Feed::draw(Conductor& conductor, const Sight& sight, std::uint64_t revision) {
  try {
    const std::vector<Viewing> viewings = ask(sight, revision);
    const auto start = Clock::now();
    take(conductor, sight, revision, conductor.draw(viewings, sight.size), start);
  } catch (const std::exception& error) {
    give_up(sight, revision, error);
  }
}

// It would only fail again until something changes.
void Feed::give_up(const Sight& sight, std::uint64_t revision, const std::exception& error) {
  shown_ = sight;
  camera_.reset();
  band_rows_ = sight.size.height;
  refined_revision_ = revision;
  refined_rows_ = sight.size.height;
  outlet_.say(reply::error(std::nullopt, error.what()));
}

void Feed::take(Conductor& conductor, const Sight& sight, std::uint64_t revision,
                const Conductor::Drawn& drawn, Clock::time_point start) {
  try {
    take_rows(sight, drawn, start);
    if (shown_ != sight) return end_quick_frame(conductor, sight);
    refined_rows_ = rows_.bottom;
    if (refined_rows_ == sight.size.height) finish(conductor, sight);
  } catch (const std::exception& error) {
    give_up(sight, revision, error);
  }
}

Viewing Feed::quick_frame(const Sight& sight, std::uint64_t revision) {
  begun_at_ = Clock::now();
  const stream::Pacer::Plan plan = outlet_.plan(sight.size);
  Frame& frame = begin(sight, revision, sight.manner.always_exact() ? sight.size : plan.size);
  frame.budget = plan.bytes;
  return {.size = frame.size,
          .samples = 1,
          .pixel_scale = static_cast<double>(frame.size.height) / sight.size.height};
}

void Feed::end_quick_frame(Conductor& conductor, const Sight& sight) {
  const Frame& frame = coder_.drawing();
  const double work = static_cast<double>(sight.samples * sight.size.pixels()) /
                      static_cast<double>(frame.size.pixels());
  band_rows_ =
      std::max(static_cast<int>(share_of_a_band(frame.drawing, work) * sight.size.height), 16);
  refined_rows_ = 0;
  finish(conductor, sight);
  shown_ = sight;
  shown_at_ = Clock::now();
}

Viewing Feed::next_band(const Sight& sight, std::uint64_t revision) {
  if (std::exchange(refined_revision_, revision) != revision) refined_rows_ = 0;
  if (refined_rows_ == 0) begin(sight, revision, sight.size).at_rest = true;
  const Rect band{0, refined_rows_, sight.size.width,
                  std::min(refined_rows_ + band_rows_, sight.size.height)};
  return {.size = sight.size, .window = band};
}

Frame& Feed::begin(const Sight& sight, std::uint64_t revision, Extent size) {
  Frame& frame = coder_.drawing();
  frame.input = sight.input;
  frame.revision = revision;
  frame.at_rest = false;
  frame.manner = sight.manner;
  frame.size = size;
  frame.drawing = {};
  frame.loads.clear();
  return frame;
}

std::vector<Viewing> Feed::ask(const Sight& sight, std::uint64_t revision) {
  Viewing viewing = shown_ == sight ? next_band(sight, revision) : quick_frame(sight, revision);
  const Frame& frame = coder_.drawing();
  const Manner& manner = sight.manner;
  viewing.camera = sight.camera;
  // Exact frames are predicted by their depth.
  viewing.with_nearness = manner.depth || (manner.always_exact() && !frame.at_rest);
  viewing.with_loads = manner.statistics;
  rows_ = viewing.window.value_or(Rect::of(frame.size));
  std::vector<Viewing> viewings{viewing};
  if (manner.eyes() == 2)
    viewings = {seen_by(Eye::left, viewing, manner.stereo),
                seen_by(Eye::right, viewing, manner.stereo)};
  for (int number = 0; number < manner.eyes(); ++number)
    viewings[number].track = 2 * client_ + number;
  return viewings;
}

void Feed::take_rows(const Sight& sight, const Conductor::Drawn& drawn, Clock::time_point start) {
  Frame& frame = coder_.drawing();
  const Manner& manner = sight.manner;
  const auto& [shots, camera] = drawn;
  frame.finished = Clock::now();
  frame.drawing += frame.finished - start;
  frame.camera = camera;
  for (int number = 0; number < manner.eyes(); ++number) {
    const Shot& shot = shots[number];
    frame.loads.resize(shot.loads.size());
    for (std::size_t rank = 0; rank < shot.loads.size(); ++rank) {
      frame.loads[rank].render_ms += shot.loads[rank].render_ms;
      frame.loads[rank].composite_ms += shot.loads[rank].composite_ms;
      frame.loads[rank].triangles = shot.loads[rank].triangles;
    }

    Frame::Eye& eye = frame.eyes[number];
    eye.projection = shot.projection;
    copy_rows(shot.picture.pixels, eye.color, sight.size.pixels(), rows_);
    copy_rows(shot.nearness, eye.nearness, sight.size.pixels(), rows_);
    if (shot.pixels_on_gpu && !manner.h264 && !manner.always_exact() && !frame.at_rest) {
      eye.color_on_gpu.ensure(Device::cuda, sight.size.pixels());
      memory::copy(true, eye.color_on_gpu.data(), shot.pixels_on_gpu,
                   shot.picture.pixels.size_bytes());
    } else {
      eye.color_on_gpu = {};
    }
  }
}

void Feed::finish(Conductor& conductor, const Sight& sight) {
  Frame& frame = coder_.drawing();
  const bool camera_rested = std::exchange(camera_rests_, camera_ == frame.camera);
  frame.camera_rests = frame.at_rest || camera_rests_;
  if (frame.at_rest || (camera_rests_ && !camera_rested) || !stickers_ ||
      !has_shown(sight.version) || shown_->size != sight.size)
    stickers_ =
        std::make_shared<std::vector<Sticker>>(conductor.stickers({frame.camera, sight.size}));
  frame.stickers = stickers_;
  camera_ = frame.camera;
  coder_.submit();
}

}  // namespace weft::serve
