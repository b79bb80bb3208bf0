#pragma once

// Copies that run beside the calling thread's kernels, through pinned memory.

#include <functional>
#include <memory>

#include "core/buffer.h"
#include "core/gpu_backend.h"

namespace weft::gpu {

/// Pinned memory, and the one copy to or from it that may be under way. It belongs to the GPU that
/// is current when it is made, and to one thread at a time.
class Gangway {
 public:
  Gangway() = default;
  Gangway(const Gangway&) = delete;
  Gangway& operator=(const Gangway&) = delete;
  ~Gangway();

  /// Waits for the last copy. Returns the memory, whose values are lost if it had to grow.
  [[nodiscard]] std::byte* memory(std::size_t bytes);

  // Each starts once the kernels queued so far are done, and returns at once.
  void start_upload(void* to, std::size_t bytes);
  void start_download(std::size_t offset, const void* from, std::size_t bytes);

  /// Makes the thread's later kernels wait for the last copy. The host does not wait.
  void hold_back_kernels() const;

 private:
  using OwnedEvent = std::unique_ptr<CUevent_st, decltype(&backend::delete_event)>;
  void start(void* to, const void* from, std::size_t bytes);

  OwnedEvent ready_{backend::new_event(), backend::delete_event};
  OwnedEvent done_{backend::new_event(), backend::delete_event};
  std::unique_ptr<void, decltype(&release_pinned)> pinned_{nullptr, release_pinned};
  std::size_t room_ = 0;
};

/// Bytes on their way to a device, for the thread that sent them. On a CPU they are there at once.
class Upload {
 public:
  /// `pack` writes them into host memory.
  Upload(Device device, std::size_t bytes, const std::function<void(std::byte*)>& pack);
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;
  ~Upload();

  /// Kernels that are launched from now on see the bytes. Once only.
  [[nodiscard]] Buffer<std::byte> take();

 private:
  Buffer<std::byte> bytes_;
  const Gangway* gangway_ = nullptr;
};

}  // namespace weft::gpu
