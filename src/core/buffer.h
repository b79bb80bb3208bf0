#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/device.h"

namespace weft {

/// Kernels may read, but not use, this many bytes past the end of a Buffer.
inline constexpr std::size_t buffer_padding = 256;

namespace memory {
/// Host buffers of this size or more start on such a page.
inline constexpr std::size_t huge_page = std::size_t{2} << 20;
/// Throws if the machine has less memory in all.
void check_host_has(std::size_t count, std::size_t element_size);
[[nodiscard]] void* allocate(bool on_gpu, std::size_t count, std::size_t element_size);
void release(bool on_gpu, void* data) noexcept;
void copy(bool involves_gpu, void* to, const void* from, std::size_t bytes);
void fill(bool on_gpu, void* to, std::uint8_t value, std::size_t bytes);
}  // namespace memory

/// An array on the host or the GPU, aligned to 64 bytes. It starts uninitialised.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  /// On the host.
  explicit Buffer(std::size_t count) : Buffer(Device::scalar, count) {}
  /// Where the kernels of `device` can use it.
  Buffer(Device device, std::size_t count)
      : on_gpu_(device == Device::cuda),
        data_(static_cast<T*>(memory::allocate(on_gpu_, count, sizeof(T)))),
        size_(count) {}
  Buffer(Device device, std::span<const T> host_values) : Buffer(device, host_values.size()) {
    memory::copy(on_gpu_, data_, host_values.data(), bytes());
  }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer() { memory::release(on_gpu_, borrowed_ ? nullptr : data_); }

  /// Another's host memory, which must not be written. It need only be aligned to its numbers.
  [[nodiscard]] static Buffer borrowing(std::span<const T> values) {
    Buffer buffer;
    buffer.borrowed_ = true;
    buffer.data_ = const_cast<T*>(values.data());
    buffer.size_ = values.size();
    return buffer;
  }

  /// Null if empty.
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] bool on_gpu() const { return on_gpu_; }
  [[nodiscard]] bool usable_on(Device device) const { return on_gpu_ == (device == Device::cuda); }

  // Host buffers only.
  [[nodiscard]] std::span<T> span() { return {on_host(), size_}; }
  [[nodiscard]] std::span<const T> span() const { return {on_host(), size_}; }
  T& operator[](std::size_t index) { return on_host()[index]; }
  const T& operator[](std::size_t index) const { return on_host()[index]; }

  void fill_bytes(std::uint8_t value) { memory::fill(on_gpu_, data_, value, bytes()); }
  /// Takes the values of a buffer of the same size, wherever either lies.
  void copy_from(const Buffer& other) {
    assert(size_ == other.size_);
    memory::copy(on_gpu_ || other.on_gpu_, data_, other.data_, bytes());
  }
  [[nodiscard]] Buffer copy_to(Device device) const {
    Buffer copy(device, size_);
    copy.copy_from(*this);
    return copy;
  }
  /// Free if the values are there already.
  void move_to(Device device) {
    if (!usable_on(device)) *this = copy_to(device);
  }
  /// Makes the buffer fit, keeping its memory if it does already. Otherwise the values are lost.
  void ensure(Device device, std::size_t count) {
    if (count == size_ && usable_on(device)) return;
    *this = Buffer();
    *this = Buffer(device, count);
  }
  /// One value, wherever the buffer lies.
  [[nodiscard]] T fetch(std::size_t index) const {
    T value;
    memory::copy(on_gpu_, &value, data_ + index, sizeof(T));
    return value;
  }
  [[nodiscard]] std::vector<T> to_vector() const {
    std::vector<T> values(size_);
    memory::copy(on_gpu_, values.data(), data_, bytes());
    return values;
  }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(on_gpu_, other.on_gpu_);
    std::swap(borrowed_, other.borrowed_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }
  [[nodiscard]] T* on_host() const {
    assert(!on_gpu_ || empty());
    return data_;
  }

  bool on_gpu_ = false;
  bool borrowed_ = false;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

template <class T>
[[nodiscard]] Buffer<T> to_buffer(const std::vector<T>& values, Device device = Device::scalar) {
  return Buffer<T>(device, std::span<const T>(values));
}

}  // namespace weft
