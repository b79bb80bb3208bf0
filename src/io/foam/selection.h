#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace weft::foam {

/// Some of a list's items, in ascending order.
class Selection {
 public:
  struct Run {
    std::uint64_t begin, end;
    std::uint64_t before;  ///< How many items earlier runs hold.
  };

  Selection() = default;
  Selection(std::uint64_t begin, std::uint64_t end) { add(begin, end); }

  /// They come after all items so far.
  void add(std::uint64_t begin, std::uint64_t end) {
    if (begin == end) return;
    if (!runs_.empty() && runs_.back().end == begin)
      runs_.back().end = end;
    else
      runs_.push_back({begin, end, size_});
    size_ += end - begin;
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::span<const Run> runs() const { return runs_; }
  /// Those that hold any item of [begin, end).
  [[nodiscard]] std::span<const Run> runs_meeting(std::uint64_t begin, std::uint64_t end) const {
    if (begin == end) return {};
    return {std::ranges::upper_bound(runs_, begin, {}, &Run::end),
            std::ranges::lower_bound(runs_, end, {}, &Run::begin)};
  }

 private:
  std::vector<Run> runs_;
  std::uint64_t size_ = 0;
};

/// Where part `part` of `parts` nearly equal parts of `count` things starts.
inline std::uint64_t part_start(std::uint64_t count, int part, int parts) {
  return count / parts * part + count % parts * part / parts;
}

}  // namespace weft::foam
