#include "core/kernel.h"
#include "core/lane_pairs.h"
#include "stream/tiles/color_job.h"

namespace weft::WEFT_TARGET {
namespace {

using stream::tiles::band_rows;
using stream::tiles::ColorJob;
using stream::tiles::subpixel_bits;
using stream::tiles::subpixels;
using stream::tiles::Token;
using stream::tiles::token_of;

constexpr int side = stream::tiles::color_side;
constexpr int rgb = 0xffffff, red_and_blue = 0xff00ff, green = 0xff00;

enum Mode : std::uint8_t { unchanged, solid, spatial, reprojected, modes };

// Red and blue share a symbol if both are within this of what is expected.
constexpr int near = 7, escape = (2 * near + 1) * (2 * near + 1);

constexpr int green_classes = 16, chroma_classes = 7, green_leans = 7;
constexpr int mode_contexts = 0;
constexpr int escape_contexts = mode_contexts + modes;
constexpr int green_contexts = escape_contexts + 2;
constexpr int chroma_contexts = green_contexts + green_classes;
static_assert(chroma_contexts + chroma_classes * green_leans == ColorJob::contexts);

/// What a tile's pixels differ by from what is expected of them, from -128 to 127.
struct Residuals {
  std::int32_t red[side][side], green[side][side], blue[side][side];
};

/// The sizes of the last row of residuals.
struct Activity {
  std::int32_t green[side], chroma[side];
};

WEFT_KERNEL Int magnitude(Int value) { return max(value, -value); }
WEFT_KERNEL Int signed_byte(Int value) { return ((value + 128) & 255) - 128; }
/// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
WEFT_KERNEL Int zigzag(Int value) { return (value * 2) ^ (value >> 31); }
WEFT_KERNEL Int flag(Mask mask) { return mask ? splat(1) : splat(0); }

/// The binary logarithm of 1 or more, straight between powers of two, with `bits` after the point.
WEFT_KERNEL Int rough_log(Int value, int bits) {
  return (bit_cast<Int>(to_float(value)) >> (23 - bits)) - (127 << bits);
}

template <class Expected>
WEFT_KERNEL bool all_are(const std::uint32_t* tile, std::int64_t stride, Expected expected) {
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; x += lanes)
      if (any(((load<Int>(tile + y * stride + x) ^ expected(y * stride + x)) & rgb) != 0))
        return false;
  return true;
}

/// Fills `to` from `residual(x, y, shift)`, for the channel at that shift. Returns about how many
/// sixteenths of a bit they take.
template <class Residual>
WEFT_KERNEL int take_residuals(Residual residual, Residuals& to) {
  Int cost{};
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; x += lanes) {
      const Int g = signed_byte(residual(x, y, 8));
      // Shading moves the channels alike.
      const Int r = signed_byte(residual(x, y, 0) - g), b = signed_byte(residual(x, y, 16) - g);
      store(&to.red[y][x], r);
      store(&to.green[y][x], g);
      store(&to.blue[y][x], b);
      cost += rough_log((magnitude(r) + 1) * (magnitude(g) + 1) * (magnitude(b) + 1), 4);
    }
  int sum = 0;
  for (int i = 0; i < lanes; ++i) sum += lane(cost, i);
  return sum;
}

/// What the reference shows for these pixels. Those without a level stay where they are.
WEFT_KERNEL Int reproject(const ColorJob& job, Int x, Int y, Int level) {
  const Extent size = job.reference.size;
  const auto place = job.warp.place(to_float(x), to_float(y), to_float(level), size);
  const Int u = level > 0 ? to_int(place.x) : min(x, splat(size.width - 2)) * subpixels;
  const Int v = level > 0 ? to_int(place.y) : min(y, splat(size.height - 2)) * subpixels;
  const int stride = job.reference.stride();
  const Int at = (v >> subpixel_bits) * stride + (u >> subpixel_bits);
  const std::uint32_t* origin = job.reference.row(0);
  const Words upper = fetch_pairs([&](int i) WEFT_LAMBDA { return origin + lane(at, i); });
  const Words lower = fetch_pairs([&](int i) WEFT_LAMBDA { return origin + stride + lane(at, i); });
  const auto right = bit_cast<Uint>(u & (subpixels - 1)),
             down = bit_cast<Uint>(v & (subpixels - 1));
  const auto blend = [&](unsigned channels) WEFT_LAMBDA {
    const auto along = [&](const Words& pair) WEFT_LAMBDA {
      return (bit_cast<Uint>(pair.first) & channels) * (subpixels - right) +
             (bit_cast<Uint>(pair.second) & channels) * right;
    };
    return (along(upper) * (subpixels - down) + along(lower) * down + (0x808080 & channels)) >> 8 &
           channels;
  };
  return bit_cast<Int>(blend(red_and_blue) | blend(green));
}

