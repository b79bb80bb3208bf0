#include "serve/frame_coder.h"

#include <algorithm>

#include "core/geometry.h"
#include "core/parallel.h"
#include "io/picture/encoders.h"
#include "serve/replies.h"

namespace weft::serve {
namespace {

stream::FrameView view_of(const Frame& frame, int number) {
  const Frame::Eye& eye = frame.eyes[number];
  const auto pixels = static_cast<std::size_t>(frame.size.pixels());
  return {frame.size, eye.color.span().first(pixels), eye.color_on_gpu.data(),
          eye.nearness.span().first(eye.nearness.empty() ? 0 : pixels), eye.projection};
}

/// But for those that turn with the camera.
bool are_still_alike(const std::vector<Sticker>& some, const std::vector<Sticker>& others) {
  return std::ranges::equal(some, others, [](const Sticker& one, const Sticker& other) {
    return (one.turns_with_camera && other.turns_with_camera) || one == other;
  });
}

}  // namespace

FrameCoder::FrameCoder(Outlet& outlet, std::function<void()> on_room)
    : outlet_(outlet),
      on_room_(std::move(on_room)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void FrameCoder::submit() {
  const std::lock_guard lock(mutex_);
  std::swap(drawing_, waiting_);
  is_waiting_ = true;
  submitted_.notify_one();
}

bool FrameCoder::has_room() {
  const std::lock_guard lock(mutex_);
  return (!is_waiting_ || waiting_.at_rest) && outlet_.has_room_for_frame(bytes_coming_);
}

bool FrameCoder::is_busy() {
  const std::lock_guard lock(mutex_);
  return bytes_coming_ > 0;
}

void FrameCoder::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (submitted_.wait(lock, stop, [&] { return is_waiting_; }) && !stop.stop_requested()) {
    std::swap(coding_, waiting_);
    is_waiting_ = false;
    bytes_coming_ = coding_.at_rest ? 0 : last_bytes_;
    lock.unlock();
    on_room_();
    try {
      send(coding_);
    } catch (const std::exception& error) {
      // Nothing may be predicted from a frame that was not sent.
      tiles_.reset();
      lossy_ = nullptr;
      stickers_shown_.reset();
      outlet_.say(reply::error(std::nullopt, error.what()));
    }
    lock.lock();
    bytes_coming_ = 0;
    on_room_();
  }
}

void FrameCoder::send(const Frame& frame) {
  const bool lossy = !frame.at_rest && !frame.manner.always_exact();
  if (!tiles_) tiles_.emplace();
  if (lossy && (!lossy_ || h264_wanted_ != frame.manner.h264)) {
    h264_wanted_ = frame.manner.h264;
    lossy_ = h264_wanted_ ? stream::h264_encoder() : nullptr;
    is_h264_ = lossy_ != nullptr;
    if (!is_h264_) lossy_ = stream::jpeg_encoder();
  }

  const auto start = Clock::now();
  stream::Bytes bytes;
  std::vector<Part> parts;
  for (int eye = 0; eye < frame.manner.eyes(); ++eye) code_eye(frame, eye, bytes, parts);
  const bool new_stickers = code_stickers(frame, bytes, parts);
  const auto end = Clock::now();
  if (!frame.at_rest) {
    last_bytes_ = bytes.size();
    outlet_.made(frame.size, frame.drawing, end - start, bytes.size());
  }

  const auto [bits_a_second, round_trip] = outlet_.figures();
  const reply::Coding coding{++frames_,
                             parts,
                             new_stickers,
                             lossy ? lossy_->name() : "lossless",
                             end - frame.finished,
                             bits_a_second,
                             round_trip};
  outlet_.send({frame.at_rest ? Outlet::Cargo::frame_at_rest : Outlet::Cargo::frame_in_motion,
                reply::frame_header(frame, coding), std::move(bytes), frames_});
}

void FrameCoder::code_eye(const Frame& frame, int eye, stream::Bytes& bytes,
                          std::vector<Part>& parts) {
  using stream::Reference;
  const stream::FrameView view = view_of(frame, eye);
  const bool exact = frame.at_rest || frame.manner.always_exact();
  const bool has_tiles = exact || !view.nearness.empty();
  const Reference reference = frame.at_rest ? Reference::apart
                              : eye == 0    ? Reference::previous
                                            : Reference::other_eye;
  const double pivot = length(to_vec(*frame.camera.look_at) - to_vec(view.projection.eye));
  const std::size_t start = bytes.size();
  const std::size_t budget = frame.budget - std::min(nearness_bytes_, frame.budget * 2 / 3);
  stream::Bytes color;
  // Side by side, as each has steps that leave cores idle.
  parallel_for(2, 1, [&](std::int64_t begin, std::int64_t end) {
    if (begin == 0 && !exact) lossy_->encode(view, budget, color);
    if (end == 2 && has_tiles) tiles_->encode(view, {exact, reference, eye, pivot}, bytes);
  });
  if (has_tiles) parts.push_back({"tiles", bytes.size() - start, eye});
  if (exact) return;
  nearness_bytes_ = bytes.size() - start;
  bytes.insert(bytes.end(), color.begin(), color.end());
  parts.push_back({is_h264_ ? "h264" : "jpeg", color.size(), eye});
}

// Those that turn would change with every frame of a drag, so they wait until the camera rests.
bool FrameCoder::code_stickers(const Frame& frame, stream::Bytes& bytes, std::vector<Part>& parts) {
  const bool same =
      stickers_shown_ == frame.stickers || (stickers_shown_ && *stickers_shown_ == *frame.stickers);
  const bool known =
      same || (stickers_shown_ && are_still_alike(*stickers_shown_, *frame.stickers));
  const bool lacks_turned = frame.camera_rests && !(same && turned_for_ == frame.camera);
  // A frame at rest may be dropped on its way.
  stickers_shown_ = known || !frame.at_rest ? frame.stickers : nullptr;
  if (known && !frame.at_rest && !lacks_turned) return false;
  turned_for_ = frame.camera_rests && !frame.at_rest ? std::optional(frame.camera) : std::nullopt;

  for (const Sticker& sticker : *frame.stickers) {
    if (sticker.turns_with_camera && !frame.camera_rests) continue;
    const std::size_t start = bytes.size();
    append_png({sticker.place.width(), sticker.place.height(), sticker.pixels}, bytes);
    parts.push_back({"sticker", bytes.size() - start, 0, &sticker});
  }
  return true;
}

}  // namespace weft::serve
