#pragma once

// One word of each pixel of a tile: its prediction, and the bits of what is left. Each pop undoes
// the push of the same name.

#include "image/bit_stacks.kernel.h"
#include "image/row_codec_jobs.h"

namespace weft::WEFT_TARGET {

// Unrolling keeps a tile in registers. Where it is far from fitting, that only takes long to
// compile.
#if WEFT_LANES >= 8 || defined(__CUDACC__)
#define WEFT_ROW_LOOP WEFT_UNROLL for
#else
#define WEFT_ROW_LOOP for
#endif
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare
#define WEFT_EACH_ROW(y) WEFT_ROW_LOOP(int y = 0; y < band_rows; ++y)
#define WEFT_EACH_ROW_BACKWARDS(y) WEFT_ROW_LOOP(int y = band_rows - 1; y >= 0; --y)
// NOLINTEND(bugprone-macro-parentheses)

using Plane = Block[band_rows];

/// The pixels of a tile that are coded. The residuals of the others are zero and take no bits.
struct Coverage {
  Block bits;  ///< Bit `y` stands for row `y`.
  bool is_whole;

  WEFT_KERNEL explicit Coverage(const Block& row_bits)
      : bits(row_bits), is_whole(column_bits(less(bits, (1 << band_rows) - 1)) == 0) {}
  [[nodiscard]] WEFT_KERNEL Block row(int y) const { return has_bit(bits, y); }
  [[nodiscard]] WEFT_KERNEL Block columns() const { return less(0, bits); }
  [[nodiscard]] WEFT_KERNEL Block fill(const Block& block, int y, std::uint32_t before) const {
    return is_whole ? block : filled(block, row(y), before);
  }
};

/// A pixel is expected to rise from the one above as its left neighbour does, or in the first
/// column as the one above did. The top row, which lies under `seed`, is expected to be straight.
/// A pixel that is not covered counts as having the expected value.
WEFT_KERNEL void to_residuals(Plane& plane, const Coverage& coverage, std::uint32_t seed) {
  Block above = seed;
  std::uint32_t first_rise = 0;
  WEFT_EACH_ROW(y) {
    const Block rise = coverage.fill(plane[y] - above, y, first_rise);
    plane[y] = steps(rise, first_rise);
    above = above + rise;
    first_rise = first_column(rise);
  }
  plane[0] = steps(coverage.fill(plane[0], 0, 0), 0);
}

WEFT_KERNEL void from_residuals(Plane& plane, const Coverage& coverage, std::uint32_t seed) {
  plane[0] = running_sums(plane[0], 0) & coverage.row(0);
  Block above = seed;
  std::uint32_t first_rise = 0;
  WEFT_EACH_ROW(y) {
    const Block rise = running_sums(plane[y], first_rise);
    plane[y] = above = above + rise;
    first_rise = first_column(rise);
  }
}

/// A value of up to 31 bits for each of `columns`, all as long as the longest. The others are zero.
WEFT_KERNEL void push_headers(BitWriter& out, const Block& headers, const Block& columns) {
  const Block length = bit_length(any_column(headers)), first = less(column_index(), 1);
  out.push(headers, length & columns);
  out.push(length & first, first & 5);
}
WEFT_KERNEL Block pop_headers(BitReader& in, const Block& columns) {
  const Block length = first_column(in.pop(less(column_index(), 1) & 5));
  return in.pop(length & columns);
}

/// Widths from 0 to `Bits` are stored in log2(`Bits`) bits, by going without `Bits` - 1.
template <int Bits>
struct WidthCode {
  static constexpr int length = Bits == 8 ? 3 : Bits == 16 ? 4 : 5;
  static WEFT_KERNEL Block of(const Block& words) { return smaller(bit_length(words), Bits - 1); }
  /// Of the lowest bits of `header`.
  static WEFT_KERNEL Block width(const Block& header) {
    const Block code = header & (Bits - 1);
    return code + ((code + 1) >> length);
  }
};

// Words that are one number, such as depths. Their residuals are small but for the edges of
// triangles and silhouettes, so each column has two widths, and a bit for each row that picks one.

struct NumberWidths {
  using Code = WidthCode<32>;
  Block header, narrow, wide;

  WEFT_KERNEL explicit NumberWidths(const Block& headers)
      : header(headers), narrow(Code::width(header)), wide(Code::width(header >> Code::length)) {}
  [[nodiscard]] WEFT_KERNEL Block row(int y) const {
    return select(has_bit(header, 2 * Code::length + y), wide, narrow);
  }

