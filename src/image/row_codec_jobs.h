#pragma once

// docs/coding.md describes the code. It is made of 32-bit words: the number of bands that hold
// pixels, a BandEntry for each, and their bodies.

#include "image/packed_rows.h"

namespace weft {

/// Consecutive rows that are coded together, and apart from all others.
inline constexpr int band_rows = 8;

/// The scratch words that a band needs beyond its plain size.
inline constexpr int band_slack = block_pixels;

struct BandEntry {
  std::uint32_t band : 31;
  std::uint32_t is_plain : 1;
  /// Where reading starts, in words from the first body: a plain body's start, or else its end.
  std::uint32_t place;
};

/// A band between its coding and its move into the code.
struct BandDraft {
  BandEntry entry;
  std::uint32_t scratch_start, words;
};

struct CodeTally {
  std::uint32_t bands, body_words, scratch_words;
};

[[nodiscard]] WEFT_INLINE std::size_t head_words(std::size_t bands) {
  return 1 + bands * sizeof(BandEntry) / sizeof(std::uint32_t);
}

/// An item is a band.
struct DraftBandsJob {
  static constexpr bool by_crews = true;
  PackedShape shape;
  const std::byte* packed;
  std::uint32_t* scratch;
  BandDraft* drafts;
  CodeTally* tally;
};

/// An item is a draft.
struct JoinBandsJob {
  static constexpr bool by_crews = true;
  DraftBandsJob drafted;
  std::uint32_t* code;
};

/// An item is a BandEntry, if there are that many.
struct DecodeBandsJob {
  static constexpr bool by_crews = true;
  PackedShape shape;
  const std::uint32_t* code;
  std::byte* packed;
};

}  // namespace weft
