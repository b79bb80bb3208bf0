#pragma once

// One tile of the visibility buffer, for SIMD. It is stored in stamps: 4 pixels across and one
// register in all.

#include "render/raster/draw.kernel.h"

namespace weft::WEFT_TARGET {

inline constexpr Extent stamp_size{4, lanes / 4};

WEFT_KERNEL Int stamp_column() { return lane_index() & 3; }
WEFT_KERNEL Int stamp_row() { return lane_index() >> 2; }

struct Stamp {
  Float nearness;
  Uint tags;
};

/// A stamp as it lies in memory. Its pixels are signed, so that a negative nearness loses.
struct Halves {
  using Pixels = std::int64_t __attribute__((vector_size(4 * lanes)));
  Pixels left, right;

  WEFT_KERNEL static Halves of(const Stamp& stamp) {
    const auto tags = bit_cast<Float>(stamp.tags);
    return {bit_cast<Pixels>(shuffle_fours<0, 4, 1, 5>(tags, stamp.nearness)),
            bit_cast<Pixels>(shuffle_fours<2, 6, 3, 7>(tags, stamp.nearness))};
  }
  WEFT_KERNEL void store_at(Visible* pixels) const {
    store(pixels, left);
    store(pixels + lanes / 2, right);
  }
};

WEFT_KERNEL Stamp load_stamp(const Visible* pixels) {
  const auto left = load<Float>(pixels), right = load<Float>(pixels + lanes / 2);
  return {shuffle_fours<1, 3, 5, 7>(left, right),
          bit_cast<Uint>(shuffle_fours<0, 2, 4, 6>(left, right))};
}

class TileCanvas {
 public:
  /// `pixels` starts at a stamp's corner.
  WEFT_KERNEL TileCanvas(const Pass& pass, const Rect& pixels, raster::TileScratch& scratch)
      : clip(pixels),
        scratch_(scratch),
        pitch_((pixels.width() + stamp_size.width - 1) & -stamp_size.width),
        size_(pitch_ * ((pixels.height() + stamp_size.height - 1) & -stamp_size.height)),
        origin_(pixels.top * pitch_ + pixels.left * stamp_size.height),
        sink_(pass.sink) {}

  WEFT_KERNEL void clear(const Pass& pass) {
    for (int top = clip.top; top < clip.bottom; top += stamp_size.height)
      for (int left = clip.left; left < clip.right; left += stamp_size.width) {
        const Float nearness =
            pass.in_front.depth ? cleared_nearness(pass, left + stamp_column(), top + stamp_row())
                                : Float{};
        Halves::of({nearness, raster::no_tag + Uint{}})
            .store_at(scratch_.pixels + stamp_place(left, top));
      }
  }

  [[nodiscard]] WEFT_KERNEL Stamp stamp_at(int x, int y) const {
    return load_stamp(scratch_.pixels + stamp_place(x, y));
  }

  /// Of a later stamp, row by row, or else of the last.
  [[nodiscard]] WEFT_KERNEL Uint tags_after(int x, int y, int stamps) const {
    return load_stamp(scratch_.pixels + min(stamp_place(x, y) + stamps * lanes, size_ - lanes))
        .tags;
  }

  /// Whether each of `pixels` shows something nearer than this.
  [[nodiscard]] WEFT_KERNEL bool hides(const Rect& pixels, float nearest) const {
    for (int y = pixels.top & -stamp_size.height; y < pixels.bottom; y += stamp_size.height) {
      Float open = splat(FLT_MAX);
      for (int x = pixels.left & -stamp_size.width; x < pixels.right; x += stamp_size.width)
        open = min(open, stamp_at(x, y).nearness);
      if (any(open <= nearest)) return false;
    }
    return true;
  }

  WEFT_KERNEL static bool postpones(const Rect&, std::uint32_t) { return false; }

  /// Small figures stay in their lanes; each larger one gets all lanes in turn.
  template <class Figure>
  WEFT_KERNEL void draw(const Figure& figure, const Rects& pixels, Mask live, Uint tags) {
    const Mask small = max(pixels.right - pixels.left, pixels.bottom - pixels.top) <= small_side;
    if (any(live & small)) collect_fragments(figure, pixels, live & small, tags);
    if (any(live & !small)) stamp_each(figure, pixels, mask_bits(live & !small), tags);
  }

  /// Applies the fragments that draw() has collected.
  WEFT_KERNEL void flush() {
    if (sink_.fragments) return give_to_sink();
    for (int i = 0, count = fragments_; i < count; ++i) {
      const std::uint32_t at = scratch_.fragment_places[i];
      const auto nearness = bit_cast<float>(scratch_.fragment_nearness[i]);
      scratch_.pixels[at] =
          max<std::int64_t>(visible(nearness, scratch_.fragment_tags[i]), scratch_.pixels[at]);
    }
    fragments_ = 0;
  }

  const Rect clip;

 private:
  static constexpr int small_side = 8;

