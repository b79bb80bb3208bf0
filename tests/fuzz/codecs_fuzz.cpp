// The input gives a picture's shape and then its pixels, over and over. The compositor's code must
// restore them, and the viewer's must be the same on every instruction set.

#include <cstdlib>
#include <cstring>

#include "core/buffer.h"
#include "image/parcels.h"
#include "image/row_codec.h"
#include "stream/tile_encoder.h"

namespace weft::test {
namespace {

struct Head {
  std::uint8_t pixel, left, width, rows, sparseness, shift;
};

/// The input's word for a pixel. It repeats, so that the codecs find something to save.
Paint paint_from(std::span<const std::uint8_t> bytes, int shift) {
  return [=](int x, int y, int word) {
    std::uint32_t value = 0;
    const std::size_t at = 4 * static_cast<std::size_t>((x >> shift) + 5 * (y >> shift) + word);
    std::memcpy(&value, &bytes[at % (bytes.size() - 3)], 4);
    return value;
  };
}

bool rows_survive(const Head& head, const Paint& paint) {
  constexpr PixelShape pixels[] = {{4, 1, false}, {4, 1, true},  {8, 2, false},
                                   {4, 4, true},  {16, 4, true}, {24, 4, false}};
  const PackedShape shape{pixels[head.pixel % std::size(pixels)], head.rows % 20 + 1, head.left,
                          head.left + head.width + 1};
  const auto is_drawn = [&](int x, int y) {
    return paint(x / block_pixels, y, 0) % 256 >= head.sparseness;
  };
  std::mt19937 random(head.left);
  const Parcel parcel = pack(shape, blocks_where(shape, is_drawn), paint, random);
  const Buffer<std::byte> packed = to_buffer(parcel.bytes);
  return std::ranges::all_of(cpu_devices(), [&](Device device) {
    Buffer<std::byte> code(packed.size()), back(packed.size());
    RowCodec codec(device);
    const std::size_t bytes = codec.encode(shape, packed.data(), packed.size(), code.data());
    if (bytes == 0) return true;
    codec.decode(shape, code.data(), bytes, back.data());
    return contents({shape, back.to_vector()}) == contents(parcel);
  });
}

/// Two frames, the second predicted from the first.
stream::Bytes tiles_on(Device device, const Head& head, const Paint& paint) {
  const Extent size{head.width % 100 + 1, head.rows % 70 + 1};
  stream::TileEncoder encoder(device);
  stream::Bytes coded;
  for (const int frame : {0, 1}) {
    std::vector<Rgba8> color;
    std::vector<float> nearness;
    for (int y = 0; y < size.height; ++y)
      for (int x = 0; x < size.width; ++x) {
        color.push_back(std::bit_cast<Rgba8>(paint(x + frame, y, 0)));
        nearness.push_back(std::bit_cast<float>(paint(x + frame, y, 1)));
      }
    const Projection projection{.eye = {frame * 1e-3 * head.left, 0, 0},
                                .orthographic = head.pixel % 2 == 1,
                                .focal = 1. + head.sparseness};
    encoder.encode({size, color, nullptr, nearness, projection},
                   {.reference = stream::Reference::previous}, coded);
  }
  return coded;
}

}  // namespace
}  // namespace weft::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weft;
  test::Head head{};
  if (size < sizeof head + 4) return 0;
  std::memcpy(&head, data, sizeof head);
  const test::Paint paint = test::paint_from({data + sizeof head, data + size}, head.shift % 6);
  if (!test::rows_survive(head, paint) ||
      test::tiles_on(Device::scalar, head, paint) != test::tiles_on(fastest_cpu(), head, paint))
    std::abort();
  return 0;
}
