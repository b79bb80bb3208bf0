#include "core/gpu_share.h"

#include <algorithm>

#include "core/gpu_backend.h"

namespace weft::gpu {
namespace {

constexpr std::size_t most_frame_room = std::size_t{4} << 30;
constexpr std::size_t least_piece = std::size_t{16} << 10;

}  // namespace

Share::~Share() {
  if (started_) backend::trim(gpu_);
}

void Share::place(int gpu, std::size_t limit, std::string description) {
  gpu_ = gpu;
  description_ = std::move(description);
  limit_ = limit;
}

void Share::start() {
  select(gpu_);
  limit_ = std::min(limit_, free_bytes());
  started_ = true;
}

std::size_t Share::held_for_good() const {
  const std::size_t all = held_;
  return all - std::min(all, residents.bytes());
}

std::size_t Share::room() const {
  const std::size_t for_data = limit_ - std::min(limit_ / 4, most_frame_room);
  return for_data - std::min(for_data, held_for_good());
}

std::size_t Share::piece_bytes() const {
  return std::clamp(limit_ / 16, least_piece, largest_piece);
}

bool Share::makes_room_to_keep(std::size_t piece_bytes) {
  // Two more pieces are on their way at a time, and they may be larger.
  const std::size_t headroom = limit_ / 16 + 2 * piece_bytes;
  while (held_ + headroom > limit_)
    if (!residents.evict(false)) return false;
  return true;
}

bool Share::take(std::size_t bytes) {
  while (true) {
    const std::size_t after = held_ += bytes;
    if (after <= limit_) {
      for (std::size_t most = most_held; most < after;)
        most_held.compare_exchange_weak(most, after);
      return true;
    }
    held_ -= bytes;
    if (held_for_good() + bytes > limit_ || !residents.evict(true)) return false;
  }
}

bool fits(Device device, std::size_t bytes) {
  const auto share = device == Device::cuda ? driven() : nullptr;
  return !share || bytes <= share->room();
}

}  // namespace weft::gpu
