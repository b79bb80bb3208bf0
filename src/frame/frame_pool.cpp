#include "frame/frame_pool.h"

#include <tuple>
#include <utility>

#include "core/gpu_transfers.h"
#include "core/trace.h"

namespace weft {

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
  for (const auto& frame : frames_)
    if (frame.use_count() == 1) return frame;
  return frames_.emplace_back(std::make_shared<FrameArrays>());
}

}  // namespace weft
