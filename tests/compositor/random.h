#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

namespace weft::test {

/// SplitMix64. It is cheap enough to seed for every pixel, and the same with every library.
class Random {
 public:
  template <class... Keys>
  explicit Random(Keys... keys) {
    ((state_ = bits() ^ static_cast<std::uint64_t>(keys)), ...);
  }

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
  }
  int below(int end) { return static_cast<int>((bits() >> 32) * end >> 32); }
  int between(int low, int high) { return low + below(high - low + 1); }
  bool one_in(int count) { return below(count) == 0; }
  /// From 0 up to but without 1.
  float unit() { return static_cast<float>(bits() >> 40) * 0x1p-24f; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }
  template <class T>
  void shuffle(std::vector<T>& values) {
    for (int i = static_cast<int>(values.size()); i > 1; --i)
      std::swap(values[i - 1], values[below(i)]);
  }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace weft::test
