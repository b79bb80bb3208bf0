#include "stream/tile_encoder.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstring>

#include "core/buffer.h"
#include "core/error.h"
#include "core/launch.h"
#include "stream/tiles/color_job.h"
#include "stream/tiles/entropy.h"
#include "stream/tiles/nearness.h"
#include "stream/tiles/vantage.h"

namespace weft::stream {
namespace {

using namespace tiles;

constexpr int longest_side = 32768;

enum Flag : std::uint8_t {
  has_color = 1,
  has_nearness = 2,
  is_kept = 4,
  is_predicted = 8,
  from_other_eye = 16
};

/// A frame as the decoder has it.
struct Decoded {
  Vantage vantage;
  std::uint8_t flags = 0;
  Buffer<std::uint32_t> pixel_memory;
  Buffer<std::int32_t> level_memory;

  Colors colors() { return {flags & has_color ? pixel_memory.data() : nullptr, vantage.size}; }
  Levels levels() { return {flags & has_nearness ? level_memory.data() : nullptr, vantage.size}; }
};

void check(const FrameView& frame, const TileCoding& coding) {
  const auto [width, height] = frame.size;
  if (std::min(width, height) < 1 || std::max(width, height) > longest_side)
    fail("cannot code a frame of {}x{} pixels: a side must be from 1 to {}", width, height,
         longest_side);
  if ((coding.color && std::ssize(frame.color) != frame.size.pixels()) ||
      (!frame.nearness.empty() && std::ssize(frame.nearness) != frame.size.pixels()))
    fail("cannot code a frame of {}x{} pixels from {} colours and {} nearnesses", width, height,
         frame.color.size(), frame.nearness.size());
  if (coding.eye != 0 && coding.eye != 1) fail("cannot code a frame for eye {}", coding.eye);
}

/// Repeats the frame's last row and column beyond it.
void pad(const FrameView& frame, const Colors& to) {
  const Extent size = frame.size;
  std::fill_n(to.values, to.stride(), 0);
  parallel_for(to.padded().height, band_rows, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t y = begin; y < end; ++y) {
      std::uint32_t* row = to.row(y);
      const std::int64_t from = std::min<std::int64_t>(y, size.height - 1) * size.width;
      row[-1] = 0;
      std::memcpy(row, &frame.color[from], sizeof(Rgba8) * size.width);
      std::fill(row + size.width, row + to.padded().width, row[size.width - 1]);
    }
  });
}

}  // namespace

struct TileEncoder::State {
  Device device;
  Decoded current, kept[2];
  std::uint8_t frames_kept = 0;
  Buffer<Token> tokens;

  explicit State(Device cpu) : device(cpu) {}

  Decoded* reference_for(const TileCoding& coding) {
    if (coding.reference == Reference::apart || coding.reference == Reference::none) return nullptr;
    Decoded& frame = kept[coding.eye ^ (coding.reference == Reference::other_eye)];
    const bool blends = std::min(frame.vantage.size.width, frame.vantage.size.height) >= 2;
    return blends && (frame.flags & current.flags & (has_color | has_nearness)) ? &frame : nullptr;
  }

  void append_levels(const FrameView& frame, Decoded* reference, const Warp& warp, Bytes& out) {
    const Vantage& vantage = current.vantage;
    Levels decoded{nullptr, frame.size};
    if (current.flags & is_kept) {
      current.level_memory.ensure(device, decoded.padded().pixels());
      decoded = current.levels();
    }
    if (!reference || !reference->levels().values)
      return append_nearness(frame.nearness, vantage.unit, decoded, nullptr, out);
    const NearnessReference before{
        reference->levels(), warp,
        reference->vantage.size == vantage.size && reference->vantage.unit == vantage.unit};
    append_nearness(frame.nearness, vantage.unit, decoded, &before, out);
  }

  void append_colors(const FrameView& frame, Decoded* reference, const Warp& warp, Bytes& out) {
    current.pixel_memory.ensure(device, current.colors().count());
    pad(frame, current.colors());
    std::vector<std::int32_t> counts(rounded_up(frame.size.height, band_rows) / band_rows);
    ColorJob job{
        current.colors(), current.levels(), reference ? reference->colors() : Colors{}, warp,
        nullptr,          counts.data()};
    tokens.ensure(device, counts.size() * job.room());
    job.tokens = tokens.data();
    launch(device, job, std::ssize(counts));
    std::vector<std::span<Token>> bands;
    bands.reserve(counts.size());
    for (const int count : counts)
      bands.push_back(tokens.span().subspan(bands.size() * job.room(), count));
    append_coded(bands, ColorJob::contexts, out);
  }
};

TileEncoder::TileEncoder(Device device) : state_(std::make_unique<State>(device)) {}
TileEncoder::~TileEncoder() = default;

void TileEncoder::encode(const FrameView& frame, const TileCoding& coding, Bytes& out) {
  check(frame, coding);
  State& state = *state_;
  Decoded& current = state.current;
  const bool kept = coding.reference != Reference::apart;
  current.vantage = vantage_of(frame, coding.pivot);
  current.flags = (coding.color ? has_color : 0) | (frame.nearness.empty() ? 0 : has_nearness) |
                  (kept ? is_kept : 0);
  Decoded* reference = state.reference_for(coding);
  if (reference)
    current.flags |= is_predicted | (coding.reference == Reference::other_eye ? from_other_eye : 0);

  const std::size_t begin = out.size();
  append(current.flags, out);
  append(state.frames_kept, out);
  append(static_cast<std::uint16_t>(frame.size.width), out);
  append(static_cast<std::uint16_t>(frame.size.height), out);
  append(current.vantage.unit, out);
  Warp warp{};
  if (reference) append(warp = warp_between(current.vantage, reference->vantage), out);
  if (!frame.nearness.empty()) state.append_levels(frame, reference, warp, out);
  if (coding.color) state.append_colors(frame, reference, warp, out);
  append(isal_adler32(1, reinterpret_cast<const unsigned char*>(&out[begin]), out.size() - begin),
         out);

  if (!kept) return;
  std::swap(current, state.kept[coding.eye]);
  ++state.frames_kept;
}

}  // namespace weft::stream
