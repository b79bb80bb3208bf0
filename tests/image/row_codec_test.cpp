#include "image/row_codec.h"

#include <cmath>

#include "core/buffer.h"
#include "core/parallel.h"
#include "parcels.h"
#include "support/support.h"

namespace weft::test {
namespace {

constexpr PixelShape rgba8{4, 1, false}, rgba8_depth{4, 1, true}, rgba16{8, 2, false};
constexpr PixelShape fragment{24, 4, false};
constexpr PixelShape all_pixels[] = {rgba8,          rgba8_depth,    rgba16,        {8, 2, true},
                                     {16, 4, false}, {16, 4, true},  {4, 4, false}, {4, 4, true},
                                     {8, 4, true},   {12, 4, false}, fragment};

std::uint32_t bits(double value) { return std::bit_cast<std::uint32_t>(static_cast<float>(value)); }

/// Bytes that show whether anything wrote beyond an array.
constexpr std::size_t guard_bytes = 128;
constexpr std::uint8_t guard = 0xa5;

Buffer<std::byte> guarded(Device device, std::size_t bytes) {
  Buffer<std::byte> buffer(device, bytes + guard_bytes);
  buffer.fill_bytes(guard);
  return buffer;
}

std::vector<std::byte> first_bytes(const Buffer<std::byte>& buffer, std::size_t count) {
  std::vector<std::byte> bytes = buffer.to_vector();
  EXPECT_EQ(std::count(bytes.begin() + count, bytes.end(), std::byte{guard}), bytes.size() - count);
  bytes.resize(count);
  return bytes;
}

std::vector<std::byte> encoded(Device device, const Parcel& parcel) {
  RowCodec codec(device);
  codec.reserve(parcel.shape, parcel.bytes.size());
  Buffer<std::byte> code = guarded(device, parcel.bytes.size());
  return first_bytes(code, codec.encode(parcel.shape, to_buffer(parcel.bytes, device).data(),
                                        parcel.bytes.size(), code.data()));
}

Parcel decoded(Device device, const std::vector<std::byte>& code, const Parcel& original) {
  Buffer<std::byte> packed = guarded(device, original.bytes.size());
  RowCodec(device).decode(original.shape, to_buffer(code, device).data(), code.size(),
                          packed.data());
  return {original.shape, first_bytes(packed, original.bytes.size())};
}

constexpr std::size_t refused = SIZE_MAX;

class Coding : public OnEachDevice {
 protected:
  /// Sends the parcel to the scalar target and back. Returns the length of its code, or `refused`.
  static std::size_t round_trip(const Parcel& parcel) {
    const std::vector<std::byte> ours = encoded(device(), parcel);
    const std::vector<std::byte> theirs = encoded(Device::scalar, parcel);
    EXPECT_EQ(ours.size(), theirs.size());
    EXPECT_LT(ours.size(), parcel.bytes.size());
    if (ours.empty() || theirs.empty()) return refused;
    const std::vector<std::uint32_t> expected = contents(parcel);
    EXPECT_EQ(contents(decoded(Device::scalar, ours, parcel)), expected);
    EXPECT_EQ(contents(decoded(device(), theirs, parcel)), expected);
    return ours.size();
  }

  int below(int limit) { return random_() % limit; }

  /// Slopes with a little noise, and here and there any word at all, or an empty pixel of any kind.
  Paint rough(const PixelShape& pixel) {
    const int noise = 1 << below(7), outliers = 1 << (4 + below(8)), holes = below(4) * 30;
    const std::uint32_t across = random_() >> below(32), down = random_() >> below(32);
    return [=, this](int x, int y, int word) -> std::uint32_t {
      if (below(outliers) == 0) return random_();
      if (word < pixel.color_bytes / 4) return x * across + y * down + word + below(noise);
      constexpr double empties[] = {1, 1.5, INFINITY, NAN, -NAN};
      if (below(100) < holes || x / 40 % 5 == 3) return bits(empties[below(5)]);
      return bits(std::sin(x * 0.01 + y * 0.02)) + below(noise);
    };
  }

  Parcel scattered(const PackedShape& shape) {
    const int rarity = 1 << below(8), empty_rows = below(3) * 4;
    const auto has = [&](int, int y) { return y % 19 >= empty_rows && below(rarity) == 0; };
    return pack(shape, blocks_where(shape, has), rough(shape.pixel), random_);
  }

  Parcel dense(const PackedShape& shape, const Paint& paint) {
    return pack(shape, blocks_where(shape, [](int, int) { return true; }), paint, random_);
  }

