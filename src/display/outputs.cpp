// The pictures that a display takes, and how two eyes get into one.

#include <algorithm>
#include <cstdint>

#include "core/error.h"
#include "core/parallel.h"
#include "weft/display.h"

namespace weft {
namespace {

Extent packed_size(Stereo stereo, Extent eye) {
  const bool odd = (stereo == Stereo::half_side_by_side && eye.width % 2 != 0) ||
                   (stereo == Stereo::half_top_bottom && eye.height % 2 != 0);
  if (odd)
    fail("{} cannot halve {}x{} pixels\n  Make the size even.",
         stereo_names[static_cast<int>(stereo)], eye.width, eye.height);
  return {eye.width * (stereo == Stereo::side_by_side ? 2 : 1),
          eye.height * (stereo == Stereo::top_bottom ? 2 : 1)};
}

/// Alpha is straight, so each colour counts by its own.
Rgba8 mean_of(Rgba8 a, Rgba8 b) {
  const int both = a.a + b.a;
  const auto mean = [&](int of_a, int of_b) {
    return static_cast<std::uint8_t>(a.a == b.a ? (of_a + of_b + 1) / 2
                                                : (of_a * a.a + of_b * b.a + both / 2) / both);
  };
  return {mean(a.r, b.r), mean(a.g, b.g), mean(a.b, b.b),
          static_cast<std::uint8_t>((both + 1) / 2)};
}

/// For red and cyan glasses. The left eye gets brightness, since its own red would hide from it
/// whatever differs from the background in green and blue alone.
Rgba8 anaglyph_of(Rgba8 left, Rgba8 right) {
  const int brightness = (77 * left.r + 150 * left.g + 29 * left.b + 128) >> 8;
  const std::uint8_t alpha = std::max(left.a, right.a);
  const auto part = [&](int value, int own_alpha) {
    return static_cast<std::uint8_t>(own_alpha == alpha ? value : value * own_alpha / alpha);
  };
  return {part(brightness, left.a), part(right.g, right.a), part(right.b, right.a), alpha};
}

std::span<const Rgba8> row_of(const Picture& picture, std::size_t y) {
  return picture.pixels.subspan(y * picture.width, picture.width);
}

void pack_row(Stereo stereo, const Picture& left, const Picture& right, std::size_t y, Rgba8* out) {
  // Rows of the left eye, and then of the right.
  const auto stacked = [&](std::size_t row) {
    const std::size_t above = left.height;
    return row < above ? row_of(left, row) : row_of(right, row - above);
  };
  switch (stereo) {
    case Stereo::side_by_side:
      for (const Picture* eye : {&left, &right}) out = std::ranges::copy(row_of(*eye, y), out).out;
      return;
    case Stereo::top_bottom: std::ranges::copy(stacked(y), out); return;
    case Stereo::half_side_by_side:
      for (const std::span<const Rgba8> row : {row_of(left, y), row_of(right, y)})
        for (std::size_t x = 0; x < row.size(); x += 2) *out++ = mean_of(row[x], row[x + 1]);
      return;
    case Stereo::half_top_bottom:
      std::ranges::transform(stacked(2 * y), stacked(2 * y + 1), out, mean_of);
      return;
    default: std::ranges::transform(row_of(left, y), row_of(right, y), out, anaglyph_of);
  }
}

}  // namespace

std::vector<Output> outputs_of(const Display& display) {
  std::vector<Output> outputs;
  for (std::size_t number = 0; number < display.screens.size(); ++number) {
    const Screen& screen = display.screens[number];
    const Extent size = packed_size(display.stereo, screen.size);
    const std::string stem = screen.name.empty() ? "" : screen.name + "-";
    if (display.stereo == Stereo::none) {
      outputs.push_back({screen.name, number, {Eye::middle}, size});
    } else if (display.stereo == Stereo::two_streams) {
      outputs.push_back({stem + "left", number, {Eye::left}, size});
      outputs.push_back({stem + "right", number, {Eye::right}, size});
    } else {
      outputs.push_back({screen.name, number, {Eye::left, Eye::right}, size});
    }
  }
  return outputs;
}

Picture packed(Stereo stereo, const Picture& left, const Picture& right,
               std::vector<Rgba8>& pixels) {
  if (stereo == Stereo::none || stereo == Stereo::two_streams)
    fail("{} does not pack two eyes", stereo_names[static_cast<int>(stereo)]);
  const bool alone = stacks_eyes(stereo) && right.pixels.empty();
  if (!alone && (left.width != right.width || left.height != right.height))
    fail("the two eyes' pictures differ in size");
  Extent size = packed_size(stereo, {left.width, left.height});
  if (alone) size.height /= 2;
  pixels.resize(size.pixels());
  parallel_for(size.height, 16, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t y = begin; y < end; ++y)
      pack_row(stereo, left, right, y, pixels.data() + y * size.width);
  });
  return {size.width, size.height, pixels};
}

}  // namespace weft
