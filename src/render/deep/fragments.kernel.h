#pragma once

// Giving fragments to a sink, and following a ray from break to break.

#include "core/kernel.h"
#include "render/deep/fragments.h"
#include "render/soundings.kernel.h"

namespace weft::WEFT_TARGET {

/// Room for `count` fragments, or null if the sink is full.
WEFT_KERNEL LooseFragment* reserve(const FragmentSink& sink, int count) {
  const std::uint64_t first = atomic_add(sink.used, static_cast<std::uint64_t>(count));
  return first + count <= sink.room ? sink.fragments + first : nullptr;
}

WEFT_KERNEL LooseFragment loose(int x, int y, const Fragment& fragment) {
  return {static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y), fragment};
}

WEFT_KERNEL Rgba16 color_in_lane(const Words& colors, int i) {
  const int words[2] = {lane(colors.first, i), lane(colors.second, i)};
  return bit_cast<Rgba16>(words);
}

/// A Fragment in each lane.
struct Fragments {
  Int x, y;
  Float depth;
  Words color;
  Int first, next;

  /// Leaves out those that are clear.
  WEFT_KERNEL void give(Mask which, const FragmentSink& sink) const {
    unsigned rest = mask_bits(which & (color.second >> 16 != 0));
    LooseFragment* to = rest != 0 ? reserve(sink, count_bits(rest)) : nullptr;
    for (; to && rest != 0; rest &= rest - 1) {
      const int i = lanes > 1 ? lowest_bit(rest) : 0;
      *to++ = loose(lane(x, i), lane(y, i),
                    {lane(depth, i), color_in_lane(color, i), lane(first, i), lane(next, i)});
    }
  }

  /// Gives the same fragments with `soundings` for colours.
  WEFT_KERNEL void give(Mask which, const Words& soundings, const FragmentSink& sink) const {
    Fragments{x >> 1, y >> 1, depth, soundings, first, next}.give(which & is_sounded(x, y), sink);
  }
};

/// The stretch of each lane's ray between two of its breaks.
class Interval {
 public:
  Float front, back;  ///< Depths. The last interval's `back` is `empty_depth`.

  /// Pixels outside the breaks' area have only slabs.
  WEFT_KERNEL void begin(const Breaks& breaks, Int x, Int y) {
    surface_ = end_ = slab_ = Int{};
    if (breaks.starts) {
      const Rect& area = breaks.area;
      const Mask held = (x >= area.left) & (x < area.right) & (y >= area.top) & (y < area.bottom);
      const Int pixel = held ? (y - area.top) * area.width() + (x - area.left) : Int{};
      surface_ = gather<Int>(breaks.starts, pixel);
      end_ = held ? gather<Int>(breaks.starts, pixel + 1) : surface_;
    }
    front = splat(-2.f);
    find_back(breaks);
  }

  /// None of `which` is in its last interval.
  WEFT_KERNEL void advance(const Breaks& breaks, Mask which) {
    front = which ? back : front;
    surface_ += which & !at_slab_ ? splat(1) : Int{};
    slab_ += which & at_slab_ ? splat(1) : Int{};
    find_back(breaks);
  }

 private:
  WEFT_KERNEL void find_back(const Breaks& breaks) {
    constexpr int words = sizeof(Fragment) / sizeof(float);
    const Mask more = surface_ < end_;
    back = splat(empty_depth);
    if (any(more))
      back = more ? gather<Float>(breaks.surfaces, more ? surface_ * words : Int{}) : back;
    const Float slab = breaks.slabs ? gather<Float>(breaks.slabs, slab_) : back;
    at_slab_ = slab < back;
    back = min(slab, back);
  }

  Int surface_, end_, slab_;
  Mask at_slab_;
};

}  // namespace weft::WEFT_TARGET