  static WEFT_KERNEL Block header_for(const Plane& values, const Coverage& coverage) {
    Block all = 0, least = ~0U;
    WEFT_EACH_ROW(y) {
      all = all | values[y];
      least = smaller(least, values[y] | ~coverage.row(y));
    }
    // Splitting half way between the extremes comes within a few percent of the best split.
    const Block wide = Code::of(all), most_narrow = low_bits((Code::of(least) + wide) >> 1);
    Block narrow = 0, picks = 0;
    WEFT_EACH_ROW(y) {
      const Block is_wide = less_unsigned(most_narrow, values[y]);
      narrow = narrow | (values[y] & ~is_wide);
      picks = picks | (is_wide & 1 << y);
    }
    return Code::of(narrow) | wide << Code::length | picks << 2 * Code::length;
  }
};

WEFT_KERNEL void push_numbers(BitWriter& out, Plane& residuals, const Coverage& coverage) {
  WEFT_EACH_ROW(y) residuals[y] = (residuals[y] << 1) ^ has_bit(residuals[y], 31);  // zigzag
  const NumberWidths widths(NumberWidths::header_for(residuals, coverage));
  WEFT_EACH_ROW_BACKWARDS(y) out.push(residuals[y], widths.row(y) & coverage.row(y));
  push_headers(out, widths.header, coverage.columns());
}
WEFT_KERNEL void pop_numbers(BitReader& in, Plane& residuals, const Coverage& coverage) {
  const NumberWidths widths(pop_headers(in, coverage.columns()));
  WEFT_EACH_ROW(y) {
    const Block zigzag = in.pop(widths.row(y) & coverage.row(y));
    residuals[y] = (zigzag >> 1) ^ has_bit(zigzag, 0);
  }
}

// Words of several channels, in two's complement. Each column has a width for each channel.

template <int Bits>
struct Channels {
  using Code = WidthCode<Bits>;
  static constexpr int count = 32 / Bits;
  static constexpr std::uint32_t channel = (1U << Bits) - 1;
  static constexpr std::uint32_t lowest = ~0U / channel, signs = lowest << (Bits - 1);

  /// Prediction treats a word as one number, so a negative channel has borrowed from the next.
  static WEFT_KERNEL Block separated(const Block& word) { return (word + signs) ^ signs; }
  static WEFT_KERNEL Block joined(const Block& word) { return (word ^ signs) - signs; }

  static WEFT_KERNEL Block sum(const Block& a, const Block& b) {
    return ((a & ~signs) + (b & ~signs)) ^ ((a ^ b) & signs);
  }
  static WEFT_KERNEL Block difference(const Block& a, const Block& b) { return ~sum(~a, b); }

  static WEFT_KERNEL Block header_for(const Plane& values) {
    // A value needs the bits up to the highest one that differs from the bit below it.
    Block changes = 0, header = 0;
    WEFT_EACH_ROW(y) changes = changes | (values[y] ^ ((values[y] << 1) & ~lowest));
    WEFT_UNROLL
    for (int c = 0; c < count; ++c)
      header = header | Code::of((changes >> c * Bits) & channel) << c * Code::length;
    return header;
  }

  Block kept[count];  ///< The bits of each channel that are stored,
  Block gap[count];   ///< and how far they move down to meet those of the channel before.
  Block length = 0, kept_signs = 0;

  WEFT_KERNEL explicit Channels(const Block& header) {
    WEFT_UNROLL
    for (int c = 0; c < count; ++c) {
      const Block width = Code::width(header >> c * Code::length), bits = low_bits(width);
      kept[c] = bits << c * Bits;
      gap[c] = c * Bits - length;
      length = length + width;
      kept_signs = kept_signs | (bits ^ (bits >> 1)) << c * Bits;
    }
  }
  [[nodiscard]] WEFT_KERNEL Block squeezed(const Block& word) const {
    Block bits = word & kept[0];
    WEFT_UNROLL
    for (int c = 1; c < count; ++c) bits = bits | shift_down(word & kept[c], gap[c]);
    return bits;
  }
  [[nodiscard]] WEFT_KERNEL Block widened(const Block& bits) const {
    Block word = bits & kept[0];
    WEFT_UNROLL
    for (int c = 1; c < count; ++c) word = word | (shift_up(bits, gap[c]) & kept[c]);
    return separated((word ^ kept_signs) - kept_signs);
  }
};

template <int Bits>
WEFT_KERNEL void push_channels(BitWriter& out, const Plane& residuals, const Coverage& coverage) {
  const Block header = Channels<Bits>::header_for(residuals);
  const Channels<Bits> channels(header);
  WEFT_EACH_ROW_BACKWARDS(y) {
    out.push(channels.squeezed(residuals[y]), channels.length & coverage.row(y));
  }
  push_headers(out, header, coverage.columns());
}
template <int Bits>
WEFT_KERNEL void pop_channels(BitReader& in, Plane& residuals, const Coverage& coverage) {
  const Channels<Bits> channels(pop_headers(in, coverage.columns()));
  WEFT_EACH_ROW(y) residuals[y] = channels.widened(in.pop(channels.length & coverage.row(y)));
}

}  // namespace weft::WEFT_TARGET