/// Expects a pixel to differ from its reprojection as those left of it and above it do.
WEFT_KERNEL int reprojected_residuals(const ColorJob& job, int left, int top, Residuals& to) {
  std::int32_t seen[side + 1][2 * side];
  for (int y = -1; y < side; ++y)
    for (int x = 0; x < side; x += lanes) {
      const Int level = job.levels.values ? load<Int>(job.levels.row(top + y) + left + x) : Int{};
      store(&seen[y + 1][side + x], reproject(job, left + x + lane_index(), splat(top + y), level));
    }
  for (int y = 0; y < side; y += lanes) {
    const Int level = job.levels.values ? gather<Int>(job.levels.row(top + y) + left - 1,
                                                      lane_index() * job.levels.padded().width)
                                        : Int{};
    const Int column = reproject(job, splat(left - 1), top + y + lane_index(), level);
    for (int i = 0; i < lanes; ++i) seen[y + i + 1][side - 1] = lane(column, i);
  }
  const std::uint32_t* tile = job.frame.row(top) + left;
  const std::int64_t stride = job.frame.stride();
  const auto residual = [&](int x, int y, int shift) WEFT_LAMBDA {
    const auto change = [&](int i, int j) WEFT_LAMBDA {
      return ((load<Int>(tile + j * stride + i) >> shift & 255) -
              (load<Int>(&seen[j + 1][side + i]) >> shift & 255) + 128) &
             255;
    };
    return change(x, y) - ((change(x - 1, y) + change(x, y - 1)) >> 1);
  };
  return take_residuals(residual, to);
}

WEFT_KERNEL Token* write_row(const Residuals& tile, int y, Activity& above, Token* to) {
  // The first pixel takes the one above it for the one to its left.
  std::int32_t greens[side + 1], chromas[side + 1];
  greens[0] = above.green[0];
  chromas[0] = above.chroma[0];
  for (int x = 0; x < side; x += lanes) {
    const Int r = load<Int>(&tile.red[y][x]), g = load<Int>(&tile.green[y][x]);
    const Int b = load<Int>(&tile.blue[y][x]);
    const Int green_size = magnitude(g), chroma_size = magnitude(r) + magnitude(b);
    store(greens + x + 1, green_size);
    store(chromas + x + 1, chroma_size);
    const Int green_class =
        min(rough_log(load<Int>(greens + x) + load<Int>(above.green + x) + 1, 1),
            splat(green_classes - 1));
    const Int chroma_class =
        min(rough_log(load<Int>(chromas + x) + load<Int>(above.chroma + x) + 1, 0),
            splat(chroma_classes - 1));
    store(above.green + x, green_size);
    store(above.chroma + x, chroma_size);

    const Int lean = 2 * min(rough_log(green_size + 1, 0), splat(green_leans / 2)) - flag(g < 0);
    const Mask far = max(magnitude(r), magnitude(b)) > near;
    const Int both = far ? splat(escape) : zigzag(r) * (2 * near + 1) + zigzag(b);
    const Int pairs = token_of(green_contexts + green_class, zigzag(g)) |
                      token_of(chroma_contexts + chroma_class * green_leans + lean, both) << 16;
    if (lanes > 1 && !any(far)) {
      store(to, pairs);
      to += std::int64_t{2} * lanes;
      continue;
    }
    for (int i = 0; i < lanes; ++i) {
      *to++ = lane(pairs, i);
      *to++ = lane(pairs, i) >> 16;
      to[0] = token_of(escape_contexts, lane(zigzag(r), i));
      to[1] = token_of(escape_contexts + 1, lane(zigzag(b), i));
      to += lane(far, i) ? 2 : 0;
    }
  }
  return to;
}

/// Sets `residuals` for the modes that have any, in the first or second place.
WEFT_KERNEL Mode choose_mode(const ColorJob& job, int left, int top, Residuals (&residuals)[2]) {
  const std::uint32_t* tile = job.frame.row(top) + left;
  const std::int64_t stride = job.frame.stride();
  const auto& reference = job.reference;
  if (reference.values && reference.size.width == job.frame.size.width &&
      reference.size.height == job.frame.size.height &&
      all_are(tile, stride, [&](std::int64_t at) WEFT_LAMBDA {
        return load<Int>(reference.row(top) + left + at);
      }))
    return unchanged;
  const Int before = splat(static_cast<std::int32_t>(tile[left > 0 ? -1 : -stride]));
  if (all_are(tile, stride, [&](std::int64_t) WEFT_LAMBDA { return before; })) return solid;

  const auto twist = [&](int x, int y, int shift) WEFT_LAMBDA {
    const auto at = [&](int i, int j)
                        WEFT_LAMBDA { return load<Int>(tile + j * stride + i) >> shift & 255; };
    return at(x, y) - at(x - 1, y) - at(x, y - 1) + at(x - 1, y - 1);
  };
  const int cost = take_residuals(twist, residuals[0]);
  if (!reference.values || left == 0 || top == 0) return spatial;
  // It is slower to decode, so it has to win clearly.
  return reprojected_residuals(job, left, top, residuals[1]) < cost - cost / 16 ? reprojected
                                                                                : spatial;
}

}  // namespace

template <>
WEFT_KERNEL void run(const ColorJob& job, std::int64_t band) {
  Token* const first = job.tokens + band * job.room();
  Token* to = first;
  Residuals residuals[2];
  Activity above{};
  Mode mode = unchanged;
  const Extent size = job.frame.padded();
  const int band_top = static_cast<int>(band) * band_rows;
  for (int top = band_top; top < min(band_top + band_rows, size.height); top += side)
    for (int left = 0; left < size.width; left += side) {
      const int context = mode_contexts + mode;
      mode = choose_mode(job, left, top, residuals);
      *to++ = token_of(context, int{mode});
      for (int y = 0; mode >= spatial && y < side; ++y)
        to = write_row(residuals[mode - spatial], y, above, to);
    }
  job.counts[band] = static_cast<std::int32_t>(to - first);
}
WEFT_EXPORT_JOB(ColorJob);

}  // namespace weft::WEFT_TARGET
