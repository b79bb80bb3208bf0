#pragma once

#include <span>

#include "core/buffer.h"
#include "render/deep/fragments.h"

namespace weft {

/// Holds a bounded number of fragments of one part of a frame, on a device.
class FragmentPool {
 public:
  explicit FragmentPool(Device device) : device_(device), used_(device, 1) {}

  /// Empties the pool. It will take up to `room` fragments, which all lie in `area`.
  void reset(const Rect& area, std::size_t room);
  /// After reset(). `soundings` will take those of the fragments, which fit if these do.
  void sound_into(FragmentPool& soundings);

  [[nodiscard]] const Rect& area() const { return area_; }
  [[nodiscard]] FragmentSink sink() { return {loose_.data(), used_.data(), loose_.size()}; }
  [[nodiscard]] FragmentSink sounding_sink() const { return soundings_; }
  /// How many fragments were given, whether or not they fit.
  [[nodiscard]] std::size_t given() const { return used_.fetch(0); }
  [[nodiscard]] bool overflowed() const { return given() > loose_.size(); }

  /// From the host.
  void give(std::span<const LooseFragment> fragments);

  // Only if all fit. What these return is valid until the pool is next grouped.
  [[nodiscard]] std::vector<LooseFragment> to_vector() const;
  /// Groups all fragments, to break rays at.
  [[nodiscard]] Breaks as_breaks();
  /// Groups those that are not clear, into an image of the area alone.
  [[nodiscard]] DeepImage as_image();

 private:
  [[nodiscard]] std::size_t pixels() const {
    return static_cast<std::size_t>(area_.width()) * area_.height();
  }
  void group(bool skips_clear);

  Device device_;
  Rect area_;
  FragmentSink soundings_{};
  Buffer<std::uint64_t> used_;
  Buffer<LooseFragment> loose_;
  Buffer<std::uint32_t> starts_, turns_;
  Buffer<Fragment> grouped_;
};

}  // namespace weft
