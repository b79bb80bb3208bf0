#pragma once

// The operators, each on a stretch of a row in which the same sources hold pixels.

#include "composite/pixels/jobs.h"
#include "composite/pixels/rgba8.kernel.h"
#include "composite/pixels/words.kernel.h"
#include "core/crew.h"

namespace weft::WEFT_TARGET {

/// The sources go from front to back. Any of them may be the target.
struct Stretch {
  int pixels;
  int sources;
  std::byte* color;
  std::byte* depth;
  int color_bytes;
  struct Input {
    const std::byte* color;
    const std::byte* depth;
    int color_bytes;
  } inputs[composite::most_sources];
};

/// Calls `visit(first, count)` for this crew member's lanes of `total` elements.
template <class Visit>
WEFT_KERNEL void for_lanes(int total, const Visit& visit) {
  std::int64_t at = std::int64_t{lanes} * crew_member();
  for (; at + lanes <= total; at += lanes * crew_size) visit(at, lanes);
  if (lanes > 1 && at < total) visit(at, static_cast<int>(total - at));
}

/// The first `Count` inputs in registers, or with a Count of 0, all of them where they are.
template <int Count>
struct Inputs {
  WEFT_KERNEL explicit Inputs(const Stretch& stretch) {
    for (int i = 0; i < Count; ++i) input[i] = stretch.inputs[i];
  }
  static constexpr int count = Count;
  Stretch::Input input[Count];
};
template <>
struct Inputs<0> {
  WEFT_KERNEL explicit Inputs(const Stretch& stretch)
      : count(stretch.sources), input(stretch.inputs) {}
  int count;
  const Stretch::Input* input;
};

WEFT_KERNEL void fill_words(std::byte* to, std::uint32_t word, int words) {
  for_lanes(words, [=](std::int64_t at, int count)
                       WEFT_LAMBDA { store_first(to + 4 * at, Uint{} + word, count); });
}

/// Keeps g++ from making a load a masked one, which is slow where the mask is empty.
WEFT_KERNEL void keep_loaded([[maybe_unused]] Int& loaded) {
#ifdef WEFT_TARGET_AVX512
  asm("" : "+v"(loaded));
#endif
}

template <int Size, int Count>
WEFT_KERNEL void keep_nearest(const Stretch& stretch) {
  const Inputs<Count> from(stretch);
  std::byte* const colors = stretch.color;
  std::byte* const depths = stretch.depth;
  for_lanes(stretch.pixels, [&](std::int64_t at, int count) WEFT_LAMBDA {
    Float nearest = splat(empty_depth);
    PixelWords<Size> color{};
    WEFT_UNROLL_PAIRS
    for (int i = 0; i < from.count; ++i) {
      const Float depth = load_first<Float>(from.input[i].depth + 4 * at, count);
      // Hidden colours are read too: that is faster than a stream that often stops and starts.
      PixelWords<Size> theirs = load_pixels<Size>(from.input[i].color + 4 * Size * at, count);
      keep_loaded(theirs.word[0]);
      WEFT_UNROLL
      for (int w = 0; w < Size; ++w)
        color.word[w] = depth < nearest ? theirs.word[w] : color.word[w];
      nearest = min(depth, nearest);
    }
    store_pixels(colors + 4 * Size * at, color, count);
    if (depths) store_first(depths + 4 * at, nearest, count);
  });
}

WEFT_KERNEL void keep_nearest(const Stretch& stretch) {
  if (stretch.color_bytes == 8) return keep_nearest<2, 0>(stretch);
  if (stretch.color_bytes == 16) return keep_nearest<4, 0>(stretch);
  if (stretch.sources == 1) return keep_nearest<1, 1>(stretch);
  if (stretch.sources == 2) return keep_nearest<1, 2>(stretch);
  keep_nearest<1, 0>(stretch);
}

/// The commonest case, at several times the speed of floats.
WEFT_KERNEL void blend_two_rgba8(const Stretch& stretch) {
  const Inputs<2> from(stretch);
  std::byte* const colors = stretch.color;
  for_lanes(stretch.pixels, [&](std::int64_t at, int count) WEFT_LAMBDA {
    const Uint front = load_first<Uint>(from.input[0].color + 4 * at, count);
    const Uint back = load_first<Uint>(from.input[1].color + 4 * at, count);
    store_first(colors + 4 * at, over_rgba8(front, back), count);
  });
}

WEFT_KERNEL void blend(const Stretch& stretch) {
  const Stretch::Input* input = stretch.inputs;
  const int color_bytes = stretch.color_bytes;
  if (stretch.sources == 1 && input[0].color_bytes == color_bytes) {
    if (input[0].color != stretch.color)
      crew_copy(stretch.color, input[0].color, std::size_t{1} * stretch.pixels * color_bytes);
    return;
  }
  if (stretch.sources == 2 && (color_bytes | input[0].color_bytes | input[1].color_bytes) == 4)
    return blend_two_rgba8(stretch);
  for_lanes(stretch.pixels, [&](std::int64_t at, int count) WEFT_LAMBDA {
    Color sum{};
    for (int i = 0; i < stretch.sources; ++i)
      sum = over(sum, load_colors(input[i].color + at * input[i].color_bytes, input[i].color_bytes,
                                  count));
    store_colors(stretch.color + at * color_bytes, color_bytes, sum, count);
  });
}

WEFT_KERNEL Uint larger_channels(Uint a, Uint b, int channel_bytes) {
  const auto within = [&](std::uint32_t bits) { return max(a & bits, b & bits); };
  if (channel_bytes == 1)
    return within(0xff) | within(0xff00) | within(0xff0000) | within(0xff000000);
  if (channel_bytes == 2) return within(0xffff) | within(0xffff0000);
  return bit_cast<Uint>(max(bit_cast<Float>(b), bit_cast<Float>(a)));  // `a`, if `b` is NaN
}

WEFT_KERNEL void keep_largest(const Stretch& stretch, int channel_bytes, std::uint32_t blank) {
  for_lanes(stretch.pixels * stretch.color_bytes / 4, [&](std::int64_t at, int count) WEFT_LAMBDA {
    Uint largest = Uint{} + blank;
    for (int i = 0; i < stretch.sources; ++i)
      largest = larger_channels(largest, load_first<Uint>(stretch.inputs[i].color + 4 * at, count),
                                channel_bytes);
    store_first(stretch.color + 4 * at, largest, count);
  });
}

#ifndef __CUDACC__

WEFT_KERNEL void fill_blocks(const Stretch& stretch, const std::byte* block) {
  for (std::int64_t at = 0; at < stretch.pixels; at += block_pixels)
    memcpy(stretch.color + at * stretch.color_bytes, block,
           min<std::int64_t>(stretch.pixels - at, block_pixels) * stretch.color_bytes);
}

/// Works outwards from the source that is the target, if one is, so that none is overwritten.
WEFT_KERNEL void merge_custom(const Stretch& stretch, const composite::MergeJob& job) {
  int start = stretch.sources - 1;
  while (start > 0 && stretch.inputs[start].color != stretch.color) --start;
  const std::byte* sum = stretch.inputs[start].color;
  for (int i = start + 1; i < stretch.sources; ++i, sum = stretch.color)
    job.custom(job.context, sum, stretch.inputs[i].color, stretch.color, stretch.pixels);
  for (int i = start - 1; i >= 0; --i, sum = stretch.color)
    job.custom(job.context, stretch.inputs[i].color, sum, stretch.color, stretch.pixels);
  if (sum != stretch.color)
    memcpy(stretch.color, sum, std::size_t{1} * stretch.pixels * stretch.color_bytes);
}

#endif

}  // namespace weft::WEFT_TARGET
