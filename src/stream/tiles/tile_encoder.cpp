#include "stream/tile_encoder.h"

#include <isa-l/igzip_lib.h>

#include <bit>
#include <cstdint>

#include "core/error.h"

namespace weft::stream {

struct TileEncoder::State {
  std::vector<std::uint8_t> planes;
  std::vector<std::uint8_t> workspace = std::vector<std::uint8_t>(ISAL_DEF_LVL1_DEFAULT);
  isal_zstream stream;

  /// Adds each pixel's byte, less the one before.
  template <class ByteOf>
  void add_plane(std::size_t pixels, ByteOf byte_of) {
    std::uint8_t last = 0;
    for (std::size_t i = 0; i < pixels; ++i) {
      const std::uint8_t value = byte_of(i);
      planes.push_back(value - last);
      last = value;
    }
  }
};

TileEncoder::TileEncoder() : state_(std::make_unique<State>()) {}
TileEncoder::~TileEncoder() = default;

void TileEncoder::encode(const FrameView& frame, const TileCoding& coding, Bytes& out) {
  State& state = *state_;
  const std::size_t pixels = frame.size.pixels();
  state.planes.assign(1, (coding.color ? 1 : 0) | (frame.nearness.empty() ? 0 : 2));
  if (coding.color)
    for (const auto channel : {&Rgba8::r, &Rgba8::g, &Rgba8::b})
      state.add_plane(pixels, [&](std::size_t i) { return frame.color[i].*channel; });
  if (!frame.nearness.empty())
    for (const int shift : {14, 22})
      state.add_plane(pixels, [&](std::size_t i) {
        return std::bit_cast<std::uint32_t>(frame.nearness[i]) >> shift;
      });

  const std::size_t begin = out.size();
  out.resize(begin + state.planes.size() * 9 / 8 + 1024);
  isal_zstream& stream = state.stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.level_buf = state.workspace.data();
  stream.level_buf_size = state.workspace.size();
  stream.end_of_stream = 1;
  stream.next_in = state.planes.data();
  stream.avail_in = state.planes.size();
  stream.next_out = reinterpret_cast<std::uint8_t*>(&out[begin]);
  stream.avail_out = out.size() - begin;
  if (const int status = isal_deflate_stateless(&stream); status != COMP_OK)
    fail("cannot code the frame: ISA-L error {}", status);
  out.resize(begin + stream.total_out);
}

}  // namespace weft::stream
