#include "core/gpu_transfers.h"

#include <array>
#include <map>

#include "core/error.h"
#include "core/gpu_share.h"
#include "core/trace.h"

namespace weft::gpu {
namespace {

/// The host fills one while the GPU empties the other.
Gangway& next_gangway() {
  struct Pair {
    std::array<Gangway, 2> gangways;
    std::size_t turn = 0;
  };
  thread_local std::map<int, Pair> pairs;
  Pair& pair = pairs[current()];
  return pair.gangways[pair.turn++ % 2];
}

/// For destructors. If the GPU is lost, so is the copy that there was to wait for.
void unless_lost(const std::function<void()>& wait) noexcept {
  try {
    wait();
  } catch (const Error&) {
    return;
  }
}

}  // namespace

Gangway::~Gangway() {
  unless_lost([&] { backend::await(done_.get()); });
}

std::byte* Gangway::memory(std::size_t bytes) {
  backend::await(done_.get());
  if (bytes > room_) {
    pinned_.reset();
    room_ = 0;
    // Pinning is slow, and the next piece may be a little larger.
    pinned_.reset(allocate_pinned(bytes + bytes / 4));
    room_ = bytes + bytes / 4;
  }
  return static_cast<std::byte*>(pinned_.get());
}

void Gangway::start_upload(void* to, std::size_t bytes) { start(to, pinned_.get(), bytes); }

void Gangway::start_download(std::size_t offset, const void* from, std::size_t bytes) {
  start(static_cast<std::byte*>(pinned_.get()) + offset, from, bytes);
}

void Gangway::start(void* to, const void* from, std::size_t bytes) {
  backend::record(ready_.get(), stream());
  backend::hold_back(copy_stream(), ready_.get());
  backend::start_copy(copy_stream(), to, from, bytes);
  backend::record(done_.get(), copy_stream());
}

void Gangway::hold_back_kernels() const { backend::hold_back(stream(), done_.get()); }

Upload::Upload(Device device, std::size_t bytes, const std::function<void(std::byte*)>& pack)
    : bytes_(device, bytes) {
  if (bytes == 0) return;
  if (!bytes_.on_gpu()) {
    pack(bytes_.data());
    return;
  }
  const TraceSpan span("upload");
  Gangway& gangway = next_gangway();
  pack(gangway.memory(bytes));
  gangway.start_upload(bytes_.data(), bytes);
  // It may start another copy before this one is taken, but that one then ends later.
  gangway_ = &gangway;
  if (const auto share = driven()) share->streamed_bytes += bytes;
}

Upload::~Upload() {
  if (gangway_) unless_lost([&] { gangway_->hold_back_kernels(); });
}

Buffer<std::byte> Upload::take() {
  if (gangway_) std::exchange(gangway_, nullptr)->hold_back_kernels();
  return std::move(bytes_);
}

}  // namespace weft::gpu
