#include "image/row_codec.h"

#include <algorithm>

#include "core/buffer.h"
#include "core/launch.h"
#include "image/row_codec_jobs.h"

namespace weft {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint32_t);

std::size_t bands_of(const PackedShape& shape) { return (shape.rows + band_rows - 1) / band_rows; }

/// How many of `items`, which hold `bytes` between them, hold `enough` to be worth a thread.
std::int64_t grain(std::size_t items, std::size_t bytes, std::size_t enough) {
  return static_cast<std::int64_t>(items * enough / std::max<std::size_t>(bytes, 1));
}

template <class T>
void grow(Buffer<T>& buffer, Device device, std::size_t count) {
  buffer.ensure(device, std::max(buffer.size(), count));
}

}  // namespace

struct RowCodec::State {
  Device device;
  Buffer<CodeTally> tally{device, 1};
  Buffer<BandDraft> drafts;
  Buffer<std::uint32_t> scratch;
};

RowCodec::RowCodec(Device device) : state_(new State{device}) {}
RowCodec::~RowCodec() = default;

bool RowCodec::takes(const PixelShape& pixel) {
  if (pixel.channel_bytes == 4)
    return pixel.color_bytes > 0 && pixel.color_bytes <= 1024 && pixel.color_bytes % 4 == 0;
  return (pixel.channel_bytes == 1 || pixel.channel_bytes == 2) &&
         pixel.color_bytes == 4 * pixel.channel_bytes;
}

void RowCodec::reserve(const PackedShape& shape, std::size_t packed_bytes) {
  grow(state_->drafts, state_->device, bands_of(shape));
  grow(state_->scratch, state_->device, packed_bytes / word_bytes + bands_of(shape) * band_slack);
}

std::size_t RowCodec::encode(const PackedShape& shape, const std::byte* packed,
                             std::size_t packed_bytes, std::byte* coded) {
  assert(takes(shape.pixel));
  reserve(shape, packed_bytes);
  State& state = *state_;
  state.tally.fill_bytes(0);
  const DraftBandsJob draft{shape, packed, state.scratch.data(), state.drafts.data(),
                            state.tally.data()};
  launch(state.device, draft, bands_of(shape), grain(bands_of(shape), packed_bytes, 64 << 10));

  const CodeTally tally = state.tally.fetch(0);
  const std::size_t bytes = (head_words(tally.bands) + tally.body_words) * word_bytes;
  if (bytes >= packed_bytes) return 0;
  // The first item writes the number of bands, even if that is none.
  launch(state.device, JoinBandsJob{draft, reinterpret_cast<std::uint32_t*>(coded)},
         std::max(tally.bands, 1U), grain(tally.bands, bytes, 512 << 10));
  return bytes;
}

void RowCodec::decode(const PackedShape& shape, const std::byte* coded, std::size_t coded_bytes,
                      std::byte* packed) {
  memory::fill(state_->device == Device::cuda, packed, 0, shape.directory_bytes());
  launch(state_->device,
         DecodeBandsJob{shape, reinterpret_cast<const std::uint32_t*>(coded), packed},
         bands_of(shape), grain(bands_of(shape), coded_bytes, 16 << 10));
}

}  // namespace weft
