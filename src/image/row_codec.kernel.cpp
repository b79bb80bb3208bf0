#include "image/tile_code.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

// A band's directory is coded as tiles whose rows are its entries, each less the one above.

WEFT_KERNEL Coverage entry_coverage(const Band& band, int first_word) {
  return Coverage(less(column_index(), band.entry_words() - first_word) & ((1 << band.rows) - 1));
}

WEFT_KERNEL void push_directory(BitWriter& out, const Band& band) {
  for (int word = 0; word < band.entry_words(); word += block_pixels) {
    const Coverage coverage = entry_coverage(band, word);
    Plane plane;
    Block above = 0;
    for (int y = 0; y < band_rows; ++y) {
      const Block entry =
          y < band.rows ? load_block(band.entry_start(y) + word, 1, block_pixels) : above;
      plane[y] = (entry - above) & coverage.columns();
      above = entry;
    }
    push_numbers(out, plane, coverage);
  }
}

WEFT_KERNEL void pop_directory(BitReader& in, const Band& band) {
  const int last = (band.entry_words() - 1) / block_pixels * block_pixels;
  for (int word = last; word >= 0; word -= block_pixels) {
    Plane plane;
    pop_numbers(in, plane, entry_coverage(band, word));
    Block entry = 0;
    for (int y = 0; y < band.rows; ++y) {
      entry = entry + plane[y];
      store_block(band.entry_start(y) + word, 1, band.entry_words() - word, entry);
    }
  }
}

/// Returns the words of the body, or `room` if the band is better left plain.
WEFT_KERNEL std::uint32_t encode_band(const Band& band, std::uint32_t* body, std::uint32_t room) {
  // Noise is given up on as soon as this many words have not shrunk by an eighth.
  constexpr std::int64_t trial_words = 1024;
  const PixelShape pixel = band.shape.pixel;
  BitWriter out(body, body + room);
  std::int64_t seen = 0;
  const bool shrinks = visit_tiles<true>(band, [&](const Tile& tile) {
    push_tile(out, tile, pixel);
    seen += tile.pixels * (pixel.bytes() / 4);
    return seen < trial_words || out.end() - body < seen - seen / 8;
  });
  if (!shrinks) return room;
  push_directory(out, band);
  out.finish();
  return out.end() - body;
}

WEFT_KERNEL void decode_band(const Band& band, const std::uint32_t* end) {
  BitReader in(end);
  pop_directory(in, band);
  crew_sync();
  visit_tiles<false>(band, [&](const Tile& tile) {
    pop_tile(in, tile, band.shape.pixel);
    return true;
  });
}

/// Calls `copy(words, count)` for the pieces of a plain body: the entries, then each row.
template <class Copy>
WEFT_KERNEL void visit_plain(const Band& band, const Copy& copy) {
  copy(band.entry_start(0), band.entry_words() * band.rows);
  crew_sync();
  for (int y = 0; y < band.rows; ++y) copy(band.row_start(y), band.row_words(y));
}

}  // namespace

template <>
WEFT_KERNEL void run(const DraftBandsJob& job, std::int64_t item) {
  const Band band(job.shape, job.packed, item);
  std::uint32_t pixel_words = 0;
  for (int y = 0; y < band.rows; ++y) pixel_words += band.row_words(y);
  if (pixel_words == 0) return;

  const std::uint32_t plain_words = band.entry_words() * band.rows + pixel_words;
  const std::uint32_t start = crew_reserve(&job.tally->scratch_words, plain_words + band_slack);
  const std::uint32_t words = encode_band(band, job.scratch + start, plain_words);
  if (crew_member() != 0) return;
  const bool is_plain = words == plain_words;
  const std::uint32_t place = atomic_add(&job.tally->body_words, words) + (is_plain ? 0 : words);
  job.drafts[atomic_add(&job.tally->bands, 1U)] = {
      {static_cast<std::uint32_t>(item), is_plain, place}, start, words};
}
WEFT_EXPORT_JOB(DraftBandsJob);

template <>
WEFT_KERNEL void run(const JoinBandsJob& job, std::int64_t item) {
  const DraftBandsJob& drafted = job.drafted;
  const std::uint32_t bands = drafted.tally->bands;
  if (item == 0) job.code[0] = bands;
  if (bands == 0) return;
  const BandDraft draft = drafted.drafts[item];
  reinterpret_cast<BandEntry*>(job.code + 1)[item] = draft.entry;
  std::uint32_t* to = job.code + head_words(bands) + draft.entry.place;
  if (!draft.entry.is_plain)
    return crew_copy(to - draft.words, drafted.scratch + draft.scratch_start,
                     draft.words * sizeof *to);
  visit_plain(Band(drafted.shape, drafted.packed, draft.entry.band),
              [&](const std::uint32_t* from, std::size_t words) {
                crew_copy(to, from, words * sizeof *to);
                to += words;
              });
}
WEFT_EXPORT_JOB(JoinBandsJob);

template <>
WEFT_KERNEL void run(const DecodeBandsJob& job, std::int64_t item) {
  const std::uint32_t bands = job.code[0];
  if (item >= bands) return;
  const BandEntry entry = reinterpret_cast<const BandEntry*>(job.code + 1)[item];
  const Band band(job.shape, job.packed, entry.band);
  const std::uint32_t* from = job.code + head_words(bands) + entry.place;
  if (!entry.is_plain) return decode_band(band, from);
  visit_plain(band, [&](std::uint32_t* to, std::size_t words) {
    crew_copy(to, from, words * sizeof *to);
    from += words;
  });
}
WEFT_EXPORT_JOB(DecodeBandsJob);

}  // namespace weft::WEFT_TARGET