  [[nodiscard]] WEFT_KERNEL int stamp_place(int x, int y) const {
    return y * pitch_ + x * stamp_size.height - origin_;
  }
  /// A stamp's two left columns come first, since that is how lanes interleave.
  template <class Ints>
  [[nodiscard]] WEFT_KERNEL Ints place(Ints x, Ints y) const {
    return ((x & -2) * stamp_size.height + (x & 1)) +
           ((y & -stamp_size.height) * pitch_ + (y & (stamp_size.height - 1)) * 2 - origin_);
  }

  /// Adds the lanes named by `bits` to a list of `count` fragments. Returns its new length.
  WEFT_KERNEL int append(int count, unsigned bits, Int x, Int y, Float nearness, Uint tags) {
    const Int places = sink_.fragments ? x | y << 16 : place(x, y);
    store(scratch_.fragment_places + count, compress(places, bits));
    store(scratch_.fragment_nearness + count, compress(bit_cast<Int>(nearness), bits));
    store(scratch_.fragment_tags + count, compress(to_signed(tags), bits));
    return count + __builtin_popcount(bits);
  }

  /// With a sink, the pixels only ever hold the far limit.
  __attribute__((noinline)) void give_to_sink() {
    const auto unpacked = [&](int i) {
      const auto corner = static_cast<int>(scratch_.fragment_places[i]);
      return unshaded(corner & 0xffff, corner >> 16, bit_cast<float>(scratch_.fragment_nearness[i]),
                      scratch_.fragment_tags[i]);
    };
    std::uint16_t shown[raster::TileScratch::fragment_room];
    int count = 0;
    for (int i = 0; i < fragments_; ++i) {
      const auto [x, y, fragment] = unpacked(i);
      shown[count] = static_cast<std::uint16_t>(i);
      count += -fragment.depth > nearness_of(scratch_.pixels[place<int>(x, y)]);
    }
    fragments_ = 0;
    if (LooseFragment* const kept = count > 0 ? reserve(sink_, count) : nullptr)
      for (int i = 0; i < count; ++i) kept[i] = unpacked(shown[i]);
  }

  template <class Figure>
  WEFT_KERNEL void collect_fragments(const Figure& figure, const Rects& pixels, Mask live,
                                     Uint tags) {
    if (fragments_ > raster::TileScratch::fragment_room - small_side * small_side * lanes) flush();
    const Int width = live ? pixels.right - pixels.left : Int{};
    const Int height = live ? pixels.bottom - pixels.top : Int{};
    const int columns = greatest(width), rows = greatest(height);
    int count = fragments_;
    for (int row = 0; row < rows; ++row) {
      const Int y = pixels.top + row;
      const Int last_column = height > row ? width - 1 : splat(-1);
      for (int column = 0; column < columns; ++column) {
        const Int x = pixels.left + column;
        const Sample sample = figure.sample(x, y);
        const unsigned inside = mask_bits((sample.outside | (last_column - column)) >= 0);
        count = append(count, inside, x, y, sample.nearness, tags);
      }
    }
    fragments_ = count;
  }

  template <class Figure>
  __attribute__((noinline)) void stamp_each(Figure figures, Rects pixels, unsigned live,
                                            Uint tags) {
    for (; live != 0; live &= live - 1) {
      const int i = first_set(live);
      stamp_figure(figures.only(i), pixels.at(i), spread(tags, i));
    }
  }

  /// A lane first stands for a stamp, to find those that the figure touches.
  template <class Figure>
  WEFT_KERNEL void stamp_figure(const Figure& figure, const Rect& pixels, Uint tags) {
    constexpr int across = stamp_size.width, down = stamp_size.height;
    for (int top = pixels.top & -down; top < pixels.bottom; top += down * down)
      for (int left = pixels.left & -across; left < pixels.right; left += across * across) {
        const Int xs = left + stamp_column() * across, ys = top + stamp_row() * down;
        unsigned touched = mask_bits(figure.touches(xs, ys, stamp_size) & (xs < pixels.right) &
                                     (ys < pixels.bottom));
        for (; touched != 0; touched &= touched - 1) {
          const int i = first_set(touched);
          const int x = left + (i & 3) * across, y = top + (i >> 2) * down;
          const Int px = x + stamp_column(), py = y + stamp_row();
          const Sample sample = figure.sample(px, py);
          const Int outside = sample.outside | (px - pixels.left) | (pixels.right - 1 - px) |
                              (py - pixels.top) | (pixels.bottom - 1 - py);
          if (!sink_.fragments) {
            keep_nearest(stamp_place(x, y), outside >= 0 ? sample.nearness : Float{}, tags);
            continue;
          }
          if (fragments_ > raster::TileScratch::fragment_room - lanes) give_to_sink();
          fragments_ = append(fragments_, mask_bits(outside >= 0), px, py, sample.nearness, tags);
        }
      }
  }

  WEFT_KERNEL void keep_nearest(int at, Float nearness, Uint tags) {
    Visible* const pixels = scratch_.pixels + at;
    const auto [left, right] = Halves::of({nearness, tags});
    Halves{max(left, load<Halves::Pixels>(pixels)),
           max(right, load<Halves::Pixels>(pixels + lanes / 2))}
        .store_at(pixels);
  }

  raster::TileScratch& scratch_;
  const int pitch_, size_, origin_;
  const FragmentSink sink_;
  int fragments_ = 0;
};

}  // namespace weft::WEFT_TARGET
