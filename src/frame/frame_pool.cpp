#include "frame/frame_pool.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/gpu_transfers.h"
#include "core/trace.h"
#include "weft/kept_picture.h"

namespace weft {
namespace {

/// A pool never shrinks, so a caller who collects pictures gets copies after these.
constexpr int most_kept_frames = 4;

/// The frame that this thread drew into last.
thread_local std::weak_ptr<FrameArrays> frame_to_keep;

}  // namespace

FrameArray::FrameArray() = default;
FrameArray::~FrameArray() = default;

std::byte* FrameArray::room(Device device, Extent size, const Rect& wanted,
                            std::size_t pixel_bytes) {
  // A frame that failed may have been sent and never waited for.
  if (std::exchange(sent_, false)) gangway_->hold_back_kernels();
  const std::size_t row_bytes = size.width * pixel_bytes;
  bytes_ = row_bytes * size.height;
  first_wanted_ = row_bytes * wanted.top;
  wanted_bytes_ = row_bytes * wanted.height();
  return room_for(values_, device, bytes_);
}

void FrameArray::send() {
  if (!values_.on_gpu() || sent_) return;
  if (!gangway_) gangway_ = std::make_unique<gpu::Gangway>();
  std::ignore = gangway_->memory(bytes_);
  gangway_->start_download(first_wanted_, values_.data() + first_wanted_, wanted_bytes_);
  sent_ = true;
}

std::byte* FrameArray::arrive() {
  if (!values_.on_gpu()) return values_.data();
  const TraceSpan span("read-back");
  send();
  return gangway_->memory(bytes_);
}

std::shared_ptr<FrameArrays> FramePool::take() {
  auto frame =
      std::ranges::find_if(frames_, [](const auto& held) { return held.use_count() == 1; });
  if (frame == frames_.end()) frame = frames_.insert(frame, std::make_shared<FrameArrays>());
  frame_to_keep = frame - frames_.begin() < most_kept_frames ? *frame : nullptr;
  return *frame;
}

std::shared_ptr<Rgba8[]> keep(const Picture& picture) {
  if (picture.pixels.empty()) return nullptr;
  // A GPU's frame stays, as it holds pinned memory and device memory too.
  const std::shared_ptr<FrameArrays> frame = std::exchange(frame_to_keep, {}).lock();
  if (frame && !frame->picture.on_gpu<Rgba8>())
    if (Rgba8* own = frame->picture.on_host<Rgba8>().data(); own == picture.pixels.data())
      return {frame, own};
  auto copy = std::make_shared_for_overwrite<Rgba8[]>(picture.pixels.size());
  std::ranges::copy(picture.pixels, copy.get());
  return copy;
}

}  // namespace weft
