#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/buffer.h"
#include "trial.h"

namespace weft::test {

/// An array of pixels as a caller might hold it. What is not set is garbage that looks drawn.
class LaidArray {
 public:
  LaidArray() = default;
  LaidArray(const Rect& area, bool bottom_up, int pixel_size, int alignment, const Spacing& spacing)
      : area_(area),
        bottom_up_(bottom_up),
        spacing_(spacing),
        pixel_stride_(pixel_size + spacing.pixel_gap * alignment),
        row_bytes_(area.width() * pixel_stride_ + spacing.row_padding * alignment),
        draft_(row_bytes_ * area.height(), garbage) {}

  /// A pixel to set before place().
  [[nodiscard]] std::byte* at(int x, int y) {
    return draft_.data() + row_offset(bottom_up_ ? area_.bottom - 1 - y : y - area_.top) +
           (x - area_.left) * pixel_stride_;
  }

  /// Copies the array to where the compositor will find it: `given`, or else memory of its own.
  void place(Memory memory, void* given = nullptr) {
    on_gpu_ = memory == Memory::gpu;
    data_ = static_cast<std::byte*>(given);
    if (!data_ && on_gpu_) data_ = (gpu_ = Buffer<std::byte>(Device::cuda, draft_.size())).data();
    // A Buffer's padding would hide reads past the end from the address sanitizer.
    if (!data_) data_ = (host_ = draft_).data();
    memory::copy(on_gpu_, data_, draft_.data(), draft_.size());
  }

  template <class Data>
  [[nodiscard]] PixelArray<Data> view() const {
    if (!data_) return {};
    const bool tight = !spacing_.row_padding && !spacing_.pixel_gap;
    const std::ptrdiff_t row_stride = spacing_.backwards ? -row_bytes_ : tight ? 0 : row_bytes_;
    return {static_cast<Data*>(static_cast<void*>(data_ + row_offset(0))), row_stride,
            spacing_.pixel_gap ? pixel_stride_ : 0};
  }

  [[nodiscard]] bool unchanged() const { return contents() == draft_; }

  [[nodiscard]] bool padding_unchanged() const {
    const std::vector<std::byte> now = contents();
    for (int row = 0; row < area_.height(); ++row)
      for (std::ptrdiff_t i = area_.width() * pixel_stride_; i < row_bytes_; ++i)
        if (now[row * row_bytes_ + i] != garbage) return false;
    return true;
  }

 private:
  static constexpr std::byte garbage{0x3e};  // four of them are the float 0.186

  [[nodiscard]] std::ptrdiff_t row_offset(int row) const {
    return (spacing_.backwards ? area_.height() - 1 - row : row) * row_bytes_;
  }
  [[nodiscard]] std::vector<std::byte> contents() const {
    std::vector<std::byte> now(draft_.size());
    memory::copy(on_gpu_, now.data(), data_, now.size());
    return now;
  }

  Rect area_;
  bool bottom_up_ = false;
  Spacing spacing_;
  std::ptrdiff_t pixel_stride_ = 0, row_bytes_ = 0;
  std::vector<std::byte> draft_, host_;
  Buffer<std::byte> gpu_;
  bool on_gpu_ = false;
  std::byte* data_ = nullptr;
};

}  // namespace weft::test
