#pragma once

#include <atomic>
#include <memory>

#include "core/gpu.h"
#include "core/residents.h"

namespace weft::gpu {

/// One rank's part of a GPU, for all the threads that work for that rank. What they allocate
/// beyond its limit lies in the host's memory, where kernels reach it slowly.
class Share {
 public:
  /// Some milliseconds of copying: long beside a launch, short beside a frame.
  static constexpr std::size_t largest_piece = std::size_t{64} << 20;

  Share() = default;
  Share(const Share&) = delete;
  Share& operator=(const Share&) = delete;
  ~Share();

  // Once, before any thread drives it: place(), then start().
  void place(int gpu, std::size_t limit, std::string description = "");
  /// Puts a context on the GPU, and lowers the limit to what is then free.
  void start();

  [[nodiscard]] bool placed() const { return gpu_ >= 0; }
  [[nodiscard]] bool started() const { return started_; }
  [[nodiscard]] int gpu() const { return gpu_; }
  /// For the user, of the GPUs of all ranks.
  [[nodiscard]] const std::string& description() const { return description_; }
  [[nodiscard]] std::size_t limit() const { return limit_; }
  [[nodiscard]] std::size_t held() const { return held_; }

  /// How much more data can stay on the GPU whole, and leave enough for frames and pieces.
  [[nodiscard]] std::size_t room() const;
  /// How large the pieces of data that does not fit should be.
  [[nodiscard]] std::size_t piece_bytes() const;
  /// Whether a piece that is on the GPU may stay, after evicting those that are out of view.
  [[nodiscard]] bool makes_room_to_keep(std::size_t piece_bytes);

  /// Counts `bytes` as held, unless that would pass the limit even without any residents.
  [[nodiscard]] bool take(std::size_t bytes);
  void give_back(std::size_t bytes) { held_ -= bytes; }

  Residents residents;
  std::atomic<std::size_t> most_held = 0;
  // In all so far.
  std::atomic<std::size_t> streamed_bytes = 0, spilled_bytes = 0;
  /// Whether the user has heard of those.
  std::atomic<bool> told_of_streaming = false, told_of_spilling = false;

 private:
  [[nodiscard]] std::size_t held_for_good() const;

  int gpu_ = -1;
  std::string description_;
  bool started_ = false;
  std::size_t limit_ = 0;
  std::atomic<std::size_t> held_ = 0;
};

/// Makes the calling thread work for `share`, which has been started, on streams of its own. That
/// lasts until it drives another, or the share is gone.
void drive(const std::shared_ptr<Share>& share);
/// Null if the thread drives none, or has turned to another GPU.
[[nodiscard]] std::shared_ptr<Share> driven();

/// Whether the calling thread's share has room() for them. Data always fits a CPU, and a GPU that
/// nobody accounts for.
[[nodiscard]] bool fits(Device device, std::size_t bytes);

/// The calling thread's second stream, for copies that overlap its kernels.
[[nodiscard]] Stream copy_stream();

}  // namespace weft::gpu
