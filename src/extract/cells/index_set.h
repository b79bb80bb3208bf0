#pragma once

#include "core/launch.h"
#include "core/scan.h"
#include "extract/cells/views.h"

namespace weft {

[[nodiscard]] constexpr std::int64_t words_for(std::uint64_t bits) {
  return static_cast<std::int64_t>((bits + word_bits - 1) / word_bits);
}

template <class T>
[[nodiscard]] Buffer<T> zeroed(Device device, std::size_t count) {
  Buffer<T> made(device, count);
  made.fill_bytes(0);
  return made;
}

/// Owns an IndexBits, which starts empty.
class IndexSet {
 public:
  IndexSet() = default;
  IndexSet(Device device, std::uint64_t limit)
      : words_(zeroed<std::uint64_t>(device, words_for(limit))), ranks_(device, words_.size()) {}

  /// Once kernels have added the members, gives them their ranks and returns how many there are.
  std::uint32_t close(Device device) {
    launch(device, CountMembersJob{bits()}, word_count(), 16384);
    return static_cast<std::uint32_t>(exclusive_scan(ranks_));
  }

  [[nodiscard]] IndexBits bits() { return {words_.data(), ranks_.data()}; }
  [[nodiscard]] std::int64_t word_count() const { return std::ssize(words_); }

 private:
  Buffer<std::uint64_t> words_;
  Buffer<std::uint32_t> ranks_;
};

}  // namespace weft