  std::mt19937 random_{7};
};
WEFT_ON_EACH_DEVICE(Coding);

TEST_P(Coding, KeepsEveryKindOfPixelInAwkwardShapes) {
  constexpr int spans[][2] = {{0, 1},  {15, 17}, {5, 9},       {0, 16},
                              {3, 64}, {0, 257}, {1000, 2077}, {7, 8000}};
  int parcels = 0, coded = 0;
  for (const PixelShape& pixel : all_pixels)
    for (const auto& [left, right] : spans)
      for (const int rows : {1, 7, 8, 9, 27}) {
        if (rows * (right - left) > 80'000) continue;
        SCOPED_TRACE(testing::Message() << "parcel " << parcels++);
        coded += round_trip(scattered({pixel, rows, left, right})) != refused;
      }
  EXPECT_GT(coded, parcels * 9 / 10);
}

TEST_P(Coding, KeepsTheLargestPixels) {
  for (const bool has_depth : {false, true})
    EXPECT_NE(round_trip(scattered({{1024, 4, has_depth}, 11, 9, 70})), refused);
}

TEST_P(Coding, KeepsListsOfRecords) {
  constexpr int counts[] = {0, 1, 15, 16, 17, 127, 128, 129, 0, 0, 70'001};
  const Layout layout = [&](int y) {
    std::vector<int> xs(counts[y]);
    std::iota(xs.begin(), xs.end(), 0);
    return xs;
  };
  for (const PixelShape& pixel : {fragment, rgba8_depth}) {
    const Parcel parcel = pack({pixel, std::size(counts), 0, 0}, layout, rough(pixel), random_);
    EXPECT_LT(round_trip(parcel), parcel.bytes.size() * 7 / 8);
  }
}

TEST_P(Coding, KeepsResidualsOfEveryWidth) {
  for (const PixelShape& pixel : {rgba8, rgba16, PixelShape{4, 4, false}})
    for (int width = 1; width <= 32; ++width) {
      const Parcel parcel = dense({pixel, 8, 0, 128}, [&](int x, int, int) -> std::uint32_t {
        if (x < 96) return 0;
        return x < 112 ? random_() >> (32 - width) : below(2) << (width - 1);
      });
      EXPECT_LT(round_trip(parcel), parcel.bytes.size() / 2) << width;
    }
}

TEST_P(Coding, RefusesNoise) {
  for (const PixelShape& pixel : {rgba8, rgba16, fragment})
    EXPECT_EQ(round_trip(dense({pixel, 24, 0, 512}, [&](int, int, int) { return random_(); })),
              refused);
}

TEST_P(Coding, CodesTheRestOfAParcelThatHoldsNoiseOnSeveralThreads) {
  const Parcel parcel = dense({rgba8, 256, 0, 1024},
                              [&](int x, int y, int) { return y / 8 % 4 == 1 ? random_() : x; });
  ThreadTeam(4).run([&] {
    const std::size_t bytes = round_trip(parcel);
    EXPECT_GT(bytes, parcel.bytes.size() / 4);
    EXPECT_LT(bytes, parcel.bytes.size() / 3);
  });
}

TEST_P(Coding, MakesNearlyEmptyFramesTiny) {
  const PackedShape shape{rgba8_depth, 2160, 0, 3840};
  const auto with_pixel_in_row = [&](int row) {
    const Layout layout = blocks_where(shape, [](int x, int) { return x == 2000; });
    return pack(
        shape, [&](int y) { return y == row ? layout(y) : std::vector<int>(); },
        [](int x, int, int) { return bits(x == 2000 ? 0.5 : 1); }, random_);
  };
  EXPECT_EQ(round_trip(with_pixel_in_row(-1)), 4);
  EXPECT_LT(round_trip(with_pixel_in_row(1234)), 160);
}

/// Balls of radius 50 in a grid: the height above the pixel, from 0 to 1, or NaN between them.
double ball(int x, int y) {
  return std::sqrt(1 - (std::pow(x % 110 - 55, 2) + std::pow(y % 110 - 55, 2)) / 2500);
}

TEST_P(Coding, ShrinksLitSurfacesToAThirdOfTheirDrawnPixels) {
  const PackedShape shape{rgba8_depth, 220, 0, 440};
  int drawn = 0;
  const Parcel parcel = pack(
      shape, blocks_where(shape, [](int x, int y) { return ball(x, y) > 0; }),
      [&](int x, int y, int word) -> std::uint32_t {
        const double height = ball(x, y);
        if (!(height > 0)) return word == 0 ? random_() : bits(1);
        if (word == 0)
          return 0xff000000 | int(200 * height) << 16 | int(230 * height) << 8 | int(255 * height);
        ++drawn;
        constexpr double steps = (1 << 24) - 1;  // as OpenGL has them
        return bits(std::round((0.9 - 0.01 * height) * steps) / steps);
      },
      random_);
  EXPECT_LT(round_trip(parcel), 8 * drawn / 3);
}

TEST_P(Coding, ShrinksSmoothClouds) {
  for (const PixelShape& pixel : {rgba8, rgba16}) {
    const int channel_bits = 8 * pixel.channel_bytes, per_word = 32 / channel_bits;
    const Parcel parcel = dense({pixel, 64, 0, 512}, [&](int x, int y, int word) {
      const double alpha = 0.5 + 0.5 * std::sin(x * 0.02) * std::cos(y * 0.03 + x * 0.01);
      const double color[] = {0.9 * alpha, 0.7 * alpha, alpha * alpha, alpha};
      std::uint32_t channels = 0;
      for (int c = 0; c < per_word; ++c)
        channels |= std::lround(color[word * per_word + c] * ((1 << channel_bits) - 1))
                    << c * channel_bits;
      return channels;
    });
    EXPECT_LT(round_trip(parcel), parcel.bytes.size() / 2.7);
  }
}

TEST(CodedPixels, AreRgbaOrWholeWords) {
  for (const PixelShape& pixel : all_pixels) EXPECT_TRUE(RowCodec::takes(pixel));
  for (const PixelShape& pixel : {PixelShape{0, 4, true},
                                  {6, 4, false},
                                  {1028, 4, false},
                                  {3, 1, false},
                                  {4, 2, false},
                                  {12, 3, false}})
    EXPECT_FALSE(RowCodec::takes(pixel));
}

}  // namespace
}  // namespace weft::test
